#pragma once

#include "repair/decisions.h"
#include "repair/run.h"

/// The queue of repairs that need a person's word.
namespace mendbench::repair {

/// A run that ended in review.
struct Proposal {
    Case subject;
    schema::Contract contract;
    std::string output;
    /// Those that are not faithful.
    std::vector<Change> changes;
    /// The case's key in Decisions.
    std::string key;

    /// Nothing unless the run ends in review under the ceiling.
    static std::optional<Proposal> of(const Run& run, int ceiling);
};

enum class Ruling : uint8_t { Open, Accepted, Corrected, Rejected };
std::string_view rulingName(Ruling ruling);

/// Proposals with the same changes, but for positions in lists.
struct ReviewItem {
    /// `/category "urgent" to "bug"`.
    std::string title;
    std::vector<Proposal> proposals;
};

/// Largest first. The same repair of the same case, as from two variants, is listed once.
std::vector<ReviewItem> groupAlike(std::vector<Proposal> proposals);

Ruling rulingOn(const Proposal& proposal, const Decisions& decisions);
/// How many of an item's proposals have each Ruling.
std::array<size_t, 4> rulingsOn(const ReviewItem& item, const Decisions& decisions);

/// Each gives the decisions to set. An accepted or corrected output becomes its case's expected answer.
Decisions::ByCase accepted(std::span<const Proposal> proposals, const Decisions& earlier);
Decisions::ByCase rejected(std::span<const Proposal> proposals, const Decisions& earlier);
Decisions::ByCase noted(std::span<const Proposal> proposals, const std::string& note, const Decisions& earlier);
/// Whether a correction of `shown` differs from it only in the values under review.
bool carriesOver(const Proposal& shown, const std::string& output);
/// `output` corrects `shown`. If that carries over, each of `alike` gets those values too.
Decisions::ByCase corrected(const Proposal& shown, const std::string& output, std::span<const Proposal> alike,
                            const Decisions& earlier);

/// The taught fixes that would give the proposal's output or, if it was corrected, that one. Empty unless they cover
/// every change.
std::vector<TaughtFix> lessonsOf(const Proposal& proposal, const Decisions& decisions,
                                 std::span<const TaughtFix> known);

/// Whether there are lessons, and all are known.
bool isTaught(std::span<const TaughtFix> lessons, std::span<const TaughtFix> known);
/// Why `lessons` must not be taught; empty if they may. A fix would pass its value off as proved, so no known fix and
/// no case in the queue may want another value in its place, and none may have had it rejected.
std::string objectionTo(std::span<const TaughtFix> lessons, std::span<const ReviewItem> items,
                        const Decisions& decisions, std::span<const TaughtFix> known);

/// Where a text has a change's new value, or else its old one. It is evidence for a reviewer, never a verdict.
struct Support {
    json::Span span;
    bool ofNewValue = true;
};
std::vector<Support> supportIn(std::string_view text, const Change& change, const json::Value& output);

} // namespace mendbench::repair
