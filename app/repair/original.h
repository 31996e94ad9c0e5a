#pragma once

#include "repair/mend.h"
#include "json/pointer.h"

#include <unordered_set>

namespace mendbench::repair {

/// An original output read as JSON as well as it can be, with what was wrong with each of its values.
class Original {
public:
    Original(std::string_view text, const schema::Contract& contract, bool truncated);

    /// If false, nothing but salvaged() and text() may be used.
    bool hasJson() const { return m_document.ok(); }
    std::string_view text() const { return m_text; }
    const Mending& salvaged() const { return m_salvaged; }
    const json::Document& document() const { return m_document; }
    const json::Locator& locator() const { return *m_locator; }

    /// The value itself broke the schema or a rule.
    bool isWrong(const json::Value& value) const { return m_wrong.contains(&value); }
    /// It could not stay where it was: its key was refused, or its container had the wrong type or size.
    bool isMisplaced(const json::Value& value) const;
    /// It lies under a key that the schema does not know, in an object that lacks one that it needs.
    bool isStray(const json::Value& value) const;
    /// Why the value, as salvaged, is a guess.
    std::optional<json::Fault> doubtAbout(const json::Value& value) const;
    /// The innermost value at an offset of the salvaged text.
    const json::Value& valueAt(size_t offset) const;

private:
    void noteRuleFailure(const schema::RuleSet::Failure& failure);

    std::string_view m_text;
    Mending m_salvaged;
    json::Document m_document;
    std::optional<json::Locator> m_locator;
    std::unordered_set<const json::Value*> m_wrong;
    std::unordered_set<const json::Value*> m_misplaced;
    std::unordered_set<const json::Value*> m_strays;
    std::unordered_set<const json::Value*> m_wrongContainers;
    std::unordered_map<const json::Value*, json::Fault> m_doubts;
};

} // namespace mendbench::repair
