#include "logs/record.h"

#include "logs/calls/embedded.h"
#include "logs/calls/names.h"
#include "logs/times.h"
#include "json/recovery.h"

#include <charconv>

namespace mendbench::logs {
namespace {

using namespace json;

/// Stands in for NaN and Infinity while a record is parsed.
constexpr std::string_view notFinite = "-0.0e-999999";

} // namespace

std::optional<int64_t> countOf(const Value* value)
{
    if (!value)
        return std::nullopt;
    std::string digits(trimmed(value->text().substr(0, 20)));
    if (const size_t point = digits.find_last_of(".,"); point != std::string::npos && digits.size() - point != 4)
        digits.resize(point);
    std::erase_if(digits, [](char c) { return isOneOf(c, ",.' ") || !isAscii(c); });
    int32_t count = -1;
    std::from_chars(digits.data(), digits.data() + digits.size(), count);
    return count >= 0 ? std::optional(count) : std::nullopt;
}

std::string failureText(const Value& error)
{
    const Value* inner = error.find("error") ? error.find("error") : error.find("message");
    return inner && !inner->isNull() ? failureText(*inner) : "the request failed: " + shortened(error.text(), 300);
}

void setStopReason(Record& record, std::string_view reason)
{
    record.stopReason = reason;
    record.truncated = repair::leavesUnfinished(reason);
}

Record& RecordReader::add()
{
    if (m_count == m_records.size())
        m_records.emplace_back();
    Record& record = m_records[m_count++];
    for (std::string* text :
         {&record.id, &record.output, &record.error, &record.model, &record.schema, &record.stopReason, &record.steps,
          &record.input, &record.expected, &record.tool, &record.fields})
        text->clear();
    record.time = record.inputTokens = record.outputTokens = record.attempt = std::nullopt;
    record.outputEncoding = Encoding::Unknown;
    record.numericId = record.truncated = record.isChat = record.unreadableTime = false;
    return record;
}

std::span<const Record> RecordReader::fail(uint32_t lineNumber, std::string_view cause)
{
    m_count = 0;
    m_document.parse({});
    Record& record = add();
    record.id = std::to_string(lineNumber);
    record.line = lineNumber;
    record.error = concat("line ", record.id, ": ", cause);
    return {&record, 1};
}

/// Python writes NaN in logs, joined files have byte order marks, and lines cut from a list end in a comma.
bool RecordReader::parseTidied(std::string_view line)
{
    if (m_document.parse(line) || m_document.status() != ParseStatus::Invalid)
        return m_document.ok();
    Recovery recovery = recover(line);
    for (const Finding& finding : recovery.findings) {
        const bool harmless = finding.fault == Fault::NotFinite || finding.fault == Fault::ByteOrderMark ||
                              finding.fault == Fault::LostBackslash ||
                              (finding.fault == Fault::Prose && finding.span.in(line) == ",");
        if (!harmless)
            return false;
        if (finding.fault == Fault::LostBackslash)
            recovery.edits[finding.firstEdit] = {};
        // Inside a parsed output, NaN is the model's fault, and must not become a string.
        if (finding.fault == Fault::NotFinite)
            recovery.edits[finding.firstEdit].text = notFinite;
    }
    m_tidied = applyEdits(line, recovery.edits);
    return m_document.parse(m_tidied);
}

const Value* RecordReader::parse(std::string_view line, const Format& format)
{
    constexpr int mostTries = 4;
    m_tidied.clear();
    m_prefix = {};
    if (!format.isText)
        return parseTidied(line) ? &m_document.root() : nullptr;
    const size_t end = line.rfind('}') + 1;
    size_t start = line.find('{');
    for (int tries = 0; tries < mostTries && start < end; ++tries, start = line.find('{', start + 1)) {
        const std::string_view json = line.substr(start, end - start);
        m_prefix = line.substr(0, start);
        m_tidied = json.starts_with("{'") ? embeddedJson(json) : "";
        if (m_tidied.empty() ? parseTidied(json) : m_document.parse(m_tidied))
            return &m_document.root();
        if (json.starts_with("{\""))
            break; // what follows is only a part of it
    }
    m_document.parse({});
    return nullptr;
}

std::span<const Record> RecordReader::failToParse(std::string_view line, uint32_t lineNumber, const Format& format)
{
    if (format.isText) {
        const size_t start = line.find("{\"");
        if (start == std::string_view::npos)
            return {};
        m_document.parse(line = line.substr(start));
    }
    const ParseStatus status = m_document.status();
    // What a program printed between its records has no piece of one in it.
    if (status == ParseStatus::Invalid && line.find_first_of("{}") == std::string_view::npos && !line.contains("\":") &&
        !trimmed(line).starts_with('"'))
        return {};
    if (status == ParseStatus::Invalid && recover(line).cutOff())
        return fail(lineNumber, "the record is cut off; it may still be being written");
    return fail(lineNumber, status == ParseStatus::NotUtf8 ? "the record is not UTF-8; save the file as UTF-8"
                            : status == ParseStatus::TooDeep
                                ? "the record's nesting passes the limit of 512 levels"
                                : concat("the record is not JSON: ", quote(shortened(line, 60))));
}

std::span<const Record> RecordReader::read(std::string_view line, uint32_t lineNumber, const Format& format)
{
    const Value* root = parse(line, format);
    if (!root)
        return failToParse(line, lineNumber, format);
    m_walker.forget();
    extract(*root, format);
    if (m_count == 1 && !m_records[0].error.empty() && !format.findsCalls)
        readAsAnotherFormat(*root, format);
    for (size_t i = 0; i < m_count; ++i) {
        Record& record = m_records[i];
        record.line = lineNumber;
        if (!m_prefix.empty() && !record.time)
            record.time = parseTime(m_prefix.substr(0, m_prefix.find(" - ")));
        if (record.id.empty())
            record.id = std::to_string(lineNumber);
        if (m_count > 1) {
            record.id += concat("#", std::to_string(i + 1));
            record.numericId = false;
        }
        if (!record.error.empty())
            record.error = concat("line ", std::to_string(lineNumber), ": ", record.error);
        for (size_t at = 0; !m_tidied.empty() && (at = record.output.find(notFinite, at)) != std::string::npos;)
            record.output.replace(at, notFinite.size(), "NaN");
    }
    return {m_records.data(), m_count};
}

void RecordReader::extract(const Value& root, const Format& format)
{
    m_count = 0;
    if (format.findsCalls)
        addCalls(root, format);
    else
        addOutputs(root, format);
    for (size_t i = 0; i < m_count; ++i)
        describe(m_records[i], root, format);
}

void RecordReader::readAsAnotherFormat(const Value& root, const Format& format)
{
    static const Format plain = formatFor({});
    static const Format calls = formatForCalls({});
    const Format* other = recogniseFormat(root, m_walker);
    if (!other && !m_finder.find(root).empty() && m_finder.foundShapes())
        other = &calls;
    other = !other && root.find("output") ? &plain : other;
    if (other && other->name != format.name)
        return extract(root, *other);
    const auto reached = [&](const Paths& paths) {
        return std::ranges::any_of(paths, [&](const Path& path) { return m_walker.reaches(root, path); });
    };
    // A line with none of a call's fields is some other message of the program's.
    const bool isCall = other || !root.isObject() || reached(format.text) || reached(format.calls) ||
                        reached(format.input) || m_walker.find(root, format.error) || m_walker.find(root, format.stop);
    m_count = isCall ? m_count : 0;
}

void RecordReader::addOutputs(const Value& root, const Format& format)
{
    m_found.clear();
    if (!format.calls.empty())
        m_walker.findAll(root, format.calls, m_found);
    for (const Value* arguments : m_found)
        add().output = outputText(*arguments);
    if (!m_found.empty())
        return;
    Record& record = add();
    record.outputEncoding = Encoding::Utf8;
    m_walker.findAll(root, format.text, m_found);
    for (const Value* part : m_found) {
        if (part->isString())
            record.output += part->text();
        else
            record.output += outputText(*part);
    }
    if (m_found.empty())
        record.error = "the record has no output";
}

const Value* RecordReader::itemFor(const Record& record, const Value& root, const Paths& paths)
{
    std::vector<const Value*> items;
    m_walker.findAll(root, paths, items);
    return items.size() == m_count ? items[&record - m_records.data()] : nullptr;
}

void RecordReader::describe(Record& record, const Value& root, const Format& format)
{
    const uint64_t keyLengths = Path::keyLengthsOf(root);
    const auto find = [&](const Paths& paths) {
        if (!paths.empty() && !format.calls.empty() && (format.spreads ? paths[0].spreads() : &paths == &format.tool))
            return itemFor(record, root, paths);
        return paths.empty() || (paths.size() == 1 && !paths[0].mayLeadFrom(keyLengths)) ? nullptr
                                                                                         : m_walker.find(root, paths);
    };
    if (const Value* id = find(format.id)) {
        record.id = id->text();
        record.numericId = id->isNumber();
    }
    if (const Value* stop = find(format.stop)) {
        setStopReason(record, stop->text());
        record.truncated &= stop->isString();
        if (!record.error.empty())
            record.error += concat("; its stop reason is ", preview(*stop));
    }
    if (const Value* model = find(format.model))
        record.model = model->text();
    if (const Value* schema = find(format.schema))
        record.schema = schema->text();
    if (const Value* steps = find(format.steps))
        record.steps = steps->text();
    if (const Value* time = find(format.time)) {
        record.time = parseTime(time->text());
        record.unreadableTime = !record.time;
    }
    if (const Value* error = record.output.empty() ? find(format.error) : nullptr; error && !error->isBoolean())
        record.error = failureText(*error);
    if (const Value* attempt = find(format.attempt))
        record.attempt = countOf(attempt);
    if (const Value* count = find(format.inputTokens))
        record.inputTokens = countOf(count);
    if (const Value* count = find(format.outputTokens))
        record.outputTokens = countOf(count);
    if (const Value* tool = find(format.tool); tool && tool->isString())
        record.tool = tool->text();
    else if (tool && tool->isObject() && record.schema.empty())
        record.schema = tool->text();
    if (const Value* chat = find(format.chat))
        record.isChat = chat->isTrue();
    if (const Value* expected = find(format.expected))
        record.expected = expected->text();
    if (m_extent != ForChecking)
        addContext(record, root, format);
}

bool RecordReader::isRead(const Format& format, size_t position, std::string_view key)
{
    if (position == m_lastKeys.size())
        m_lastKeys.emplace_back();
    KnownKey& known = m_lastKeys[position];
    if (known.format != &format || known.key != key)
        known = {&format, std::string(key), format.reads(key) || key == streamKey || key == surroundingsKey};
    return known.isRead;
}

void RecordReader::addContext(Record& record, const Value& root, const Format& format)
{
    if (const Value* input = m_walker.find(root, format.input))
        record.input = input->text();
    if (const Value* system = m_walker.find(root, format.system); system && system->isString()) {
        std::vector<Speech> speeches{{Speaker::System, std::string(system->text())}};
        const Document messages(record.input);
        for (const Value& item : messages.ok() ? messages.root().items() : Value::Children<false>{}) {
            if (const auto message = asMessage(item); message && message->speaker != Speaker::System)
                appendSpeeches(speeches, *message);
        }
        if (speeches.size() == 1)
            speeches.push_back({Speaker::User, record.input});
        record.input = conversationJson(speeches);
    }
    if (m_extent == WithInput)
        return;
    // An export of Mendbench's has the other fields gathered already, beside its own findings.
    if (isOwnExport(root)) {
        record.fields = root.find("fields") ? root.find("fields")->text() : "";
        return;
    }
    std::vector<const Value*> read = format.findsCalls ? m_finder.used() : std::vector<const Value*>();
    size_t others = 0;
    size_t position = 0;
    for (const auto [key, value] : root.members()) {
        if (isRead(format, position++, key.text()))
            read.push_back(&value);
        else
            ++others;
    }
    record.fields = others > 0 ? plainCopy(root, std::move(read)) : "";
}

} // namespace mendbench::logs
