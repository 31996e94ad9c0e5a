#include "logs/record.h"
#include "logs/spool.h"

namespace mendbench::logs {
namespace {

using namespace json;

constexpr size_t maxDocumentBytes = size_t{512} << 20;

/// Rewrites OTLP's `[{"key": "a", "value": {"intValue": "1"}}]` as `{"a": 1}`.
void writeUntyped(std::string& out, const Value& value, bool isMap = false)
{
    if (value.isObject() && value.size() == 1 && (&value)[1].text().ends_with("Value")) {
        const std::string_view type = (&value)[1].text();
        const Value& inner = (&value)[2];
        if (type == "intValue" && isNumber(inner.text()))
            out += inner.text();
        else if (type == "arrayValue" || type == "kvlistValue")
            inner.find("values") ? writeUntyped(out, *inner.find("values"), type == "kvlistValue")
                                 : void(out += type == "arrayValue" ? "[]" : "{}");
        else
            out += compact(inner);
        return;
    }
    if (!value.isContainer()) {
        out += compact(value);
        return;
    }
    const size_t start = out.size();
    for (const auto [key, member] : value.members())
        writeUntyped(out += concat(",", compact(key), ":"), member, key.text() == "attributes");
    for (const Value& item : value.items()) {
        if (!isMap)
            writeUntyped(out += ',', item);
        else if (item.find("key") && item.find("value"))
            writeUntyped(out += concat(",", quote(item.find("key")->text()), ":"), *item.find("value"));
    }
    const bool object = isMap || value.isObject();
    out.replace(start, 1, object ? "{" : "[") += object ? '}' : ']';
}

struct Contents {
    std::vector<const Value*> records;
    const Format* format = nullptr;
};

Contents findRecords(const Value& document, PathWalker& walker)
{
    Contents contents;
    for (const Format& format : knownFormats()) {
        walker.findAll(document, format.records, contents.records);
        contents.format = &format;
        if (!contents.records.empty())
            return contents;
    }
    contents.format = nullptr;
    // Any other export that wraps its list, as in {"data": [...]}.
    if (recogniseFormat(document, walker) || document.find("output"))
        return contents;
    for (const auto [key, list] : document.members()) {
        const bool usual = isOneOf(lowerAscii(key.text()), {"data", "records", "results", "rows", "logs", "runs",
                                                            "items", "entries", "samples"});
        if (usual && list.isArray() && list.size() > 0 && contents.records.empty()) {
            const Value& first = (&list)[1];
            bool hasOutput = recogniseFormat(first, walker) != nullptr;
            for (const auto member : first.members())
                hasOutput |= isUsualOutputName(member.key.text());
            for (const Value& item : hasOutput ? list.items() : Value::Children<false>{})
                contents.records.push_back(&item);
        }
    }
    return contents;
}

/// Cuts a stream of JSON into its top-level values, or the items of a top-level list, without parsing it.
class Splitter {
public:
    explicit Splitter(Spool& spool)
        : m_spool(spool)
    {
    }

    void feed(std::string_view bytes)
    {
        for (const char c : bytes) {
            m_line += c == '\n' ? 1 : 0;
            if (m_depth == 0 && !m_inString && between(c))
                continue;
            if (m_value.empty())
                m_firstLine = m_line;
            if (m_value.size() <= limit())
                m_value += c;
            if (m_inString) {
                // No string spans lines, so a broken one does not swallow the records after it.
                m_inString = c != '\n' && (m_escaped || c != '"');
                m_escaped = !m_escaped && c == '\\';
            } else if (c == '"') {
                m_inString = true;
            } else if (c == '{' && m_previous == '\n' && m_depth > 0 && !m_inList && m_lineBased && !continuesList()) {
                m_value.pop_back();
                finish();
                m_value = "{";
                m_firstLine = m_line;
                m_depth = 1;
            } else if (c == '{' || c == '[') {
                ++m_depth;
            } else if ((c == '}' || c == ']') && m_depth > 0) {
                if (--m_depth == 0)
                    finish();
            }
            m_lineBased = m_value.size() > 2 && m_line == m_firstLine ? true : m_value.size() > 1 && m_lineBased;
            m_previous = c;
        }
    }

    void finish()
    {
        if (m_value.size() > limit())
            m_spool.addError(m_firstLine, m_inList ? "the record is larger than the limit of 64 MB"
                                                   : "the document is larger than the limit of 512 MB");
        else if (!m_value.empty())
            emitValue();
        m_value.clear();
    }

    void finishFile()
    {
        const bool cutBetweenRecords = m_inList && m_value.empty();
        finish();
        if (cutBetweenRecords)
            m_spool.addError(m_line, "the list of records is not closed; the file looks cut off");
    }

private:
    size_t limit() const { return m_inList ? maxRecordBytes : maxDocumentBytes; }

    /// Whether the brace that was just added follows "[" or "},", and so is an item.
    bool continuesList() const
    {
        const std::string_view before = trimmed(std::string_view(m_value).substr(0, m_value.size() - 1));
        return before.ends_with('[') || before.ends_with("},");
    }

    /// Handles a character outside any record's brackets; false if it belongs to a record.
    bool between(char c)
    {
        if (c == '[' && !m_inList && m_value.empty())
            return m_inList = true;
        if (c != '\n' && c != ',' && !(c == ']' && m_inList))
            return m_value.empty() && (isSpace(c) || (!isAscii(c) && m_line == 1));
        finish();
        m_inList = m_inList && c != ']';
        return true;
    }

    void emitValue()
    {
        PathWalker walker;
        const auto [records, format] =
            !m_inList && m_document.parse(m_value) ? findRecords(m_document.root(), walker) : Contents();
        if (records.empty())
            return m_spool.addRecord(m_firstLine, m_value);
        const Value* time = format ? walker.find(m_document.root(), format->sharedTime) : nullptr;
        PositionFinder positions(m_value);
        for (const Value* record : records) {
            std::string text = format && format->typedValues ? ""
                               : record->isString()          ? compact(*record)
                                                             : std::string(record->text());
            if (text.empty())
                writeUntyped(text, *record);
            if (time && record->isObject() && record->size() > 0)
                text.insert(1, concat(R"("shared_time":)", compact(*time), ","));
            m_spool.addRecord(m_firstLine + positions.at(record->span().start).line - 1, text);
        }
    }

    Spool& m_spool;
    Document m_document;
    std::string m_value;
    size_t m_line = 1;
    size_t m_firstLine = 1;
    size_t m_depth = 0;
    char m_previous = 0;
    bool m_inList = false;
    bool m_inString = false;
    bool m_escaped = false;
    /// The value began with more than a brace on its first line, so a brace at the start of a later one is a new
    /// record.
    bool m_lineBased = false;
};

} // namespace

bool holdsRecords(const Value& document)
{
    PathWalker walker;
    return !findRecords(document, walker).records.empty();
}

void spoolDocuments(QFile& source, Spool& spool)
{
    Splitter splitter(spool);
    for (QByteArray block; !spool.stopped() && !(block = source.read(1 << 20)).isEmpty();)
        splitter.feed({block.constData(), static_cast<size_t>(block.size())});
    splitter.finishFile();
}

} // namespace mendbench::logs
