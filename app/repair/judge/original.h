#pragma once

#include "repair/mend.h"
#include "json/pointer.h"

#include <unordered_set>

namespace mendbench::repair {

/// An original output read as JSON as well as it can be, with what was wrong with each of its values.
class Original {
public:
    Original(std::string_view text, const schema::Contract& contract, bool truncated,
             std::span<const TaughtFix> taught);

    /// If false, nothing but salvaged() and text() may be used.
    bool hasJson() const { return m_document.ok(); }
    std::string_view text() const { return m_text; }
    const Mending& salvaged() const { return m_salvaged; }
    const json::Document& document() const { return m_document; }
    const json::Locator& locator() const { return *m_locator; }

    /// The value itself broke the schema or a rule.
    bool isWrong(const json::Value& value) const { return m_wrong.contains(&value); }
    /// It, or something inside it, is wrong or a guess, or lacks a key.
    bool holdsFault(const json::Value& value) const;
    /// The schema has no place for its key.
    bool isUnexpected(const json::Value& value) const { return m_unexpected.contains(&value); }
    /// Its key has a name that the schema refuses, or its object has too many.
    bool isRefused(const json::Value& value) const;
    /// It repeats an earlier item of a list that must not.
    bool isDuplicate(const json::Value& value) const { return m_duplicates.contains(&value); }
    bool isMember(const json::Value& value) const
    {
        return m_locator->parent(value) && m_locator->parent(value)->isObject();
    }
    /// Why the value, as salvaged, is a guess.
    std::optional<json::Fault> guessAbout(const json::Value& value) const;
    /// The scalar that stands in for the text that a fix guessed at; null if none does.
    const json::Value* valueGuessedBy(const Fix& fix) const;
    /// The pointer of the value that a span of the original text became, or lies in.
    std::string pointerFor(json::Span span) const;
    /// The innermost value at an offset of the salvaged text.
    const json::Value& valueAt(size_t offset) const;

private:
    void noteRuleFailure(const schema::RuleSet::Failure& failure);

    std::string_view m_text;
    Mending m_salvaged;
    json::Document m_document;
    std::optional<json::Locator> m_locator;
    std::unordered_set<const json::Value*> m_wrong;
    std::unordered_set<const json::Value*> m_unexpected;
    std::unordered_set<const json::Value*> m_duplicates;
    /// Every node with a fault or a guess, in document order.
    std::set<const json::Value*> m_faults;
    std::unordered_map<const json::Value*, json::Fault> m_guesses;
};

} // namespace mendbench::repair
