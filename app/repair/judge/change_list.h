#pragma once

#include "repair/changes.h"
#include "repair/judge/original.h"

namespace mendbench::repair {

/// Collects the changes between an original and a final output, with their places and shortened texts.
class ChangeList {
public:
    ChangeList(const Original& original, const json::Document& final);

    /// `before` is in the original and `after` in the final output; one may be null. Returns null past the limit.
    Change* add(ChangeKind kind, const json::Value* before, const json::Value* after, std::string_view note);
    /// Notes that the model put `after` in place of `before`, or dropped `before`. A note must quote what it needs of
    /// both.
    void addChosen(const json::Value& before, const json::Value* after, std::string_view note = {});
    /// Adds what was done to read the original at all, and sorts the list with the unfaithful changes first.
    std::vector<Change> finish();

private:
    bool hasRoomFor(ChangeKind kind);
    std::optional<TaughtFix> lessonOf(const json::Value& before, const json::Value& after) const;
    void addDoubt(const Doubt& doubt);
    void addFix(const Fix& fix);
    void addRespelling(const Respelling& respelling);

    const Original& m_original;
    const json::Document& m_final;
    json::Locator m_locator;
    std::vector<Change> m_changes;
    std::map<ChangeKind, size_t> m_counts;
    /// A cut-off value that was finished is listed in place of the cut itself.
    bool m_listsCut = false;
};

} // namespace mendbench::repair
