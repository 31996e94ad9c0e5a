#pragma once

#include "repair/case.h"

#include <map>

namespace mendbench::repair {

/// What the user has said of one case in review.
struct Decision {
    /// The case's id, for whoever reads the file.
    std::string id;
    /// The output that was accepted, or written by hand.
    std::string expected;
    /// Repairs that were turned down, by digest.
    std::vector<std::string> rejected;
    std::string note;

    bool isEmpty() const { return expected.empty() && rejected.empty() && note.empty(); }
    bool operator==(const Decision&) const = default;
};

/// Decisions by case. A case is known by its input and output, so a decision holds in any log, run or comparison. A
/// copy shares all that it has not changed, so that each can be kept for undoing.
class Decisions {
public:
    using ByCase = std::map<std::string, Decision, std::less<>>;

    static std::string keyOf(const Case& subject);
    /// The same for any layout of the same JSON.
    static std::string digestOfJson(std::string_view output);

    bool empty() const { return !m_latest; }
    /// Null if there is none.
    const Decision* find(const Case& subject) const;
    const Decision* find(std::string_view key) const;
    /// The answer that the user gave, or else the case's own.
    const std::string& expectedOf(const Case& subject) const;
    Case applied(Case subject) const;

    /// An empty decision takes the earlier one back.
    void set(ByCase changed);
    ByCase all() const;

    bool operator==(const Decisions& other) const { return m_latest == other.m_latest || all() == other.all(); }

private:
    struct Layer {
        ByCase decisions;
        std::shared_ptr<const Layer> earlier;
    };
    std::shared_ptr<const Layer> m_latest;
};

} // namespace mendbench::repair
