#pragma once

#include "readings/reading.h"
#include "repair/judge/change_list.h"

namespace mendbench::repair {

/// Compares an original with a final output, place by place. A value never matches because an equal one stands
/// somewhere else: a container moves whole, and only to a key that names the same thing.
class ChangeFinder {
public:
    ChangeFinder(const Original& original, const json::Document& final, const schema::Contract& contract);

    std::vector<Change> run();

private:
    /// A place in the final output.
    struct Spot {
        std::string_view key;
        const json::Outline& outline;
        /// The old value came from another place, so it has not been judged at this one.
        bool moved = false;

        Spot member(std::string_view name) const { return {name, outline.member(name), moved}; }
        Spot item() const { return {key, outline.item(), moved}; }
        Spot afterMove() const { return {key, outline, true}; }
    };

    /// A member that has no counterpart under the same key, or one inside such a member.
    struct Leftover {
        const json::Value* value;
        /// Its keys from the compared object down, joined by slashes.
        std::string path;
        const json::Outline* outline = nullptr;
    };
    using Leftovers = std::vector<Leftover>;

    // change_finder.cpp
    void compare(const json::Value& before, const json::Value& after, const Spot& spot);
    void compareScalars(const json::Value& before, const json::Value& after, const Spot& spot);
    bool compareRepackaged(const json::Value& before, const json::Value& after, const Spot& spot);
    void compareArrays(const json::Value& before, const json::Value& after, const Spot& spot);
    void noteReplaced(const json::Value& before, const json::Value& after, const Spot& spot);
    void noteInvented(const json::Value& value, std::string_view reason);
    /// `next` is the item that it would be restored before.
    void noteDroppedUnasked(const json::Value& value, const json::Value& holder, const json::Value* next = nullptr);
    bool wouldFail(const json::Value& before, const json::Value& after);

    // members.cpp
    void compareObjects(const json::Value& before, const json::Value& after, const Spot& spot);
    void pairMoved(Leftovers& olds, Leftovers& news, const json::Outline& outline);
    void pairUnrelated(Leftovers& olds, Leftovers& news);
    void noteMoved(ChangeKind kind, const Leftover& from, const Leftover& to);
    void noteDroppedMember(const json::Value& value, const json::Value& holder, const Spot& spot);
    bool isWanted(const json::Value& value, const json::Value& holder, const json::Outline& outline);

    const Original& m_original;
    const json::Document& m_final;
    const schema::Contract& m_contract;
    ChangeList m_changes;
    readings::Currencies m_currencies;
    size_t m_bytesJudged = 0;
    /// The words of every declared key that the final output leaves empty.
    std::optional<std::set<std::string>> m_wantingWords;
};

/// Null, blank text, or an empty container.
bool isBlankValue(const json::Value& value);

} // namespace mendbench::repair
