#include "logs/calls/finder.h"

#include "logs/calls/embedded.h"
#include "logs/calls/names.h"

#include <map>

namespace mendbench::logs {
namespace {

using namespace json;

constexpr uint8_t deepestSearched = 24;
/// Added to the doubt of an input that is not a list of messages.
constexpr uint8_t bareInputDoubt = 2;

const Value* stopIn(const Value& object)
{
    const Value* stop = fieldNamed(object, {"finishreason", "stopreason", "donereason"});
    return stop && !stop->text().empty() ? stop : nullptr;
}

/// A message that a server sent has traces of it; one that the application wrote, such as an example, has none.
bool cameFromServer(const MessageNode& message)
{
    const Value* trace = fieldNamed(*message.body, {"usage", "usagemetadata", "responsemetadata", "meta"});
    return message.speaker == Speaker::Assistant && (stopIn(*message.body) || (trace && trace->size() > 0));
}

bool listsChoices(std::string_view key)
{
    return isOneOf(key, {"choices", "candidates", "generations"});
}

/// Empty unless most of the items are messages.
std::vector<MessageNode> messagesIn(const Value& list)
{
    std::vector<MessageNode> messages;
    for (const Value& item : list.items()) {
        if (const auto message = asMessage(item))
            messages.push_back(*message);
        else if (textNamed(item, {"type"}).empty())
            return {};
    }
    return messages;
}

} // namespace

bool isOtherStep(const Value& object)
{
    for (const auto [key, value] : object.members()) {
        if (value.isString() && value.text().size() < 16 && namesOtherStep(value.text()) &&
            (meaningOf(key.text()).clue == Clue::StepKind || (key.text() == "type" && fieldNamed(object, {"traceid"}))))
            return true;
    }
    return false;
}

bool Call::showsRequest() const
{
    return facts.has(Fact::Input) || facts.has(Fact::Tools) || facts.has(Fact::Setting);
}

std::vector<Speech> Call::conversation() const
{
    std::vector<Speech> speeches;
    if (const Value* input = facts[Fact::Input].value) {
        const std::vector<MessageNode> messages = messagesIn(*input);
        for (const MessageNode& message : messages)
            appendSpeeches(speeches, message);
        if (messages.empty())
            speeches.push_back(
                {Speaker::User, std::string(input->isString() ? input->text() : facts.text(Fact::Input))});
    }
    // A conversation that was logged after the call holds the reply too, and perhaps what followed it.
    const auto own = std::ranges::find_if(speeches, [words = reply.words()](const Speech& speech) {
        return speech.speaker == Speaker::Assistant && speech.words() == words;
    });
    if (own != speeches.end() && (sign == TurnOfConversation || speeches.back().speaker == Speaker::Assistant))
        speeches.erase(own, speeches.end());
    const Value* system = facts[Fact::SystemPrompt].value;
    if (system && (speeches.empty() || speeches[0].speaker != Speaker::System)) {
        const OwnedDocument wrapped(concat(R"({"content":)", compact(*system), "}"));
        speeches.insert(speeches.begin(), readSpeech({system->isObject() ? system : &wrapped.root(), Speaker::System}));
    }
    return speeches;
}

std::span<const Call> CallFinder::find(const Value& record, Reach reach)
{
    m_reach = reach;
    m_scopes.clear();
    m_candidates.clear();
    m_calls.clear();
    m_used.clear();
    m_views.clear();
    m_copies.clear();
    m_foundShapes = false;
    visit(record, {openScope(0, false)});
    chooseCalls(record);
    return m_calls;
}

const Value& CallFinder::entered(const Value& value)
{
    const std::string_view text = value.isString() ? trimmed(value.text()) : "";
    if (isOneOf(byteAt(text, 0), "{[") && m_views.emplace_back(text).ok())
        return m_views.back().root();
    std::string json = embeddedJson(text);
    return !json.empty() && m_copies.emplace_back(std::move(json)).ok() ? m_copies.back().root() : value;
}

size_t CallFinder::openScope(size_t parent, bool isList)
{
    m_scopes.push_back({parent, isList});
    return m_scopes.size() - 1;
}

void CallFinder::visit(const Value& found, const Place& place)
{
    const Value& value = entered(found);
    if (value.size() == 0 || place.depth > deepestSearched)
        return;
    const size_t usedBefore = m_used.size();
    Place inside = place;
    inside.scope = openScope(place.scope, value.isArray());
    if (value.isArray())
        visitList(value, inside);
    else
        visitObject(value, inside);
    m_scopes[place.scope].facts.offerAll(m_scopes[inside.scope].facts);
    if (&value != &found && m_used.size() > usedBefore)
        m_used.push_back(&found);
}

void CallFinder::visitObject(const Value& object, const Place& place)
{
    if (isOtherStep(object)) {
        // It is no call, but its child steps may be.
        for (const auto [key, value] : object.members()) {
            if (value.isArray() && !listsChoices(key.text()) && messagesIn(value).empty())
                visitMember(object, {key, value}, place);
        }
        return;
    }
    if (!place.sent && takeReply(object, place))
        return;
    for (const auto member : object.members())
        visitMember(object, member, place);
    if (std::string nested = nestedAttributes(object); !nested.empty()) {
        const Value& lists = m_copies.emplace_back(std::move(nested)).root();
        for (const auto member : lists.members())
            visitMember(lists, member, place);
    }
}

bool CallFinder::takeReply(const Value& object, const Place& place)
{
    // What a choice holds needs no role to be a reply.
    const bool isChosen = place.key == "message" && place.inChoice;
    if (const auto message =
            isChosen && !asMessage(object) ? MessageNode{&object, Speaker::Assistant} : asMessage(object)) {
        if (message->speaker != Speaker::Assistant)
            return true;
        const Value* done = place.holder ? place.holder->find("done") : nullptr;
        const bool isPiece = (done && !done->isTrue()) || textNamed(*message->body, {"type"}) == "AIMessageChunk" ||
                             (place.key == "content" && object.find("parts"));
        const Value* metadata = fieldNamed(*message->body, {"responsemetadata"});
        addReply(Call::Message, readSpeech(*message), place, metadata ? metadata : place.holder, isPiece);
        visitMetadata(*message->body, place);
        return true;
    }
    if (auto piece = readStreamPiece(object)) {
        addReply(Call::Message, std::move(*piece), place, &object, true);
        Place read = place;
        read.sent = true; // so that the piece is not taken again as a message
        for (const auto member : object.members())
            visitMember(object, member, read);
        return true;
    }
    // A text beside a finish reason is a reply with no role, as older APIs and many libraries give.
    const Value* text = fieldNamed(object, {"text", "content", "response", "completion"});
    const Value* done = object.find("created_at") ? object.find("done") : nullptr;
    if (text && text->isString() && !object.find("message") &&
        (done || (place.depth > 0 && (stopIn(object) || listsChoices(place.key)))) && !holdsReply(*text, place))
        addReply(Call::Message, {.text = std::string(text->text())}, place, &object, done && !done->isTrue());
    return false;
}

void CallFinder::visitMetadata(const Value& message, const Place& place)
{
    for (const auto member : message.members()) {
        if (holdsSpeech(member.key.text()))
            m_used.push_back(&member.value);
        else
            visitMember(message, member, place);
    }
}

void CallFinder::visitMember(const Value& object, const Member& member, const Place& place)
{
    const std::string_view key = member.key.text();
    const Value& value = member.value;
    const KeyMeaning meaning = value.isNull() ? KeyMeaning{Clue::Ignored} : meaningOf(key);
    if (meaning.clue == Clue::Ignored)
        return;
    Place inner{place.scope,
                place.pattern * 31 + std::hash<std::string_view>()(key),
                key,
                &object,
                static_cast<uint8_t>(place.depth + 1),
                meaning.clue == Clue::Sent || (place.sent && key != "response"),
                listsChoices(place.key)};
    if (place.depth == 0 && key == surroundingsKey)
        return visitSurroundings(value, inner);
    if (key == "attributes" && value.isArray())
        return visit(m_copies.emplace_back(plainCopy(value)).root(), inner);
    if (takeFact(meaning, object, member, place))
        return;
    if (meaning.clue == Clue::ToolCalls && !place.sent) {
        if (std::vector<ToolCall> calls = readToolCalls(entered(value)); !calls.empty()) {
            addReply(Call::Message, {.calls = std::move(calls)}, inner);
            m_used.push_back(&value);
        }
        return;
    }
    const bool named =
        meaning.clue == Clue::Output || (place.depth == 0 && (isUsualOutputName(key) || endsInOutputWord(key)));
    if (!named || inner.sent)
        return visit(value, inner);
    const bool mayBeParsed = meaning.clue == Clue::Output && key != "outputs" && (value.isObject() || value.size() > 0);
    if (!value.isString() && !mayBeParsed)
        return visit(value, inner);
    if (!holdsReply(value, inner)) {
        const bool plainest = place.depth == 0 && key == "output" && value.isString();
        addReply(plainest ? Call::OutputField : Call::NamedField, {.text = outputText(value)}, inner);
        m_used.push_back(&value);
    }
}

bool CallFinder::holdsReply(const Value& value, const Place& place)
{
    const size_t candidates = m_candidates.size();
    const size_t used = m_used.size();
    const Value& inside = entered(value);
    // Until that is known, the facts inside are kept apart: in a model's own JSON, "model" or "error" mean nothing.
    Place apart = place;
    apart.scope = openScope(place.scope, false);
    visit(inside, apart);
    const Value* error = inside.size() <= 3 ? inside.find("error") : nullptr;
    const bool found = (error && error->find("message")) ||
                       std::any_of(m_candidates.begin() + candidates, m_candidates.end(), [this](const Candidate& one) {
                           return one.call.sign == Call::Message || (one.call.sign == Call::TurnOfConversation &&
                                                                     m_scopes[one.scope].facts.has(Fact::OutputTokens));
                       });
    if (found) {
        m_scopes[place.scope].facts.offerAll(m_scopes[apart.scope].facts);
        if (&inside != &value)
            m_used.push_back(&value);
    } else {
        m_candidates.resize(candidates);
        m_used.resize(used);
    }
    return found;
}

bool CallFinder::takeFact(KeyMeaning meaning, const Value& object, const Member& member, const Place& place)
{
    const std::string_view key = member.key.text();
    if (member.value.isNumber() && isOneOf(key, {"input", "output"}) && simpleName(place.key).starts_with("usage"))
        meaning = {Clue::States, key == "input" ? Fact::InputTokens : Fact::OutputTokens};
    if (isOneOf(key, {"format", "response_format"}) && member.value.text() == "json")
        meaning.fact = Fact::JsonMode;
    if (!meaning.fact)
        return false;
    const Fact fact = *meaning.fact;
    const bool structured = fact == Fact::Schema || fact == Fact::Tools || fact == Fact::SystemPrompt;
    const Value& value = structured ? entered(member.value) : member.value;
    // An input that is more than text is searched for messages, and stands for itself only if it has none.
    const bool wraps = fact == Fact::Input && (value.isContainer() || isOneOf(byteAt(value.text(), 0), "{["));
    if (!canState(fact, value, key, object, place.key) || (fact == Fact::Expected && place.depth > 1))
        return false;
    const int doubt = meaning.doubt + (fact == Fact::Input ? bareInputDoubt + (value.isObject() ? 20 : 0) : 0);
    m_scopes[place.scope].facts.offer(fact, {&value, &object, place.depth, static_cast<uint8_t>(doubt)});
    if (structured || fact == Fact::Expected || (fact == Fact::Input && !wraps))
        m_used.push_back(&member.value);
    return !wraps;
}

void CallFinder::visitSurroundings(const Value& value, Place place)
{
    const size_t record = place.scope;
    place.scope = openScope(record, false);
    place.sent = true;
    place.depth = deepestSearched / 2;
    visit(value, place);
    for (const Fact fact : {Fact::Time, Fact::Model, Fact::Schema}) {
        Statement statement = m_scopes[place.scope].facts[fact];
        statement.doubt = UINT8_MAX;
        m_scopes[record].facts.offer(fact, statement);
    }
}

void CallFinder::visitList(const Value& list, const Place& place)
{
    if (const std::vector<MessageNode> messages = messagesIn(list); !messages.empty())
        return visitMessages(list, messages, place);
    if (m_reach == OutsideLists && !listsChoices(place.key) && !place.sent && place.key != streamKey)
        return;
    Place inner = place;
    inner.holder = nullptr;
    ++inner.depth;
    for (const Value& item : list.items())
        visit(item, inner);
}

void CallFinder::visitMessages(const Value& list, const std::vector<MessageNode>& messages, const Place& place)
{
    const auto isReply = [](const MessageNode& message) { return message.speaker == Speaker::Assistant; };
    const bool onlyReplies = !place.sent && std::ranges::all_of(messages, isReply);
    const bool traced = std::ranges::any_of(messages, cameFromServer);
    m_used.push_back(&list);
    if (onlyReplies && !traced && place.key != streamKey) {
        // The Responses API gives one reply as a list of items.
        Speech whole;
        for (const MessageNode& message : messages)
            whole.append(readSpeech(message));
        return addReply(Call::Message, std::move(whole), place);
    }
    if (!onlyReplies)
        m_scopes[place.scope].facts.offer(Fact::Input,
                                          {&list, nullptr, place.depth, static_cast<uint8_t>(place.sent ? 0 : 1)});
    if (place.sent || !(traced || isReply(messages.back())))
        return;
    for (const MessageNode& message : messages) {
        if (!isReply(message) || (traced && !onlyReplies && !cameFromServer(message)))
            continue;
        Place inner = place;
        inner.scope = openScope(place.scope, false);
        inner.holder = nullptr;
        ++inner.depth;
        if (onlyReplies) {
            takeReply(*message.body, inner);
            continue;
        }
        addReply(Call::TurnOfConversation, readSpeech(message), inner);
        visitMetadata(*message.body, inner);
    }
}

void CallFinder::addReply(Call::Sign sign, Speech reply, const Place& place, const Value* choice, bool isPiece)
{
    const Value* index = choice && !choice->find("type") ? choice->find("index") : nullptr;
    const std::string_view number = index ? index->text() : "";
    const Value* delta = choice ? choice->find("delta") : nullptr;
    const bool unfinished = isPiece && !(choice && stopIn(*choice)) && !(delta && stopIn(*delta));
    constexpr size_t mostInterleaved = 16;
    const auto recent = std::span(m_candidates).last(std::min(m_candidates.size(), mostInterleaved));
    const auto earlier = std::ranges::find_if(recent.rbegin(), recent.rend(), [&](const Candidate& candidate) {
        return candidate.pattern == place.pattern && candidate.choice == number;
    });
    if (earlier != recent.rend() && earlier->call.unfinished) {
        earlier->call.reply.append(reply);
        earlier->call.unfinished = unfinished;
        earlier->scope = place.scope;
    } else if (earlier == recent.rend() || !isPiece || !reply.isEmpty() || !earlier->call.streamed) {
        m_candidates.push_back(
            {{sign, std::move(reply), {}, unfinished, isPiece}, place.scope, place.pattern, place.depth, number});
    }
}

Facts CallFinder::factsFor(size_t scope, bool amongSeveral) const
{
    Facts facts;
    for (;; scope = m_scopes[scope].parent) {
        // What another item of a list states is about another call; only a conversation is shared.
        if (!amongSeveral || !m_scopes[scope].isList)
            facts.fillFrom(m_scopes[scope].facts);
        else if (const Statement& input = m_scopes[scope].facts[Fact::Input]; !facts.has(Fact::Input) && !input.holder)
            facts.set(Fact::Input, input);
        if (scope == 0)
            break;
    }
    facts.set(Fact::Id, m_scopes[0].facts[Fact::Id]);
    if (!amongSeveral)
        facts.set(Fact::Time, m_scopes[0].facts[Fact::Time]);
    return facts;
}

void CallFinder::chooseCalls(const Value& record)
{
    std::map<size_t, size_t> counts;
    for (const Candidate& candidate : m_candidates)
        ++counts[candidate.pattern];
    const auto best = std::ranges::max_element(m_candidates, {}, [&](const Candidate& candidate) {
        const Call& call = candidate.call;
        return std::tuple(!call.reply.isEmpty(), call.sign,
                          call.sign == Call::NamedField ? 0 : counts[candidate.pattern], call.reply.text.has_value(),
                          -candidate.depth);
    });
    const Facts& all = m_scopes[0].facts;
    const Call::Sign sign = best == m_candidates.end() ? Call::NoReply : best->call.sign;
    const bool hasMessages = all.has(Fact::Input) && !all[Fact::Input].holder;
    const bool measured = all.has(Fact::Stop) || all.has(Fact::OutputTokens);
    // A trace has spans for all sorts of work, each with an output or an error.
    const bool isSpan = fieldNamed(record, {"spanid", "traceid", "parentid"}) &&
                        fieldNamed(record, {"attributes", "starttime", "startedat", "starttimeunixnano"});
    const bool evident = hasMessages || measured || all.has(Fact::Schema) ||
                         (all.has(Fact::Model) && all[Fact::Model].doubt != UINT8_MAX);
    bool isCall = sign == Call::Message;
    if (sign == Call::TurnOfConversation)
        isCall = !isSpan || all.has(Fact::Model);
    else if (sign == Call::NoReply)
        isCall = hasMessages || measured || fieldNamed(record, {"customid"}) ||
                 (all.has(Fact::Error) && (evident || (!isSpan && all[Fact::Error].depth <= 1)));
    else if (sign != Call::Message)
        isCall = evident || (!isSpan && (record.find("output") || all.has(Fact::Input)));
    if (!isCall)
        return;
    m_foundShapes =
        std::ranges::any_of(m_candidates, [](const Candidate& one) { return one.call.sign == Call::Message; }) ||
        sign == Call::TurnOfConversation || (isSpan && evident);
    if (sign == Call::NoReply)
        return m_calls.push_back({.facts = all});
    const size_t pattern = best->pattern;
    for (Candidate& candidate : m_candidates) {
        if (candidate.pattern == pattern) {
            candidate.call.facts = factsFor(candidate.scope, counts[pattern] > 1);
            m_calls.push_back(std::move(candidate.call));
        }
    }
}

} // namespace mendbench::logs
