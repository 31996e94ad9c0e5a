#include "store/workspace.h"

#include "store/stored_json.h"
#include "system/files.h"

#include <QCryptographicHash>
#include <QDir>

namespace mendbench::store {
namespace {

constexpr qint64 largestFile = qint64{512} << 20;

Json namedText(const std::string& name, const std::string& text)
{
    return {{"name", name}, {"text", repair::linesOf(text)}};
}

} // namespace

QByteArray digestOf(std::string_view text)
{
    return QCryptographicHash::hash(QByteArrayView(text), QCryptographicHash::Sha256).toHex();
}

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

repair::Prompt Workspace::renumbered(repair::Prompt prompt) const
{
    const std::string stem = prompt.name;
    for (int number = 2; findPrompt(prompt.name); ++number)
        prompt.name = json::concat(stem, " ", std::to_string(number));
    return prompt;
}

void Workspace::usePrompt(repair::Prompt prompt)
{
    const repair::Prompt* known = findPrompt(prompt.name);
    const auto copied = std::ranges::find_if(prompts, [&](const repair::Prompt& own) {
        return own.text == prompt.text && own.name.starts_with(prompt.name + ' ');
    });
    if (known && *known == prompt)
        recipe.prompt = std::move(prompt);
    else if (known && copied != prompts.end())
        recipe.prompt = *copied;
    else
        recipe.prompt = prompts.emplace_back(renumbered(std::move(prompt)));
}

void Workspace::editPrompt(const repair::Prompt& edited)
{
    const auto own = std::ranges::find(prompts, recipe.prompt.name, &repair::Prompt::name);
    recipe.prompt = own != prompts.end() ? (*own = edited) : prompts.emplace_back(renumbered(edited));
}

void Workspace::restorePrompt(const repair::Prompt& prompt)
{
    if (const auto own = std::ranges::find(prompts, prompt.name, &repair::Prompt::name); own != prompts.end())
        *own = prompt;
    usePrompt(prompt);
}

bool Workspace::hasChanged(const repair::Prompt& prompt) const
{
    const repair::Prompt* now = findPrompt(prompt.name);
    return now && now->text != prompt.text;
}

schema::Sources Workspace::schemaSources() const
{
    return {schemaFile.isEmpty() ? "" : QFileInfo(schemaFile).absolutePath().toStdString(),
            {},
            withheld.home.toStdString()};
}

void Workspace::openSchema(const QString& path, std::string text)
{
    recipe.schema = std::move(text);
    recipe.schemaPart.clear();
    recipe.schemaFiles.clear();
    schemaFile = QFileInfo(path).absoluteFilePath();
    schemaFileDigest = digestOf(recipe.schema);
    withheld.schemaFile.clear();
    withheld.home = homeOf(path);
}

Workspace::SchemaFile Workspace::followSchemaFile(std::string text)
{
    const json::Document theirs(text);
    const json::Document ours(recipe.schema);
    if (digestOf(text) == schemaFileDigest || text == recipe.schema ||
        (theirs.ok() && ours.ok() && equal(theirs.root(), ours.root())))
        return SchemaFile::Unchanged;
    if (digestOf(recipe.schema) != schemaFileDigest)
        return SchemaFile::Diverged;
    schemaFileDigest = digestOf(text);
    recipe.schema = std::move(text);
    return SchemaFile::Reloaded;
}

std::string serialise(const Workspace& workspace, const QString& path)
{
    const QDir folder = QFileInfo(path).absoluteDir();
    const auto relative = [&](const QString& file) {
        return file.isEmpty() ? "" : folder.relativeFilePath(file).toStdString();
    };
    Json stored{{repair::workspaceKey, repair::workspaceVersion},
                {"recipe", toJson(workspace.recipe)},
                {"schema_file",
                 relative(workspace.schemaFile.isEmpty() ? workspace.withheld.schemaFile : workspace.schemaFile)},
                {"schema_file_digest", workspace.schemaFileDigest.toStdString()},
                {"schema_versions", Json::array()},
                {"prompts", Json::array()},
                {"case", toJson(workspace.subject)},
                {"kept_cases", Json::array()},
                {"logs", Json::array()},
                {"log_fields", workspace.logFields},
                {"pinned_cases", Json::array()},
                {"decisions", toJson(workspace.decisions)}};
    for (const auto& [name, text] : workspace.schemaVersions)
        stored["schema_versions"].push_back(namedText(name, text));
    // The current prompt's text stands once, in the recipe.
    for (const auto& [name, text] : workspace.prompts)
        stored["prompts"].push_back(name == workspace.recipe.prompt.name ? Json{{"name", name}}
                                                                         : namedText(name, text));
    for (const repair::Case& kept : workspace.keptCases)
        stored["kept_cases"].push_back(toJson(kept));
    for (const repair::Case& pinned : workspace.pinnedCases)
        stored["pinned_cases"].push_back(toJson(pinned));
    for (const QString& log : workspace.logs + workspace.withheld.logs)
        stored["logs"].push_back(relative(log));
    return json::dumpIndented(stored);
}

Workspace parseWorkspace(std::string_view text, const QString& path)
{
    return readNamed(path, [&] {
        const Json stored = repair::parseStoredWorkspace(text);
        const QDir folder = QFileInfo(path).absoluteDir();
        const auto absolute = [&](const std::string& file) {
            return file.empty() ? QString() : QDir::cleanPath(folder.absoluteFilePath(QString::fromStdString(file)));
        };
        Workspace workspace{repair::recipeFrom(stored.at("recipe")), absolute(stored.value("schema_file", "")),
                            QByteArray::fromStdString(stored.value("schema_file_digest", ""))};
        for (const Json& entry : stored.value("schema_versions", Json::array()))
            workspace.schemaVersions.push_back({entry.at("name"), repair::textOf(entry.at("text"))});
        for (const Json& entry : stored.value("prompts", Json::array())) {
            const bool current = entry.at("name") == workspace.recipe.prompt.name;
            workspace.prompts.push_back(current ? workspace.recipe.prompt
                                                : repair::Prompt{entry.at("name"), repair::textOf(entry.at("text"))});
        }
        workspace.usePrompt(workspace.recipe.prompt);
        workspace.subject = repair::caseFrom(stored.value("case", Json::object()));
        for (const Json& entry : stored.value("kept_cases", Json::array()))
            workspace.keptCases.push_back(repair::caseFrom(entry));
        for (const Json& entry : stored.value("pinned_cases", Json::array()))
            workspace.pinnedCases.push_back(repair::caseFrom(entry));
        workspace.decisions = repair::decisionsFrom(json::at(stored, {"decisions"}));
        for (const Json& log : stored.value("logs", Json::array()))
            workspace.logs << absolute(log);
        workspace.logFields = stored.value("log_fields", logs::Mapping());
        return workspace;
    });
}

bool looksLikeWorkspace(std::string_view text)
{
    return text.substr(0, 200).contains(json::quote(repair::workspaceKey));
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
    restrain(workspace, m_path, m_digest);
    return workspace;
}

void WorkspaceFile::save(const Workspace& workspace)
{
    const std::string text = serialise(workspace, m_path);
    system::writeFile(m_path, text);
    m_digest = digestOf(text);
    rememberTrust(workspace.withheld, m_path, m_digest);
}

bool WorkspaceFile::changedOnDisk() const
{
    return !m_digest.isEmpty() && QFileInfo::exists(m_path) &&
           digestOf(system::readTextFile(m_path, largestFile)) != m_digest;
}

} // namespace mendbench::store
