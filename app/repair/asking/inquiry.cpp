#include "repair/asking/inquiry.h"

#include "readings/keys.h"
#include "readings/words.h"
#include "schema/arbiter.h"
#include "schema/node.h"
#include "schema/places.h"
#include "schema/plain_form.h"

#include <utility>

namespace mendbench::repair {
namespace {

using namespace json;
using schema::Check;
using schema::Node;
using schema::Violation;
using Words = std::set<std::string>;

constexpr size_t mostQuestions = 30;
constexpr size_t mostDropped = 300;
/// A longer value is moved rather than written again, and shown only in part.
constexpr size_t longestRepeated = 80;

/// The first letters of each word, so that "atm" meets "atmospheric" and "transfer" meets "transfers".
void addStems(Words& stems, std::string_view text)
{
    for (const std::string& word : readings::wordsOf(text)) {
        if (word.size() > 2 && !isOneOf(word, {"the", "and", "for", "num", "type", "name"}))
            stems.insert(word.substr(0, 5));
    }
}

/// A first article and a last full stop cost tokens and say nothing.
std::string withoutFiller(std::string_view description)
{
    description = trimmed(description);
    description.remove_prefix(description.starts_with("The ") ? 4 : 0);
    description.remove_suffix(description.ends_with('.') ? 1 : 0);
    return std::string(description);
}

bool sharesAStem(std::string_view name, const Words& stems)
{
    Words own;
    addStems(own, name);
    return std::ranges::any_of(own, [&](const std::string& stem) {
        const auto near = stems.lower_bound(stem);
        return near != stems.end() && near->starts_with(stem);
    });
}

/// The one value among some strays, at any depth, whose key has every word of `name` or only words of it. Null if
/// there is none, or there are several that differ.
const Value* heldUnderLikeName(std::string_view name, const std::vector<const Value*>& strays)
{
    const std::vector<std::string> wanted = readings::wordsOf(name);
    const auto covers = [](const std::vector<std::string>& all, const std::vector<std::string>& some) {
        return !some.empty() && std::ranges::all_of(some, [&](const std::string& word) {
            return std::ranges::any_of(all, [&](const std::string& other) {
                return word == other || (std::min(word.size(), other.size()) > 2 &&
                                         (word.starts_with(other) || other.starts_with(word)));
            });
        });
    };
    const Value* held = nullptr;
    for (const Value* stray : strays) {
        for (const Value* node = &keyOf(*stray); node != stray->after(); ++node) {
            const std::vector<std::string> words =
                node->isKey() ? readings::wordsOf(node->text()) : std::vector<std::string>();
            // Inside another thing, a shorter key such as "name" is about that thing.
            if (words.empty() || valueOf(*node).isObject() ||
                !(covers(words, wanted) || (node == &keyOf(*stray) && covers(wanted, words))))
                continue;
            if (held && !equal(*held, valueOf(*node)))
                return nullptr;
            held = &valueOf(*node);
        }
    }
    return held;
}

/// What is wrong with the keys of one object.
struct KeyFaults {
    const Node* node = nullptr;
    std::vector<std::string_view> missing;
    std::vector<const Value*> strays;
};

class Inquirer {
public:
    Inquirer(const Document& document, const schema::Schema& schema, std::string_view input)
        : m_document(document)
        , m_schema(schema)
        , m_locator(document.root())
        , m_input(input)
    {
    }

    std::optional<Inquiry> run(const schema::Judgement& judgement, const schema::RuleSet* arbiter)
    {
        std::vector<Violation> violations;
        findViolations(m_schema, m_document, violations);
        if (arbiter)
            arbitrate(*arbiter, m_document, violations);
        std::ranges::stable_sort(violations, {}, &Violation::value);
        std::map<const Value*, KeyFaults> byObject;
        for (const Violation& violation : violations) {
            const bool aboutKey = violation.check == Check::MissingKey || violation.check == Check::UnexpectedKey;
            if (!aboutKey && (isAboutKeys(violation.check) || violation.value == &m_document.root()))
                return std::nullopt;
            if (isCovered(*violation.value))
                continue;
            if (!aboutKey) {
                cureValue(violation, violations);
                continue;
            }
            KeyFaults& faults =
                byObject[violation.value->isKey() ? m_locator.parent(*violation.value) : violation.value];
            faults.node = violation.node ? violation.node : faults.node;
            if (violation.check == Check::UnexpectedKey)
                faults.strays.push_back(&valueOf(*violation.value));
            else if (std::ranges::count(faults.missing, violation.key) == 0)
                faults.missing.push_back(violation.key);
        }
        for (const auto& [object, faults] : byObject) {
            if (!isCovered(*object))
                askAboutKeys(*object, faults);
        }
        for (const schema::Problem& problem : judgement.problems) {
            if (problem.check == Check::Rule && !askAboutRule(problem))
                return std::nullopt;
        }
        if (isFull())
            return std::nullopt;
        nameQuestions();
        return std::move(m_inquiry);
    }

private:
    bool isFull() const { return m_inquiry.questions.size() > mostQuestions || m_inquiry.dropped.size() > mostDropped; }
    bool isCovered(const Value& value) const
    {
        return isFull() || std::ranges::any_of(m_asked, [&](const Value* asked) { return asked->holds(value); });
    }

    Question& add(std::string pointer, const Node* node, const Value& holder)
    {
        constexpr size_t longestDescription = 240;
        Question& question =
            m_inquiry.questions.emplace_back(Question{.pointer = std::move(pointer), .form = Json::object()});
        if (node) {
            const Json noted = schema::plainForm(*node, true);
            question.form = schema::plainForm(*node);
            question.description = shortened(withoutFiller(textAt(noted, {"description"})), longestDescription);
            question.defaultValue =
                at(noted, {"default"}).is_null() ? "" : shortened(dump(noted["default"]), longestRepeated);
            question.isTold = node->items && namesAChoice(*node->items);
            sortChoices(question);
        }
        question.neighbours = neighboursIn(holder, question.pointer);
        return question;
    }

    /// Shown a list's choices in one row, a small model copies them all.
    void sortChoices(Question& question)
    {
        constexpr size_t mostChoices = 50;
        const Json& choices = at(question.form, {"items", "enum"});
        const bool saysAll = question.form.size() == 2 && at(question.form, {"type"}) == "array";
        if (!saysAll || choices.size() > mostChoices || !std::ranges::all_of(choices, &Json::is_string))
            return;
        for (const Json& choice : choices) {
            const auto& text = choice.get_ref<const std::string&>();
            (inputWords().mentions(text) ? question.mentioned : question.unmentioned).push_back(text);
        }
        if (question.mentioned.empty())
            question.unmentioned.clear();
    }

    /// A value at the top needs none.
    std::string neighboursIn(const Value& holder, std::string_view pointer) const
    {
        const Value* object = &holder;
        while (object->isArray() && m_locator.parent(*object))
            object = m_locator.parent(*object);
        if (object == &m_document.root())
            return {};
        constexpr size_t room = 110;
        std::string text;
        for (const auto [key, value] : object->members()) {
            const bool isOwn = concat(pointer, "/").starts_with(m_locator.pointer(value) + '/');
            if (!isOwn && !value.isNull() && !value.isContainer() && text.size() < room)
                text += concat(text.empty() ? "{" : ", ", compact(key), ": ", preview(value, room / 2));
        }
        return text.empty() ? text : text + '}';
    }

    Question& askAbout(const Value& value, const Node* failed)
    {
        const std::vector<const Node*> given = schemasAt(m_schema, value, m_locator, false);
        Question& question =
            add(m_locator.pointer(value), given.size() == 1 ? given[0] : failed, *m_locator.parent(value));
        // A list or long text that is only too long, say, must be seen whole to be put right.
        const bool rightKind =
            failed && (failed->possibleTypes & schema::typesOf(value)) != 0 && failed->listedValues().empty();
        // A container of another kind would only be copied.
        if (!value.isNull() && (rightKind || !value.isContainer()))
            question.found = preview(value, rightKind ? 2000 : longestRepeated);
        question.optional = isOptional(m_schema, value, m_locator);
        question.needsInput = value.isNull();
        m_asked.push_back(&value);
        return question;
    }

    void cureValue(const Violation& violation, const std::vector<Violation>& all)
    {
        const Value& value = *violation.value;
        const Value& holder = *m_locator.parent(value);
        if (isListWithNothingRight(holder, all)) {
            askAbout(holder, nullptr).found = firstChild(holder).isContainer() ? "" : preview(holder, longestRepeated);
        } else if (const Value* held = heldInside(violation)) {
            m_inquiry.settled.emplace(m_locator.pointer(value), m_document.source(*held));
            m_asked.push_back(&value);
        } else {
            askAbout(value, violation.node);
        }
    }

    /// In a short list whose items are all wrong, their number may be wrong too, so the list is the place at fault.
    bool isListWithNothingRight(const Value& list, const std::vector<Violation>& all)
    {
        constexpr size_t longestList = 5;
        if (!list.isArray() || list.size() > longestList || &list == &m_document.root() || m_input.empty() ||
            schemasAt(m_schema, list, m_locator, false).size() != 1)
            return false;
        bool allSettle = true;
        for (const Value& item : list.items()) {
            const auto fault = std::ranges::lower_bound(all, &item, {}, &Violation::value);
            if (fault == all.end() || fault->value != &item || fault->check == Check::MissingKey)
                return false;
            allSettle = allSettle && heldInside(*fault);
        }
        return !allSettle;
    }

    /// An object in place of a plain value, as in {"city": {"name": "Oslo", "zone": 1}}, may hold that value.
    const Value* heldInside(const Violation& violation)
    {
        const Value& value = *violation.value;
        const std::vector<const Node*> given = schemasAt(m_schema, value, m_locator, false);
        if (violation.check != Check::Type || given.size() != 1)
            return nullptr;
        const Value* held = nullptr;
        for (const auto [key, member] : value.members()) {
            if (schemaOfKey(*m_locator.parent(value), nullptr, key.text()))
                return nullptr; // it is a mix of several fields
            if (passes(m_schema, *given[0], member) && isInInput(member) && std::exchange(held, &member))
                return nullptr;
        }
        return held;
    }

    const Node* schemaOfKey(const Value& object, const Node* first, std::string_view key) const
    {
        std::vector<const Node*> nodes = schemasAt(m_schema, object, m_locator);
        nodes.insert(nodes.begin(), first ? 1 : 0, first);
        for (const Node* node : nodes) {
            if (const schema::Property* property = node->findProperty(key); property && property->schema)
                return property->schema;
        }
        return nullptr;
    }

    /// Whether its answer can be held to the input's own words.
    bool isQuotable(const Node* node) const
    {
        return node && !m_input.empty() && node->listedValues().empty() &&
               isOneOf(textAt(schema::plainForm(*node), {"type"}), {"string", "integer", "number"});
    }

    /// The optional keys that an object lacks, and that its stray keys may have been meant for.
    std::vector<std::string_view> wantingKeys(const Value& object, const KeyFaults& faults)
    {
        Words stems;
        for (const Value* stray : faults.strays) {
            for (const Value* node = &keyOf(*stray); node != stray->after(); ++node) {
                if (node->isKey())
                    addStems(stems, node->text());
            }
        }
        // An object with nothing right in it missed the point, and may have missed what the input says of these too.
        const bool nothingKept = !faults.strays.empty() && faults.strays.size() == object.size();
        if (nothingKept)
            addStems(stems, m_input.substr(0, 2000));
        std::vector<std::string_view> keys;
        for (const schema::Property& property :
             faults.node ? std::span(faults.node->properties) : std::span<const schema::Property>()) {
            if (property.required || object.find(property.name) ||
                std::ranges::count(faults.missing, property.name) > 0)
                continue;
            // Asked to choose, a small model does, so a choice is offered only if the input names one.
            const bool isChoice = property.schema && !m_input.empty() && !property.schema->listedValues().empty();
            const bool isMeant = isChoice ? namesAChoice(*property.schema) : sharesAStem(property.name, stems);
            if ((isMeant && !faults.strays.empty()) || (nothingKept && faults.missing.empty()))
                keys.push_back(property.name);
        }
        return keys;
    }

    void addQuotableKeys(std::vector<std::string_view>& keys, const Value& object, const KeyFaults& faults) const
    {
        constexpr size_t mostAsked = 8;
        for (const schema::Property& property :
             faults.node ? std::span(faults.node->properties) : std::span<const schema::Property>()) {
            if (keys.size() < mostAsked && !object.find(property.name) && isQuotable(property.schema) &&
                std::ranges::count(keys, property.name) == 0 &&
                !m_inquiry.settled.contains(childPointer(m_locator.pointer(object), property.name)))
                keys.push_back(property.name);
        }
    }

    /// The input is split into words only once a value is looked up in it.
    const InputWords& inputWords()
    {
        if (m_inquiry.input.empty())
            m_inquiry.input = InputWords(m_input);
        return m_inquiry.input;
    }
    bool isInInput(const Value& value) { return inputWords().has(value); }
    bool namesAChoice(const Node& node)
    {
        return std::ranges::any_of(node.listedValues(), [this](const Value* one) { return isInInput(*one); });
    }

    void askAboutKeys(const Value& object, const KeyFaults& faults)
    {
        std::vector<std::string_view> absent = faults.missing;
        std::ranges::copy(wantingKeys(object, faults), std::back_inserter(absent));
        const auto fits = [&](const Value& value, std::string_view key) {
            const Node* node = schemaOfKey(object, faults.node, key);
            return !node || passes(m_schema, *node, value);
        };
        std::erase_if(absent, [&](std::string_view key) {
            const Value* held = heldUnderLikeName(key, faults.strays);
            if (!held || !fits(*held, key) || !isInInput(*held))
                return false;
            return m_inquiry.settled.emplace(childPointer(m_locator.pointer(object), key), m_document.source(*held))
                .second;
        });
        std::set<std::string_view> offered;
        for (const Value* stray : faults.strays) {
            Json homes = Json::array();
            for (const std::string_view key : absent) {
                if (stray->text().size() > longestRepeated && fits(*stray, key))
                    homes.push_back(*offered.insert(key).first);
            }
            if (homes.empty()) {
                m_inquiry.dropped.push_back(m_locator.pointer(*stray));
                continue;
            }
            m_inquiry.questions.push_back({.pointer = m_locator.pointer(*stray),
                                           .form = {{"enum", homes}},
                                           .description = "the key that this value belongs under",
                                           .found = preview(*stray, 2 * longestRepeated),
                                           .optional = true,
                                           .placesStray = true});
        }
        // Where the model mistook the keys and a call is needed anyway, the input may give optional values too.
        if (!faults.strays.empty() && std::ranges::find_first_of(absent, faults.missing) != absent.end())
            addQuotableKeys(absent, object, faults);
        for (const std::string_view key : absent) {
            if (offered.contains(key) || isFull())
                continue;
            Question& question =
                add(childPointer(m_locator.pointer(object), key), schemaOfKey(object, faults.node, key), object);
            question.optional = std::ranges::count(faults.missing, key) == 0;
            question.needsInput = faults.strays.empty();
            const auto meant = std::ranges::find_if(faults.strays, [&](const Value* stray) {
                return readings::nameSameThing(keyOf(*stray).text(), key, true) && !stray->isContainer();
            });
            question.found = meant != faults.strays.end() ? preview(**meant, longestRepeated) : "";
            question.mustQuoteInput = question.optional && meant == faults.strays.end() &&
                                      isQuotable(schemaOfKey(object, faults.node, key)) && !inputWords().empty();
        }
    }

    /// A rule on an object is about the fields that its expression names. False if only a whole new output will do.
    bool askAboutRule(const schema::Problem& problem)
    {
        const Value* place = resolve(m_document.root(), problem.pointer);
        std::vector<const Value*> fields;
        const std::vector<std::string> words = readings::wordsOf(problem.schemaLocation);
        for (const auto [key, value] : place ? place->members() : Value::Children<true>{}) {
            if (!value.isContainer() && !std::ranges::search(words, readings::wordsOf(key.text())).empty())
                fields.push_back(&value);
        }
        if (fields.empty() && (!place || place == &m_document.root()))
            return false;
        for (const Value* field : fields.empty() ? std::vector{place} : fields) {
            if (!isCovered(*field)) {
                Question& question = askAbout(*field, nullptr);
                if (std::string context = ruleContext(*field, words); !context.empty())
                    question.neighbours = std::move(context);
                // Dropping a key would dodge the rule rather than meet it.
                question.optional = false;
            }
            for (Question& question : m_inquiry.questions) {
                if (question.pointer == m_locator.pointer(*field))
                    question.rule += concat(question.rule.empty() ? "" : "; ", problem.rule);
            }
        }
        return true;
    }

    /// The values beside a field that a rule's expression names, since the answer must agree with them.
    std::string ruleContext(const Value& field, const std::vector<std::string>& words) const
    {
        constexpr size_t longest = 1500;
        std::vector<std::string> members;
        for (const auto [key, value] : m_locator.parent(field)->members()) {
            if (&value != &field && !std::ranges::search(words, readings::wordsOf(key.text())).empty())
                members.push_back(concat(compact(key), ": ", preview(value, longest)));
        }
        return members.empty() ? "" : concat("{", joined(members, ", "), "}");
    }

    /// By the field's own key, which is what a model knows best, with a number where that is not enough.
    void nameQuestions()
    {
        std::map<std::string, int> uses;
        for (Question& question : m_inquiry.questions) {
            std::string_view pointer = question.pointer;
            const bool isItem = !resolve(m_document.root(), parentPointer(pointer))->isObject();
            while (!pointer.empty() && resolve(m_document.root(), parentPointer(pointer))->isArray())
                pointer = parentPointer(pointer);
            question.name = concat(question.placesStray ? "key_for_" : "", lastToken(pointer),
                                   !isItem           ? ""
                                   : pointer.empty() ? "item"
                                                     : "_item");
            ++uses[question.name];
        }
        Words taken;
        for (Question& question : m_inquiry.questions) {
            const std::string stem = question.name;
            for (int number = 1; (question.name == stem ? uses[stem] > 1 : uses.contains(question.name)) ||
                                 taken.contains(question.name);
                 ++number)
                question.name = concat(stem, "_", std::to_string(number));
            taken.insert(question.name);
        }
    }

    const Document& m_document;
    const schema::Schema& m_schema;
    Locator m_locator;
    std::string_view m_input;
    std::vector<const Value*> m_asked;
    Inquiry m_inquiry;
};

} // namespace

std::optional<Inquiry> inquireInto(std::string_view output, const schema::Judgement& judgement,
                                   const schema::Contract& contract, std::string_view input)
{
    const Document document(output);
    return document.ok() ? Inquirer(document, *contract.schema, input).run(judgement, contract.arbiter.get())
                         : std::nullopt;
}

} // namespace mendbench::repair
