#pragma once

#include "logs/calls/facts.h"
#include "logs/calls/turns.h"
#include "json/document.h"

#include <deque>
#include <span>

namespace mendbench::logs {

/// The key under which a record that was cut out of a document keeps what stood round it.
constexpr std::string_view surroundingsKey = "(document)";
/// The key under which a record holds the chunks of a stream that had a line each.
constexpr std::string_view streamKey = "(stream)";

/// One model call in a record.
struct Call {
    /// How the reply was recognised, from the weakest sign to the surest.
    enum Sign : uint8_t { NoReply, TurnOfConversation, NamedField, Message, OutputField };

    Sign sign = NoReply;
    Speech reply;
    Facts facts;
    /// It is a stream whose end is not in this record.
    bool unfinished = false;
    /// It was joined from a stream's pieces, or is one.
    bool streamed = false;

    /// Whether the record shows what was asked, rather than only what came back.
    bool showsRequest() const;
    /// The request's messages, with its system prompt, up to the reply. Empty if they are not logged.
    std::vector<Speech> conversation() const;
};

/// Whether a run or span says that it is a chain, a tool or some other step that is no model call.
bool isOtherStep(const json::Value& object);

/// Finds the model calls in a record by the shapes of their messages, under any wrapper and inside any string. It
/// reuses its memory, so each thread needs its own.
class CallFinder {
public:
    enum Reach {
        Everywhere,
        /// Not in lists, other than those that a message shape has, such as its choices.
        OutsideLists
    };

    /// Empty if the record is no model call. What it returns lasts until the next call.
    std::span<const Call> find(const json::Value& record, Reach reach = Everywhere);
    /// Whether the last record needed more than a flat list of fields to be read right.
    bool foundShapes() const { return m_foundShapes; }
    /// The values in the last record that its calls were read from.
    const std::vector<const json::Value*>& used() const { return m_used; }
    /// The JSON inside a string, in Python's spelling too, or a stream's events as a list. Otherwise the value itself.
    const json::Value& entered(const json::Value& value);

private:
    /// An object or list, with the facts inside it.
    struct Scope {
        size_t parent;
        bool isList;
        Facts facts;
    };
    struct Place {
        size_t scope = 0;
        /// Equal for the items of one list. Alike replies at different places are copies of one call.
        size_t pattern = 0;
        std::string_view key;
        const json::Value* holder = nullptr;
        uint8_t depth = 0;
        bool sent = false;
        bool inChoice = false;
    };
    struct Candidate {
        Call call;
        size_t scope;
        size_t pattern;
        uint8_t depth;
        std::string_view choice;
    };

    void visit(const json::Value& value, const Place& place);
    void visitObject(const json::Value& object, const Place& place);
    void visitMember(const json::Value& object, const json::Member& member, const Place& place);
    void visitSurroundings(const json::Value& value, Place place);
    /// Visits a value only if it holds a reply or a server's error, rather than being a model's own text.
    bool holdsReply(const json::Value& value, const Place& place);
    /// These two return true if nothing more is to be found in the value.
    bool takeFact(KeyMeaning meaning, const json::Value& object, const json::Member& member, const Place& place);
    bool takeReply(const json::Value& object, const Place& place);
    void visitList(const json::Value& list, const Place& place);
    void visitMessages(const json::Value& list, const std::vector<MessageNode>& messages, const Place& place);
    void visitMetadata(const json::Value& message, const Place& place);
    void addReply(Call::Sign sign, Speech reply, const Place& place, const json::Value* choice = nullptr,
                  bool isPiece = false);
    size_t openScope(size_t parent, bool isList);
    void chooseCalls(const json::Value& record);
    Facts factsFor(size_t scope, bool amongSeveral) const;

    Reach m_reach = Everywhere;
    std::vector<Scope> m_scopes;
    std::vector<Candidate> m_candidates;
    std::vector<Call> m_calls;
    std::vector<const json::Value*> m_used;
    std::deque<json::Document> m_views;
    std::deque<json::OwnedDocument> m_copies;
    bool m_foundShapes = false;
};

} // namespace mendbench::logs
