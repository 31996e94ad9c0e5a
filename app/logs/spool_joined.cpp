#include "logs/calls/finder.h"
#include "logs/calls/names.h"
#include "logs/record.h"
#include "logs/spool.h"

namespace mendbench::logs {
namespace {

using namespace json;

/// What a line holds, if that is less than a whole call.
enum class Portion : uint8_t { Whole, StreamPiece, Turn, Request, Reply };

bool isStreamEvent(const Value& line)
{
    const std::string_view type = textNamed(line, {"type"});
    return type.starts_with("message_") || type.starts_with("content_block_") || type.starts_with("response.") ||
           (textNamed(line, {"object"}).ends_with(".chunk") && line.find("choices") &&
            line.find("choices")->size() == 0);
}

Portion portionOf(const Value& line, std::span<const Call> calls)
{
    const bool alone = calls.size() == 1 && !calls[0].facts.has(Fact::Input);
    if (isStreamEvent(line) || (alone && calls[0].streamed && (calls[0].unfinished || calls[0].reply.isEmpty())))
        return Portion::StreamPiece;
    if (asMessage(line) && (calls.empty() || alone))
        return Portion::Turn;
    if (calls.empty())
        return Portion::Whole;
    const Facts& facts = calls[0].facts;
    if (calls[0].sign == Call::NoReply && facts.has(Fact::Input) && !facts.has(Fact::Error) && !facts.has(Fact::Stop) &&
        !facts.has(Fact::OutputTokens))
        return Portion::Request;
    return facts.has(Fact::Input) ? Portion::Whole : Portion::Reply;
}

/// What ties a request's line to its reply's.
std::string linkOf(const Value& line)
{
    const Value* link = fieldNamed(line, {"requestid", "callid", "correlationid", "customid", "runid", "traceid"});
    return std::string(link ? link->text() : "");
}

class Joiner {
public:
    explicit Joiner(Spool& spool)
        : m_spool(spool)
    {
    }

    void add(size_t number, std::string_view text, const Format& format)
    {
        if (isBlank(text))
            return m_turns.clear(); // a list of messages has ended
        const Value* line = m_reader.parse(text, format);
        if (!line)
            return m_spool.addRecord(number, text);
        const std::span<const Call> calls = m_finder.find(*line);
        const Portion portion = portionOf(*line, calls);
        const std::string id = streamIdOf(*line, calls);
        const auto open = std::ranges::find_if(m_streams.rbegin(), m_streams.rend(), [&](const Stream& stream) {
            return id.empty() ? !stream.ended || calls.empty() : stream.id == id;
        });
        // A stream's last piece may look like a whole reply.
        const bool continues =
            open != m_streams.rend() &&
            (portion == Portion::StreamPiece ||
             (!open->ended && (portion == Portion::Reply || portion == Portion::Turn) && !calls.empty()));
        if (continues || portion == Portion::StreamPiece) {
            Stream& stream = continues ? *open : m_streams.emplace_back(Stream{number, id, linkOf(*line)});
            if (stream.pieces.size() <= maxRecordBytes)
                stream.pieces += concat(stream.pieces.empty() ? "" : ",", line->text());
            stream.ended |= !calls.empty() && !calls[0].unfinished && calls[0].facts.has(Fact::Stop);
            stream.lastLine = ++m_lines;
            return closeStreams(false);
        }
        ++m_lines;
        closeStreams(false);
        if (portion == Portion::Turn)
            addTurn(number, *line);
        else if (portion == Portion::Request)
            addRequest(number, *line);
        else if (portion == Portion::Reply)
            addReply(number, linkOf(*line), line->text());
        else
            m_spool.addRecord(number, text);
    }

    void finish()
    {
        closeStreams(true);
        for (const Request& request : m_requests)
            passOver(request.line);
    }

private:
    struct Stream {
        size_t line;
        std::string id;
        std::string link;
        std::string pieces;
        size_t lastLine = 0;
        bool ended = false;
    };
    struct Request {
        size_t line;
        std::string link;
        std::string json;
    };
    /// The most streams or requests that wait for their ends.
    static constexpr size_t mostWaiting = 256;

    static std::string streamIdOf(const Value& line, std::span<const Call> calls)
    {
        return std::string(calls.empty() ? textNamed(line, {"id"}) : calls[0].facts.text(Fact::Id));
    }

    void passOver(size_t number) { m_spool.addRecord(number, "{}"); }

    /// An ended stream waits a little, since its token counts may follow.
    void closeStreams(bool all)
    {
        for (auto stream = m_streams.begin(); stream != m_streams.end();) {
            if (!all && m_streams.size() <= mostWaiting && (!stream->ended || stream->lastLine == m_lines)) {
                ++stream;
                continue;
            }
            addReply(stream->line, stream->link, concat("{", quote(streamKey), ":[", stream->pieces, "]}"));
            stream = m_streams.erase(stream);
        }
    }

    void addTurn(size_t number, const Value& line)
    {
        constexpr size_t mostTurnsKept = 16;
        const MessageNode message = asMessage(line).value_or(MessageNode{&line, Speaker::User});
        const std::string_view conversation = textNamed(line, {"conversationid", "sessionid", "threadid"});
        if (message.speaker == Speaker::System || conversation != m_conversation)
            m_turns.clear();
        m_conversation = conversation;
        if (message.speaker != Speaker::Assistant)
            passOver(number);
        else if (m_turns.empty())
            return addReply(number, linkOf(line), line.text());
        else
            m_spool.addRecord(number,
                              concat(R"({"input":)", conversationJson(m_turns).append(m_turns.empty() ? "[]" : ""),
                                     R"(,"response":)", line.text(), "}"));
        appendSpeeches(m_turns, message);
        std::erase_if(m_turns, [](const Speech& speech) { return speech.isEmpty(); });
        // Each reply carries its input, so all of a long history would grow by the square.
        while (m_turns.size() > mostTurnsKept)
            m_turns.erase(m_turns.begin() + (m_turns[0].speaker == Speaker::System ? 1 : 0));
    }

    void addRequest(size_t number, const Value& line)
    {
        m_requests.push_back({number, linkOf(line), std::string(line.text())});
        if (m_requests.size() > mostWaiting) {
            passOver(m_requests.front().line);
            m_requests.pop_front();
        }
    }

    void addReply(size_t number, const std::string& link, std::string_view json)
    {
        const auto request = std::ranges::find(m_requests, link, &Request::link);
        if (request == m_requests.end())
            return m_spool.addRecord(number, json);
        // Of several requests that wait and that nothing tells apart, any may be this reply's.
        m_entangled = std::ranges::count(m_requests, link, &Request::link) > 1 || (m_entangled && link.empty());
        if (m_entangled) {
            passOver(request->line);
            m_spool.addRecord(number, json);
        } else {
            m_spool.addRecord(number, concat(R"({"response":)", json, R"(,"request":)", request->json, "}"));
        }
        m_requests.erase(request);
        m_entangled &= !m_requests.empty();
    }

    Spool& m_spool;
    RecordReader m_reader;
    CallFinder m_finder;
    std::deque<Stream> m_streams;
    std::deque<Request> m_requests;
    bool m_entangled = false;
    std::vector<Speech> m_turns;
    std::string m_conversation;
    size_t m_lines = 0;
};

} // namespace

bool needsJoining(std::span<const OwnedDocument> samples)
{
    CallFinder finder;
    bool requests = false;
    bool replies = false;
    for (const Document& sample : samples) {
        const std::span<const Call> calls = finder.find(sample.root());
        const Portion portion = portionOf(sample.root(), calls);
        if (portion == Portion::StreamPiece || (portion == Portion::Turn && calls.empty()))
            return true;
        requests |= portion == Portion::Request;
        replies |= portion == Portion::Reply || portion == Portion::Turn;
    }
    return requests && replies;
}

void spoolJoined(QFile& source, bool isSpooled, const Format& format, Spool& spool)
{
    Joiner joiner(spool);
    size_t number = 0;
    for (QByteArray bytes; !spool.stopped() && !(bytes = readWholeLine(source)).isEmpty();) {
        std::string_view line(bytes.constData(), bytes.size() - (bytes.endsWith('\n') ? 1 : 0));
        number = isSpooled ? takeLineNumber(line) : number + 1;
        if (line.size() > maxRecordBytes || (isSpooled && line.starts_with('!')))
            spool.addRecord(number, line);
        else if (isSpooled || !isBlank(line))
            joiner.add(number, line, format);
    }
    joiner.finish();
}

} // namespace mendbench::logs
