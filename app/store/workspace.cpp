#include "store/workspace.h"

#include "store/stored_json.h"
#include "system/files.h"

#include <QCryptographicHash>
#include <QDir>

namespace mendbench::store {
namespace {

constexpr const char* versionKey = "mendbench_workspace";
constexpr int version = 1;
constexpr qint64 largestFile = qint64{512} << 20;

template <typename Named>
Json namedTexts(const std::vector<Named>& texts)
{
    Json list = Json::array();
    for (const auto& [name, text] : texts)
        list.push_back({{"name", name}, {"text", linesOf(text)}});
    return list;
}

template <typename Named>
std::vector<Named> namedTextsAt(const Json& stored, const char* key)
{
    std::vector<Named> texts;
    for (const Json& entry : stored.value(key, Json::array()))
        texts.push_back({entry.at("name"), textOf(entry.at("text"))});
    return texts;
}

QByteArray digestOf(std::string_view text)
{
    return QCryptographicHash::hash(QByteArrayView(text), QCryptographicHash::Sha256).toHex();
}

} // namespace

const std::string& defaultSchema()
{
    static const std::string text = R"({
  "type": "object",
  "properties": {
    "category": {"enum": ["bug", "feature", "question"]},
    "summary": {"type": "string", "pattern": "\\S"}
  },
  "required": ["category", "summary"],
  "additionalProperties": false
}
)";
    return text;
}

const repair::Prompt* Workspace::findPrompt(std::string_view name) const
{
    const auto own = std::ranges::find(prompts, name, &repair::Prompt::name);
    return own != prompts.end() ? &*own : repair::findBuiltInPrompt(name);
}

const repair::Prompt& Workspace::currentPrompt() const
{
    const repair::Prompt* found = findPrompt(prompt);
    return found ? *found : repair::builtInPrompts().front();
}

schema::Options Workspace::schemaOptions() const
{
    return {formats, schemaFile.isEmpty() ? "" : QFileInfo(schemaFile).absolutePath().toStdString()};
}

std::string serialise(const Workspace& workspace, const QString& path)
{
    const QDir folder = QFileInfo(path).absoluteDir();
    const auto relative = [&](const QString& file) {
        return file.isEmpty() ? "" : folder.relativeFilePath(file).toStdString();
    };
    Json logs = Json::array();
    for (const QString& log : workspace.logs)
        logs.push_back(relative(log));
    return dumpStored({{versionKey, version},
                       {"schema", linesOf(workspace.schema)},
                       {"schema_file", relative(workspace.schemaFile)},
                       {"formats", workspace.formats},
                       {"schema_versions", namedTexts(workspace.schemaVersions)},
                       {"rules", toJson(workspace.rules)},
                       {"prompts", namedTexts(workspace.prompts)},
                       {"prompt", workspace.prompt},
                       {"ceiling", workspace.ceiling},
                       {"mend_locally", workspace.mendLocally},
                       {"output", linesOf(workspace.output)},
                       {"saved_outputs", namedTexts(workspace.savedOutputs)},
                       {"logs", logs},
                       {"log_fields", workspace.logFields}});
}

Workspace parseWorkspace(std::string_view text, const QString& path)
{
    return readNamed(path, [&] {
        const Json stored = parseStored(text, versionKey, version);
        const QDir folder = QFileInfo(path).absoluteDir();
        const auto absolute = [&](const std::string& file) {
            return file.empty() ? QString() : QDir::cleanPath(folder.absoluteFilePath(QString::fromStdString(file)));
        };
        Workspace workspace;
        workspace.schema = textOf(stored.at("schema"));
        workspace.schemaFile = absolute(stored.value("schema_file", ""));
        workspace.formats = stored.value("formats", true);
        workspace.schemaVersions = namedTextsAt<NamedText>(stored, "schema_versions");
        workspace.rules = rulesFrom(stored.value("rules", Json::array()));
        workspace.prompts = namedTextsAt<repair::Prompt>(stored, "prompts");
        workspace.prompt = stored.value("prompt", workspace.prompt);
        workspace.ceiling = numberAt(stored, "ceiling", workspace.ceiling, 0, repair::maxCeiling);
        workspace.mendLocally = stored.value("mend_locally", true);
        workspace.output = textOf(stored.value("output", Json("")));
        workspace.savedOutputs = namedTextsAt<NamedText>(stored, "saved_outputs");
        for (const Json& log : stored.value("logs", Json::array()))
            workspace.logs << absolute(log);
        workspace.logFields = stored.value("log_fields", logs::Mapping());
        if (!workspace.findPrompt(workspace.prompt))
            throw std::invalid_argument("it uses the prompt " + json::quote(workspace.prompt) +
                                        ", which it does not hold");
        return workspace;
    });
}

bool looksLikeWorkspace(std::string_view text)
{
    return text.substr(0, 200).find(json::quote(versionKey)) != std::string_view::npos;
}

WorkspaceFile::WorkspaceFile(const QString& path, QByteArray knownDigest)
    : m_path(path.isEmpty() ? path : QFileInfo(path).absoluteFilePath())
    , m_digest(std::move(knownDigest))
{
}

Workspace WorkspaceFile::load()
{
    const std::string text = system::readTextFile(m_path, largestFile);
    Workspace workspace = parseWorkspace(text, m_path);
    m_digest = digestOf(text);
    return workspace;
}

void WorkspaceFile::save(const Workspace& workspace)
{
    const std::string text = serialise(workspace, m_path);
    system::writeFile(m_path, text);
    m_digest = digestOf(text);
}

bool WorkspaceFile::changedOnDisk() const
{
    return !m_digest.isEmpty() && QFileInfo::exists(m_path) &&
           digestOf(system::readTextFile(m_path, largestFile)) != m_digest;
}

} // namespace mendbench::store
