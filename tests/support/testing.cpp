#include "support/testing.h"

#include "rules/rules.h"

#include <QDirIterator>
#include <QProcess>
#include <QSettings>

namespace mendbench::testing {

schema::Contract contractOf(const std::string& schemaText)
{
    return {std::make_shared<const schema::Schema>(schemaText)};
}

schema::Contract ticketContract()
{
    return contractOf(store::defaultSchema());
}

repair::Recipe ticketRecipe()
{
    return {.schema = store::defaultSchema(), .prompt = *repair::findBuiltInPrompt("concise")};
}

repair::Run runOf(std::string output, repair::Recipe recipe)
{
    return {{.output = std::move(output)}, rules::compile(std::move(recipe))};
}

store::Workspace workspaceWith(std::string output)
{
    return {.recipe = ticketRecipe(), .subject = {.output = std::move(output)}};
}

std::string ticket(const std::string& category, const std::string& summary)
{
    return json::concat(R"({"category": )", json::quote(category), R"(, "summary": )", json::quote(summary), "}");
}

QString sourcePath(const QString& relative)
{
    return SOURCE_DIR "/" + relative;
}

QString sharedPath(const QString& relative)
{
    const QString path = sourcePath("../shared/" + relative);
    return QFileInfo::exists(path) ? path : QString();
}

Sandbox::Sandbox()
{
    qputenv("XDG_DATA_HOME", path("data").toUtf8());
    qputenv("XDG_CONFIG_HOME", path("config").toUtf8());
    qputenv("no_proxy", "127.0.0.1");
    QCoreApplication::setOrganizationName("mendbench");
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, path("config"));
}

QString Sandbox::write(const QString& name, std::string_view content) const
{
    QDir().mkpath(QFileInfo(path(name)).path());
    system::writeFile(path(name), content);
    return path(name);
}

void Sandbox::append(const QString& name, std::string_view content) const
{
    QFile file(path(name));
    if (!file.open(QIODevice::Append) || file.write(QByteArrayView(content).toByteArray()) < 0)
        throw system::FileError(name, file.errorString());
}

QByteArray Sandbox::everything() const
{
    QByteArray bytes;
    for (QDirIterator files(path(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories); files.hasNext();) {
        if (QFile file(files.next()); file.open(QIODevice::ReadOnly))
            bytes += file.readAll();
    }
    return bytes;
}

QString cliPath()
{
    return CLI_PATH;
}

Finished runProgram(const QString& program, const QStringList& arguments, std::string_view input)
{
    QProcess process;
    process.start(program, arguments);
    process.write(QByteArrayView(input).toByteArray());
    process.closeWriteChannel();
    process.waitForFinished(-1);
    const bool exited = process.error() != QProcess::FailedToStart && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

Finished runCli(const QStringList& arguments, std::string_view input)
{
    return runProgram(cliPath(), arguments, input);
}

} // namespace mendbench::testing
