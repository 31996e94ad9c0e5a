#include "store/test_sets.h"

#include "logs/scan.h"
#include "store/stored_json.h"
#include "system/files.h"

#include <QDir>

#include <set>

namespace mendbench::store {
namespace {

using namespace json;
using repair::Case;
using repair::Decisions;
using system::toQString;

constexpr qint64 largestSet = qint64{1} << 30;

bool isOwnFile(const QString& path)
{
    // A link could lead out of the workspace's folder.
    return QFileInfo(path).isFile() && !QFileInfo(path).isSymLink();
}

/// A set's file, as its lines and as the cases on them.
struct SetFile {
    std::vector<std::string> lines;
    std::vector<logs::Record> records;

    explicit SetFile(const QString& path)
    {
        const std::string text = isOwnFile(path) ? system::readTextFile(path, largestSet) : "";
        const std::vector<std::string_view> parts = splitLines(text);
        lines.assign(parts.begin(), parts.end() - (parts.back().empty() ? 1 : 0));
        if (isBlank(text))
            return;
        for (logs::RecordStream stream(logs::openLog({path})); auto record = stream.next();)
            records.push_back(std::move(*record));
    }

    /// The line of a case, which must be a whole record of its own.
    std::string& lineOf(size_t number, const QString& path)
    {
        const uint32_t line = records[number].line;
        const bool isAlone = (number == 0 || records[number - 1].line != line) &&
                             (number + 1 == records.size() || records[number + 1].line != line);
        if (!isAlone || line == 0 || line > lines.size() ||
            (records[number].error.empty() && !Document(lines[line - 1]).ok()))
            throw system::FileError(path, "it does not hold one case on each line, so it must be edited by hand");
        return lines[line - 1];
    }

    void save(const QString& path) const
    {
        if (QFileInfo(path).isSymLink())
            throw system::FileError(path, "a test set cannot be a link");
        system::writeFile(path, [&](const system::Sink& write) {
            for (const std::string& line : lines)
                write(line.empty() ? "" : line + '\n');
        });
    }
};

std::string lineFor(const Case& subject, const repair::Decision* decision)
{
    std::string line;
    Writer writer(line);
    writer.object([&] {
        writer.field("id", subject.id).field("output", subject.output);
        repair::writeContext(
            writer, {.input = subject.input,
                     .tool = subject.tool,
                     .stopReason = subject.truncated && subject.stopReason.empty() ? "length" : subject.stopReason,
                     .expected = subject.expected});
        repair::writeTextOrJson(writer, "schema", subject.schema);
        if (decision && !decision->note.empty())
            writer.field("note", decision->note);
    });
    return line;
}

std::string identityOf(const Case& subject)
{
    return Decisions::keyOf(subject) + Decisions::digestOfJson(subject.schema);
}

std::string expectedAsJson(const Case& subject)
{
    const Document answer(subject.expected);
    return answer.ok() ? compact(answer.root()) : quote(subject.expected);
}

} // namespace

TestSets::TestSets(const QString& workspacePath, const Workspace& workspace)
    : m_kept(workspace.keptCases)
    , m_decisions(workspace.decisions)
{
    if (workspacePath.isEmpty())
        return;
    m_prefix = QFileInfo(workspacePath).absoluteFilePath();
    for (const QString suffix : {".json", ".mendbench"})
        m_prefix.chop(m_prefix.endsWith(suffix) ? suffix.size() : 0);
    m_prefix += '.';
}

QString TestSets::fileOf(const std::string& name, const char* kind) const
{
    return m_prefix.isEmpty() ? QString() : m_prefix + toQString(concat(name, ".", kind, ".jsonl"));
}

std::string TestSets::faultInName(const std::string& name)
{
    constexpr size_t longest = 100;
    const bool isPlain = std::ranges::all_of(name, [](char c) { return isWordByte(c) || c == '-' || c == ' '; });
    return isPlain && !isBlank(name) && name.size() <= longest
               ? ""
               : "a test set's name is part of a file's, so it takes up to 100 letters, digits, spaces, - and _";
}

std::vector<std::string> TestSets::names() const
{
    std::set<std::string> found;
    if (!m_kept.empty())
        found.insert(keptSet);
    const QFileInfo start(m_prefix);
    const QString suffix = ".cases.jsonl";
    for (const QString& file :
         m_prefix.isEmpty() ? QStringList() : start.dir().entryList({'*' + suffix}, QDir::Files | QDir::NoSymLinks)) {
        const std::string name = file.chopped(suffix.size()).mid(start.fileName().size()).toStdString();
        if (file.startsWith(start.fileName()) && faultInName(name).empty())
            found.insert(name);
    }
    return {found.begin(), found.end()};
}

std::vector<Case> TestSets::cases(const std::string& name) const
{
    const SetFile file(pathOf(name));
    std::vector<Case> all(file.records.begin(), file.records.end());
    if (name == keptSet)
        all.insert(all.end(), m_kept.begin(), m_kept.end());
    for (Case& subject : all) {
        if (subject.expected.empty())
            subject.expected = m_decisions.expectedOf(subject);
    }
    return all;
}

size_t TestSets::add(const std::string& name, const std::vector<Case>& added) const
{
    if (const std::string fault = faultInName(name); !fault.empty())
        throw std::runtime_error(fault);
    const QString path = pathOf(name);
    SetFile file(path);
    std::vector<Case> cases(file.records.begin(), file.records.end());
    std::vector<Case> decided;
    std::ranges::transform(added, std::back_inserter(decided),
                           [this](const Case& subject) { return m_decisions.applied(subject); });
    const size_t count = keep(cases, decided);
    for (size_t number = 0; number < cases.size(); ++number) {
        if (number >= file.records.size()) {
            file.lines.push_back(lineFor(cases[number], m_decisions.find(cases[number])));
        } else if (expectedAsJson(cases[number]) != expectedAsJson(file.records[number])) {
            std::string& line = file.lineOf(number, path);
            line = withValue(line, "/expected", expectedAsJson(cases[number]));
        }
    }
    file.save(path);
    return count;
}

void TestSets::remove(const std::string& name, const std::vector<size_t>& numbers) const
{
    const QString path = pathOf(name);
    SetFile file(path);
    for (const size_t number : numbers) {
        if (number < file.records.size())
            file.lineOf(number, path).clear();
    }
    if (!file.records.empty())
        file.save(path);
}

bool TestSets::isSetFile(const QString& path)
{
    const QString file = QFileInfo(path).canonicalFilePath();
    return file.endsWith(".cases.jsonl") || file.endsWith(".baseline.jsonl");
}

void TestSets::removeSet(const std::string& name) const
{
    for (const QString& path : {pathOf(name), baselinePathOf(name)}) {
        system::WriteGuard::requireWritable(path);
        if (QFile file(path); file.exists() && !file.remove())
            throw system::FileError(path, file.errorString());
    }
}

compare::Baseline TestSets::baseline(const std::string& name) const
{
    return isOwnFile(baselinePathOf(name)) ? readBaseline(baselinePathOf(name)) : compare::Baseline();
}

void TestSets::saveBaseline(const compare::SetReport& report) const
{
    const QString path = baselinePathOf(report.name);
    if (QFileInfo(path).isSymLink())
        throw system::FileError(path, "a baseline cannot be a link");
    system::writeFile(path, compare::Baseline::textOf(report.checks));
}

void TestSets::copyTo(const TestSets& other) const
{
    for (const std::string& name : names()) {
        if (QFileInfo::exists(other.pathOf(name)))
            continue;
        for (const char* kind : {"cases", "baseline"}) {
            if (isOwnFile(fileOf(name, kind)) && !QFileInfo(other.fileOf(name, kind)).isSymLink())
                system::writeFile(other.fileOf(name, kind), system::readTextFile(fileOf(name, kind), largestSet));
        }
    }
}

size_t keep(std::vector<Case>& list, const std::vector<Case>& added)
{
    std::map<std::string, size_t> known;
    std::set<std::string> ids;
    for (size_t number = 0; number < list.size(); ++number) {
        known.emplace(identityOf(list[number]), number);
        ids.insert(list[number].id);
    }
    const size_t before = list.size();
    for (Case subject : added) {
        if (const auto [place, isNew] = known.emplace(identityOf(subject), list.size()); !isNew) {
            if (!subject.expected.empty())
                list[place->second].expected = subject.expected;
            continue;
        }
        // A baseline knows a case by its id.
        const std::string stem = subject.id.empty() ? "case" : subject.id;
        for (size_t number = ids.size() + 1; subject.id.empty() || !ids.insert(subject.id).second; ++number)
            subject.id = concat(stem, "-", std::to_string(number));
        list.push_back(std::move(subject));
    }
    return list.size() - before;
}

compare::Baseline readBaseline(const QString& path)
{
    return readNamed(path, [&] { return compare::Baseline(system::readTextFile(path, largestSet)); });
}

} // namespace mendbench::store
