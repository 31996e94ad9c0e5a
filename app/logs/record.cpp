#include "logs/record.h"

#include "logs/times.h"
#include "json/recovery.h"

#include <charconv>

namespace mendbench::logs {
namespace {

using namespace json;

/// Stands in for NaN and Infinity while a record is parsed.
constexpr std::string_view notFinite = "-0.0e-999999";

/// Also takes "1,250" and "64.0", as spreadsheets write counts.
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

/// An output that the log holds as parsed JSON keeps its own text, unless that is indented for the file around it.
void appendOutput(std::string& output, const Value& value)
{
    if (value.isContainer() && value.text().find('\r') != std::string_view::npos)
        output += pretty(value);
    else
        output += value.text();
}

std::string errorText(const Value& error)
{
    const Value* inner = error.find("error") ? error.find("error") : error.find("message");
    return inner && !inner->isNull() ? errorText(*inner) : shortened(error.text(), 300);
}

} // namespace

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
    record.numericId = record.truncated = record.unreadableTime = false;
    return record;
}

std::span<const Record> RecordReader::fail(uint32_t lineNumber, std::string_view cause)
{
    m_count = 0;
    Record& record = add();
    record.id = std::to_string(lineNumber);
    record.line = lineNumber;
    record.error = concat("line ", record.id, ": ", cause);
    return {&record, 1};
}

/// Python writes NaN in logs, joined files have byte order marks, and lines cut from a list end in a comma.
bool RecordReader::parse(std::string_view line)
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

std::span<const Record> RecordReader::read(std::string_view line, uint32_t lineNumber, const Format& format)
{
    m_tidied.clear();
    if (!parse(line)) {
        const ParseStatus status = m_document.status();
        if (status == ParseStatus::Invalid && recover(line).cutOff())
            return fail(lineNumber, "the record is cut off; it may still be being written");
        return fail(lineNumber, status == ParseStatus::NotUtf8 ? "the record is not UTF-8; save the file as UTF-8"
                                : status == ParseStatus::TooDeep
                                    ? "the record's nesting passes the limit of 512 levels"
                                    : concat("the record is not JSON: ", quote(shortened(line, 60))));
    }
    const Value& root = m_document.root();
    m_walker.forget();
    m_count = 0;
    extract(root, format, 0);
    // A log may mix formats.
    if (!m_records[0].error.empty()) {
        static const Format plain = formatFor({});
        const Format* other = recogniseFormat(root, m_walker);
        other = !other && root.find("output") ? &plain : other;
        if (other && other->name != format.name) {
            m_count = 0;
            extract(root, *other, 0);
        }
    }
    for (size_t i = 0; i < m_count; ++i) {
        Record& record = m_records[i];
        record.line = lineNumber;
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

void RecordReader::extract(const Value& root, const Format& format, int depth)
{
    if (const Value* embedded = depth == 0 && !format.embeds.empty() ? m_walker.find(root, format.embeds) : nullptr) {
        const Value& inner = m_walker.entered(*embedded);
        if (const Format* innerFormat = recogniseFormat(inner, m_walker))
            extract(inner, *innerFormat, 1);
    }
    if (m_count == 0 && format.choices.empty()) {
        addOutputs(root, root, format);
    } else if (m_count == 0) {
        std::vector<const Value*> choices;
        m_walker.findAll(root, format.choices, choices);
        for (const Value* choice : choices.empty() ? std::vector{&root} : choices)
            addOutputs(*choice, root, format);
    }
    for (size_t i = 0; i < m_count; ++i)
        describe(m_records[i], root, format);
}

void RecordReader::addOutputs(const Value& choice, const Value& root, const Format& format)
{
    const size_t first = m_count;
    m_found.clear();
    if (!format.calls.empty())
        m_walker.findAll(choice, format.calls, m_found);
    for (const Value* arguments : m_found)
        appendOutput(add().output, *arguments);
    if (m_found.empty()) {
        Record& record = add();
        m_walker.findAll(choice, format.text, m_found);
        for (const Value* part : m_found)
            appendOutput(record.output, *part);
        if (m_found.empty())
            record.error = "the record has no output";
    }
    const Value* stop = m_walker.find(choice, format.stop);
    stop = stop || &choice == &root ? stop : m_walker.find(root, format.stop);
    for (size_t i = first; stop && i < m_count; ++i) {
        stop = format.spreads && format.stop[0].spreads() ? itemFor(m_records[i], root, format.stop) : stop;
        if (!stop)
            break;
        m_records[i].stopReason = stop->text();
        m_records[i].truncated =
            stop->isString() && !stop->text().empty() && repair::endingOf(stop->text()) != repair::Ending::Complete;
        if (!m_records[i].error.empty())
            m_records[i].error += concat("; its stop reason is ", preview(*stop));
    }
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
        if (format.spreads && !paths.empty() && paths[0].spreads())
            return itemFor(record, root, paths);
        return paths.empty() || (paths.size() == 1 && !paths[0].mayLeadFrom(keyLengths)) ? nullptr
                                                                                         : m_walker.find(root, paths);
    };
    if (const Value* id = find(format.id)) {
        record.id = id->text();
        record.numericId = id->isNumber();
    }
    if (const Value* model = record.model.empty() ? find(format.model) : nullptr)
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
        record.error = "the request failed: " + errorText(*error);
    if (const Value* attempt = find(format.attempt))
        record.attempt = countOf(attempt);
    if (const Value* count = find(format.inputTokens))
        record.inputTokens = countOf(count);
    for (const Path& path : format.cachedTokens)
        record.inputTokens = repair::add(record.inputTokens, countOf(m_walker.find(root, {path})).value_or(0));
    if (const Value* count = find(format.outputTokens))
        record.outputTokens = countOf(count);
    if (record.stopReason.empty() && record.outputTokens && record.outputTokens == countOf(find(format.tokenCap)))
        record.truncated = true;
    if (const Value* tool = find(format.tool); tool && tool->isString())
        record.tool = tool->text();
    else if (tool && tool->isObject() && record.schema.empty())
        record.schema = tool->text();
    if (m_extent == Whole)
        addContext(record, root, format);
}

void RecordReader::addContext(Record& record, const Value& root, const Format& format)
{
    if (const Value* input = m_walker.find(root, format.input))
        record.input = input->text();
    if (const Value* expected = m_walker.find(root, format.expected))
        record.expected = expected->text();
    record.fields.clear();
    // An export of Mendbench's has the other fields gathered already, beside its own findings.
    if ((root.find("verdict") && root.find("problems")) || !format.steps.empty()) {
        record.fields = root.find("fields") ? root.find("fields")->text() : "";
        return;
    }
    for (const auto [key, value] : root.members()) {
        if (!format.reads(key.text()))
            record.fields += concat(record.fields.empty() ? "{" : ",", quote(key.text()), ":", compact(value));
    }
    record.fields += record.fields.empty() ? "" : "}";
}

} // namespace mendbench::logs
