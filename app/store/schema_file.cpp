#include "store/schema_file.h"

#include "schema/wrappers.h"
#include "store/workspace.h"
#include "system/files.h"
#include "json/yaml.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QProcess>
#include <QRegularExpression>

namespace mendbench::store {
namespace {

using system::FileError;
using system::toQString;

std::string runForSchema(const PythonType& type, const std::stop_token& stop)
{
    constexpr std::chrono::seconds longest{60};
    if (!QFileInfo(type.file).isFile())
        throw FileError(type.file, "there is no such file");
    const QString interpreter = interpreterFor(type.file);
    QProcess python;
    python.setStandardInputFile(QProcess::nullDevice());
    python.start(interpreter, {"-B", "-c", toQString(system::readTextFile(":/_schema_of.py")),
                               QFileInfo(type.file).absoluteFilePath(), type.name});
    if (!python.waitForStarted())
        throw FileError(type.path(), interpreter + " did not start; name your Python in MENDBENCH_PYTHON");
    for (const QDeadlineTimer deadline(longest);
         !python.waitForFinished(50) && python.state() != QProcess::NotRunning;) {
        if (stop.stop_requested() || deadline.hasExpired()) {
            python.kill();
            python.waitForFinished();
            throw FileError(type.path(), "running it did not end within 60 seconds");
        }
    }
    std::string schema = python.readAllStandardOutput().toStdString();
    if (python.exitCode() != 0 || !json::Document(schema).ok()) {
        const QString said = QString::fromUtf8(python.readAllStandardError()).trimmed().section('\n', -1);
        throw FileError(type.path(),
                        QString("%1 (run with %2)").arg(said.isEmpty() ? "it gave no schema" : said, interpreter));
    }
    return schema;
}

} // namespace

std::optional<PythonType> PythonType::at(const QString& path)
{
    static const QRegularExpression form(R"(^(.+\.py):([\w.]+)$)", QRegularExpression::UseUnicodePropertiesOption);
    const QRegularExpressionMatch match = form.match(path);
    if (!match.hasMatch())
        return std::nullopt;
    return PythonType{match.captured(1), match.captured(2)};
}

QString fileOfSchema(const QString& path)
{
    return PythonType::at(path).transform([](const PythonType& type) { return type.file; }).value_or(path);
}

std::string readSchemaFile(const QString& path, const std::stop_token& stop)
{
    if (const auto type = PythonType::at(path))
        return runForSchema(*type, stop);
    std::string text = system::readTextFile(path);
    if (path.endsWith(".py"))
        throw FileError(path, QString("name the type too, as in %1")
                                  .arg(PythonType{path, (QStringList{"Ticket"} + classesIn(path)).last()}.path()));
    // A Python class happens to be valid YAML.
    return schema::adviceOnSource(text).empty() ? json::jsonIfYaml(text) : text;
}

QStringList classesIn(const QString& pythonFile)
{
    static const QRegularExpression definition(R"(^class\s+(\w+))", QRegularExpression::MultilineOption |
                                                                        QRegularExpression::UseUnicodePropertiesOption);
    QStringList names;
    for (const QRegularExpressionMatch& match : definition.globalMatch(toQString(system::readTextFile(pythonFile))))
        names << match.captured(1);
    return names;
}

QString interpreterFor(const QString& pythonFile)
{
    if (const QString named = qEnvironmentVariable("MENDBENCH_PYTHON"); !named.isEmpty())
        return named;
    if (const QString choice = decisionPath(pythonFile, "python"); QFile::exists(choice))
        return toQString(system::readTextFile(choice));
    QStringList environments{qEnvironmentVariable("VIRTUAL_ENV")};
    const QDir home(homeOf(pythonFile));
    for (QDir folder = QFileInfo(pythonFile).absoluteDir();;) {
        environments << folder.filePath(".venv") << folder.filePath("venv");
        if (folder == home || !folder.cdUp())
            break;
    }
    for (const QString& environment : environments) {
        if (const QFileInfo python(environment + "/bin/python"); !environment.isEmpty() && python.isExecutable())
            return python.filePath();
    }
    return "python3";
}

void rememberInterpreter(const QString& pythonFile, const QString& interpreter)
{
    system::writeFile(decisionPath(pythonFile, "python"), interpreter.toStdString(), true);
}

} // namespace mendbench::store
