#pragma once

#include "repair/cures/taught.h"
#include "repair/doubts/doubt.h"
#include "schema/validator.h"

namespace mendbench::repair {

/// One named edit of local mending.
struct Fix {
    std::string_view name;
    json::Span before; ///< in the text that was given
    json::Span after;  ///< in the mended text
    /// In a salvaged text only: the fault for which this edit is a guess.
    std::optional<json::Fault> guess;
    /// It is also one of the respellings.
    bool respells = false;
};

/// A value that local mending gave another spelling, or a null that it removed.
struct Respelling {
    std::string_view name;
    std::string pointer;
    /// The old value, shortened, and where it is in the text that was given.
    std::string before;
    json::Span span;
    /// It is a key's name that changed.
    bool ofKey = false;
};

/// How one round of edits moved the text, so that spans can be followed through it.
class Shift {
public:
    Shift(const std::vector<json::Edit>& edits, const std::vector<json::Span>& placed);

    json::Span forward(json::Span span) const { return follow(span, &Move::before, &Move::after); }
    json::Span backward(json::Span span) const { return follow(span, &Move::after, &Move::before); }

private:
    struct Move {
        json::Span before;
        json::Span after;
    };
    json::Span follow(json::Span span, json::Span Move::* from, json::Span Move::* to) const;

    std::vector<Move> m_moves;
};

struct Mending {
    /// Meaningful only if there are fixes.
    std::string text;
    std::vector<Fix> fixes;
    /// Up to schema::maxListedProblems.
    std::vector<Respelling> respellings;
    /// Their spans are in the text that was given. A result with any doubt is for review.
    Doubts doubts;
    /// Why the text was left alone.
    std::string declined;
    std::vector<Shift> shifts;
    bool passesSchema = false;

    bool changed() const { return !fixes.empty(); }
    bool wasTaught() const { return std::ranges::count(fixes, taughtCureName, &Fix::name) > 0; }
    /// Where a span of `text` came from.
    json::Span origin(json::Span span) const;
};

/// Recovers what the model evidently meant, or declines. The result is JSON, but may still fail a later layer.
/// `validator` must have just judged the text. With `truncated`, the server said that it cut the text off.
Mending mend(const schema::Validator& validator, const schema::Schema& schema, bool truncated = false,
             const Teaching& teaching = {});
/// A text that passes is left untouched.
Mending mend(std::string_view text, const schema::Contract& contract, bool truncated = false);

/// A text as JSON, mended with no schema if it needs that. The result is not ok() if mending declines.
json::OwnedDocument parseMended(std::string_view text, bool truncated = false);

/// The best reading of any text as JSON, guesses included and marked. It is what a repair is compared with, and is
/// never offered as one. `text` is always set, and is not JSON if there was nothing to salvage.
Mending salvage(std::string_view text, const schema::Schema& schema, bool truncated, const Teaching& teaching = {});

} // namespace mendbench::repair
