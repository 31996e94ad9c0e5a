#include "repair/lossless.h"

#include "schema/node.h"
#include "json/pointer.h"

#include <unordered_set>

namespace mendbench::repair {
namespace {

using namespace json;
using schema::Check;
using schema::Violation;

/// A string's content, mended if it is a container with certain faults and nothing but a fence round it.
OwnedDocument jsonInside(std::string_view content)
{
    if (!isOneOf(byteAt(content, 0), "{[`") || Document(content).ok())
        return OwnedDocument(std::string(content));
    const Recovery recovery = recover(content);
    const bool whole = !recovery.obstacle() &&
                       std::ranges::find(recovery.findings, Fault::Prose, &Finding::fault) == recovery.findings.end();
    return OwnedDocument(whole ? applyEdits(content, recovery.edits) : "");
}

class LosslessFinder {
public:
    LosslessFinder(const schema::Schema& schema, const Document& document)
        : m_schema(schema)
        , m_document(document)
    {
    }

    std::vector<NamedEdit> run()
    {
        std::vector<Violation> violations;
        schema::findViolations(m_schema, m_document, violations);
        const Value& root = m_document.root();
        const bool rootMisshapen = std::ranges::any_of(violations, [&](const Violation& violation) {
            return violation.layer == schema::Verdict::Shape &&
                   (violation.value == &root || (violation.value == &root + 1 && violation.value->isKey()));
        });
        if (rootMisshapen && unwrapRoot())
            return std::move(m_edits);
        if (m_document.hasRepeatedKeys())
            dropEqualRepeats();
        for (const Violation& violation : m_edits.empty() ? violations : std::vector<Violation>()) {
            if (violation.check == Check::Type || violation.check == Check::Listed ||
                violation.check == Check::NoAlternative)
                fixValue(violation);
            else if (violation.check == Check::MissingKey || violation.check == Check::UnexpectedKey)
                fixKeyCase(violation);
        }
        return std::move(m_edits);
    }

private:
    void replace(std::string_view name, const Value& value, std::string text)
    {
        if (m_edited.insert(&value).second)
            m_edits.push_back({name, {value.span(), std::move(text)}});
    }

    /// The only child of a container, unless its key says that it is no answer.
    static const Value* wrapped(const Value& value)
    {
        if (value.size() != 1 ||
            (value.isObject() && isOneOf(lowerAscii((&value)[1].text()), {"error", "errors", "refusal", "example"})))
            return nullptr;
        return &value + (value.isObject() ? 2 : 1);
    }

    void unwrap(const Value& outer, const Value& inner)
    {
        m_edited.insert(&outer);
        m_edits.push_back({"Removed a needless wrapper", {{outer.span().start, inner.span().start}, {}}});
        m_edits.push_back({{}, {{inner.span().end, outer.span().end}, {}}});
    }

    bool unwrapRoot()
    {
        const Outline& outline = m_schema.outline();
        const Value* inner = &m_document.root();
        for (int depth = 0; depth < 3; ++depth) {
            if (inner->isObject() && inner->size() == 1 && outline.declares(inner[1].text()))
                return false;
            inner = wrapped(*inner);
            if (!inner)
                return false;
            std::vector<Violation> violations;
            schema::explain(m_schema, *inner, violations);
            bool recognised = outline.members.empty() && (!inner->isObject() || inner->size() > 0);
            for (const auto member : inner->members())
                recognised |= outline.declares(member.key.text());
            if (recognised &&
                std::ranges::find(violations, schema::Verdict::Shape, &Violation::layer) == violations.end()) {
                unwrap(m_document.root(), *inner);
                return true;
            }
        }
        return false;
    }

    void dropEqualRepeats()
    {
        for (const Value* object = &m_document.root(); object != m_document.root().after(); ++object) {
            std::unordered_map<std::string_view, const Value*> firsts;
            size_t previousEnd = 0;
            for (const auto [key, value] : object->members()) {
                if (const auto [first, added] = firsts.emplace(key.text(), &value);
                    !added && equal(*first->second, value))
                    m_edits.push_back(
                        {"Removed a key repeated with the same value", {{previousEnd, value.span().end}, {}}});
                previousEnd = value.span().end;
            }
        }
    }

    void fixValue(const Violation& violation)
    {
        const Value& value = *violation.value;
        std::vector<const schema::Node*> targets{violation.node};
        if (violation.choice)
            targets = violation.count > 0 ? violation.choice->tagSchemas : violation.choice->branches;
        std::erase(targets, nullptr);
        unsigned types = 0;
        const std::string folded = value.isContainer() || value.isNull() ? "" : foldCase(value.text());
        std::vector<const Value*> alike;
        for (const schema::Node* target : targets) {
            const auto listed = target->listedValues();
            types |= listed.empty() || value.isContainer() ? target->possibleTypes : 0;
            std::ranges::copy_if(listed, std::back_inserter(alike), [&](const Value* option) {
                return !folded.empty() && !option->isContainer() && option->text().size() == folded.size() &&
                       foldCase(option->text()) == folded;
            });
        }
        if (alike.size() == 1)
            return replace(alike[0]->kind() == value.kind() ? "Matched the letter case of a listed value"
                                                            : "Matched the type of a listed value",
                           value, compact(*alike[0]));
        if ((types & schema::typesOf(value)) == 0)
            fixType(value, types);
    }

    void fixType(const Value& value, unsigned types)
    {
        if (value.isString()) {
            const std::string lower = lowerAscii(value.text().substr(0, 6));
            const std::string_view content = isOneOf(lower, {"true", "false"}) ? lower : trimmed(value.text());
            const OwnedDocument inner = jsonInside(content);
            // A string that was encoded twice comes out one level a round.
            const bool stillEncoded =
                inner.ok() && inner.root().isString() && isOneOf(byteAt(inner.root().text(), 0), "{[");
            if (stillEncoded || (inner.ok() && (schema::typesOf(inner.root()) & types) != 0))
                replace(stillEncoded || inner.root().isContainer() ? "Took JSON out of a string"
                                                                   : "Took a value out of quotes",
                        value, std::string(inner.text()));
        } else if (value.isNumber() || value.isBoolean()) {
            if ((types & schema::typeBit("string")) != 0)
                replace("Put a value in quotes", value, quote(value.text()));
        } else if (const Value* inner = wrapped(value);
                   inner && &value != &m_document.root() && !m_edited.contains(&value)) {
            // An object's key may be content, as in {"kg": 3}, unless all that it does is name a list.
            if ((schema::typesOf(*inner) & types) != 0 && !inner->isNull() && (value.isArray() || inner->isArray()))
                unwrap(value, *inner);
        }
    }

    void fixKeyCase(const Violation& violation)
    {
        constexpr size_t mostCompared = 300;
        if (!m_locator)
            m_locator.emplace(m_document.root());
        const Value& object = violation.value->isKey() ? *m_locator->parent(*violation.value) : *violation.value;
        if (object.size() > mostCompared || violation.node->properties.size() > mostCompared)
            return;
        const std::string folded = foldCase(violation.key);
        const auto alike = [&](std::string_view name) {
            return name.size() == folded.size() && foldCase(name) == folded;
        };
        std::vector<const Value*> written;
        std::vector<std::string_view> declared;
        for (const auto member : object.members()) {
            if (alike(member.key.text()))
                written.push_back(&member.key);
        }
        for (const schema::Property& property : violation.node->properties) {
            if (alike(property.name))
                declared.push_back(property.name);
        }
        if (written.size() == 1 && declared.size() == 1 && written[0]->text() != declared[0])
            replace("Matched the letter case of a key", *written[0], quote(declared[0]));
    }

    const schema::Schema& m_schema;
    const Document& m_document;
    std::optional<Locator> m_locator;
    std::unordered_set<const Value*> m_edited;
    std::vector<NamedEdit> m_edits;
};

} // namespace

std::vector<NamedEdit> findLosslessEdits(const schema::Schema& schema, const Document& document)
{
    return LosslessFinder(schema, document).run();
}

} // namespace mendbench::repair
