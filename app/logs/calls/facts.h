#pragma once

#include "json/value.h"

#include <array>
#include <optional>

namespace mendbench::logs {

/// What a record may say about a model call, other than the reply.
enum class Fact : uint8_t {
    Id,
    Time,
    Model,
    Stop,
    InputTokens,
    OutputTokens,
    TokenCap,
    Error,
    Input,
    SystemPrompt,
    Schema,
    Tools,
    /// The request asks for JSON without a schema, or insists on a tool.
    JsonMode,
    /// A setting that only a request has.
    Setting,
    Expected,
};
constexpr size_t factCount = static_cast<size_t>(Fact::Expected) + 1;

/// One place where a record states a fact.
struct Statement {
    const json::Value* value = nullptr;
    /// The object that it is a member of.
    const json::Value* holder = nullptr;
    uint8_t depth = 0;
    /// The lower, the surer.
    uint8_t doubt = 0;
};

/// The best statement of each fact within some part of a record.
class Facts {
public:
    const Statement& operator[](Fact fact) const { return m_best[static_cast<size_t>(fact)]; }
    bool has(Fact fact) const { return (*this)[fact].value != nullptr; }
    /// Empty if the fact is not stated.
    std::string_view text(Fact fact) const;

    void offer(Fact fact, const Statement& statement);
    void offerAll(const Facts& inner);
    /// Takes from `outer` only what is not stated yet.
    void fillFrom(const Facts& outer);
    void set(Fact fact, const Statement& statement) { m_best[static_cast<size_t>(fact)] = statement; }

private:
    std::array<Statement, factCount> m_best;
};

/// What a key says about the value under it.
enum class Clue : uint8_t {
    None,
    /// It may state a fact.
    States,
    /// Messages under it were sent, not received.
    Sent,
    /// It may be the model's text, with no message round it.
    Output,
    ToolCalls,
    /// Nothing under it is about the call, or it may hold a key.
    Ignored,
    /// It says what kind of step the object is, which may be other than a model call.
    StepKind,
};

struct KeyMeaning {
    Clue clue = Clue::None;
    std::optional<Fact> fact;
    uint8_t doubt = 0;
};

/// A dotted key, as of a span's attribute, is judged by its last words.
KeyMeaning meaningOf(std::string_view key);
/// Whether a value has the form that a fact needs. `holder` is its object, and `holderKey` the key of that.
bool canState(Fact fact, const json::Value& value, std::string_view key, const json::Value& holder,
              std::string_view holderKey);
/// For the value of a Clue::StepKind key: a chain, a tool, an embedding and so on.
bool namesOtherStep(std::string_view kind);

} // namespace mendbench::logs
