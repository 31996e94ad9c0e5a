#include "logs/nested_records.h"
#include "logs/record.h"
#include "logs/spool.h"

namespace mendbench::logs {
namespace {

using namespace json;

constexpr size_t maxDocumentBytes = size_t{512} << 20;

/// Cuts a stream of JSON into its top-level values, or the items of a top-level list, without parsing it.
class Splitter {
public:
    Splitter(const Mapping& mapping, Spool& spool)
        : m_mapping(mapping)
        , m_spool(spool)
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
                m_value += '{';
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

    std::string firstDocument;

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
        if (c == ']') {
            m_inList = false;
            m_spool.addRecord(m_line, "");
        }
        return true;
    }

    void emitValue()
    {
        constexpr size_t mostKept = size_t{8} << 20;
        PositionFinder positions(m_value);
        const auto add = [&](const std::string& record, const Value& start) {
            m_spool.addRecord(m_firstLine + positions.at(start.span().start).line - 1, record);
        };
        const bool mayHoldRecords = !m_inList || m_mapping.contains("records");
        if (!mayHoldRecords || !m_document.parse(m_value) || !forEachNestedRecord(m_document.root(), m_mapping, add))
            m_spool.addRecord(m_firstLine, m_value);
        else if (firstDocument.empty() && m_value.size() <= mostKept)
            firstDocument = m_value;
    }

    const Mapping& m_mapping;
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

std::string spoolDocuments(QFile& source, const Mapping& mapping, Spool& spool)
{
    Splitter splitter(mapping, spool);
    for (QByteArray block; !spool.stopped() && !(block = source.read(1 << 20)).isEmpty();)
        splitter.feed({block.constData(), static_cast<size_t>(block.size())});
    splitter.finishFile();
    return std::move(splitter.firstDocument);
}

} // namespace mendbench::logs
