#include "cli/job.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "logs/doubts.h"
#include "providers/http_model.h"
#include "rules/rules.h"
#include "store/stored_json.h"
#include "store/test_sets.h"
#include "system/files.h"

#include <QEventLoop>
#include <QFileInfo>

namespace mendbench::cli {
namespace {

using json::concat;
using system::toQString;

logs::Mapping readMapping(const std::vector<std::string>& fields, logs::Mapping mapping)
{
    for (const std::string& field : fields) {
        // A bare path names the output.
        const size_t equals = field.find('=');
        const std::string role = equals == std::string::npos ? "output" : field.substr(0, equals);
        if (std::ranges::find(logs::roles, role) == logs::roles.end())
            throw std::invalid_argument(concat("--field ", field, ": the role must be one of ",
                                               json::joined({logs::roles.begin(), logs::roles.end()}, ", ")));
        mapping[role] = field.substr(equals + 1);
    }
    return mapping;
}

/// Throws if the schema is broken, and prints what else there is to know.
void reportOn(const schema::Schema& schema, const std::string& name, bool forLog)
{
    if (schema.awaitsTool() && forLog)
        return; // each call chooses its own tool
    const std::string remedy = !schema.refusedFiles().empty() ? "; pass --trust"
                               : schema.mayBeExample()        ? concat(" with: mendbench-cli infer ", name)
                               : !schema.parts().empty() && schema.rootPointer().empty() ? ", with --schema-part"
                                                                                         : "";
    if (!schema.ok())
        throw std::invalid_argument(concat(name, ": ", schema.error(), remedy));
    if (!schema.wrapper().empty())
        printMessage(concat(name, ": took the schema at ", schema.rootPointer(), " of ", schema.wrapper()));
    json::PositionFinder positions(schema.text());
    for (const schema::Diagnostic& warning : schema.diagnostics())
        printMessage(concat("warning: ", name, ": line ", std::to_string(positions.at(warning.span.start).line), ": ",
                            warning.message));
}

} // namespace

Job::Job(const Arguments& arguments)
    : m_arguments(arguments)
{
    if (arguments.command != runCompare &&
        (arguments.schemas.size() > 1 || arguments.prompts.size() > 1 || arguments.models.size() > 1))
        throw std::invalid_argument("only compare takes more than one --schema, --prompt or --model");
    if (!arguments.workspace.empty())
        m_workspace = store::WorkspaceFile(toQString(arguments.workspace)).load();
    if (arguments.trust)
        store::trust(m_workspace);
    readRecipe();
    if (arguments.command != runTest)
        readInput();
    guardInputs();
}

void Job::requireTrusted(const QStringList& withheld) const
{
    if (!withheld.isEmpty() && !withheld[0].isEmpty())
        throw std::invalid_argument(
            concat(m_arguments.workspace, " names ", withheld[0].toStdString(), ", which is hidden or lies outside ",
                   m_workspace.withheld.home.toStdString(), "; pass --trust to let it be read"));
}

void Job::followWorkspaceSchema()
{
    using State = store::Workspace::SchemaFile;
    if (store::PythonType::at(m_workspace.withheld.schemaFile))
        return printMessage(concat("note: the workspace's copy of the schema is used; pass --trust to run ",
                                   m_workspace.withheld.schemaFile.toStdString(), " for it"));
    requireTrusted({m_workspace.withheld.schemaFile});
    const std::string file = m_workspace.schemaFile.toStdString();
    if (file.empty())
        return;
    if (!QFileInfo(store::fileOfSchema(m_workspace.schemaFile)).isFile())
        return printMessage(concat("warning: ", file, " is gone, so the workspace's copy of it is used"));
    const State state = m_workspace.followSchemaFile(store::readSchemaFile(m_workspace.schemaFile));
    if (state == State::Diverged)
        throw std::invalid_argument(concat("the workspace's schema differs from ", file,
                                           ", which it was opened from; pass that file as --schema, or open the "
                                           "workspace in the window and save the one that you want"));
    if (state == State::Reloaded)
        printMessage(concat("note: ", file, " has changed, and is used as it is now"));
}

void Job::guardInputs() const
{
    const Arguments& given = m_arguments;
    QStringList paths = m_workspace.logs + m_workspace.withheld.logs + QStringList{m_workspace.schemaFile};
    for (const std::vector<std::string>& list :
         {given.logs,
          given.schemas,
          given.prompts,
          {given.outputFile, given.inputFile, given.expectedFile, given.workspace, given.rules, given.fixes,
           given.baseline, given.systemFile}})
        std::ranges::transform(list, std::back_inserter(paths), toQString);
    std::ranges::transform(paths, paths.begin(), store::fileOfSchema);
    m_guard.protect([paths](const QString& file) { return logs::isPartOf(paths, file); });
}

void Job::readRecipe()
{
    if (m_arguments.schemas.empty())
        followWorkspaceSchema();
    repair::Recipe wanted = m_workspace.recipe;
    wanted.ceiling = m_arguments.ceiling.value_or(wanted.ceiling);
    wanted.laterModel = m_arguments.laterModel.empty() ? wanted.laterModel : m_arguments.laterModel;
    wanted.mendLocally &= !m_arguments.noLocal;
    wanted.formats &= !m_arguments.noFormats;
    if (!m_arguments.fixes.empty()) {
        const QString path = toQString(m_arguments.fixes);
        wanted.fixes = store::readNamed(path, [&] { return repair::parseFixes(system::readTextFile(path)); });
    }
    for (const std::string& place : m_arguments.ignored)
        wanted.ignored.push_back(place.starts_with('/') ? place : '/' + place);
    if (m_arguments.command != runCompare && m_arguments.command != runCheck)
        wanted.prompt = prompt(m_arguments.prompts.empty() ? "" : m_arguments.prompts[0]);
    if (!m_arguments.rules.empty()) {
        const std::string text = system::readTextFile(toQString(m_arguments.rules));
        try {
            wanted.rules = rules::parseRules(text);
        } catch (const std::runtime_error& error) {
            throw system::FileError(toQString(m_arguments.rules), error.what());
        }
    }
    const schema::Sources sources = readSchemas(wanted);
    recipe = rules::compile(wanted, sources);
    for (const store::NamedText& source : schemas) {
        wanted.schema = source.text;
        const schema::SchemaPtr schema = recipe.changedTo(wanted).contract().schema;
        reportOn(*schema, source.name, m_arguments.outputFile.empty());
        for (size_t rule = 0; rule < wanted.rules.size() && schema->ok(); ++rule) {
            if (const std::string fault = rules::faultIn(wanted.rules[rule], *schema); !fault.empty())
                throw std::invalid_argument(concat("rule ", std::to_string(rule + 1), " is at fault: ", fault));
        }
    }
}

schema::Sources Job::readSchemas(repair::Recipe& wanted)
{
    schema::Sources sources;
    for (const std::string& reference : m_arguments.references) {
        const size_t equals = reference.rfind('=');
        if (equals == std::string::npos || !QFileInfo::exists(toQString(reference.substr(equals + 1))))
            throw std::invalid_argument(concat("--ref ", reference, ": expected URI=DIR, with a folder that exists"));
        sources.references.emplace_back(reference.substr(0, equals), reference.substr(equals + 1));
    }
    for (const std::string& path : m_arguments.schemas) {
        schemas.push_back({path, store::readSchemaFile(toQString(path))});
        if (json::isBlank(schemas.back().text))
            throw system::FileError(toQString(path), "the schema file is empty");
    }
    if (!schemas.empty()) {
        sources.folder = QFileInfo(toQString(schemas[0].name)).absolutePath().toStdString();
        sources.home = m_arguments.trust ? "" : store::homeOf(toQString(schemas[0].name)).toStdString();
        wanted.schemaPart.clear();
        wanted.schemaFiles.clear();
    } else if (!m_arguments.workspace.empty() && !json::isBlank(wanted.schema)) {
        schemas.push_back({m_arguments.workspace, wanted.schema});
        sources.folder = m_workspace.schemaSources().folder;
        sources.home = m_workspace.schemaSources().home;
    }
    wanted.schema = schemas.empty() ? "" : schemas[0].text;
    wanted.schemaPart = m_arguments.schemaPart.empty() ? wanted.schemaPart : m_arguments.schemaPart;
    // A test case has a schema only if it was judged by that when it was added.
    wanted.ownSchemas = m_arguments.command == runTest ? m_arguments.schemas.empty() : schemas.empty();
    return sources;
}

void Job::readInput()
{
    if (!m_arguments.outputFile.empty() && !m_arguments.logs.empty())
        throw std::invalid_argument("give either one output or --log, not both");
    if (!m_arguments.outputFile.empty()) {
        const auto optionalFile = [](const std::string& path) {
            return path.empty() ? "" : system::readTextFile(toQString(path));
        };
        single = true;
        outputs.push_back({{.id = m_arguments.outputFile,
                            .input = optionalFile(m_arguments.inputFile),
                            .output = system::readTextFile(toQString(m_arguments.outputFile)),
                            .expected = optionalFile(m_arguments.expectedFile)}});
        if (const std::string_view answer = json::trimmed(outputs[0].expected);
            json::isOneOf(json::byteAt(answer, 0), "{[") && !repair::parseMended(answer).ok())
            throw system::FileError(toQString(m_arguments.expectedFile),
                                    toQString("the answer is not JSON: " + schema::judge(answer, {}).headline()));
        if (logs::hasLogSuffix(toQString(m_arguments.outputFile)))
            printMessage(
                concat("note: ", m_arguments.outputFile, " is read as one output; use --log to read it as a log"));
        return;
    }
    if (!m_arguments.inputFile.empty() || !m_arguments.expectedFile.empty())
        throw std::invalid_argument(
            "--input and --expected are for one output; in a log, name their fields with --field");
    QStringList paths;
    for (const std::string& path : m_arguments.logs)
        paths << toQString(path);
    const bool own = !paths.isEmpty();
    if (!own)
        readWorkspaceOutputs();
    const logs::Mapping mapping = readMapping(m_arguments.fields, own ? logs::Mapping() : m_workspace.logFields);
    if (paths == QStringList{"-"} && m_arguments.json &&
        (m_arguments.command == runRepair || m_arguments.command == runCheck) && !m_arguments.summary)
        m_liveInput = std::make_unique<logs::LiveInput>();
    log = m_liveInput ? m_liveInput->open(mapping) : logs::openLog(own ? paths : m_workspace.logs, mapping);
    logs::questionGuesses(log, recipe);
    for (const auto& file : log) {
        const auto field = file->mapping().find("output");
        if (field != file->mapping().end() && !mapping.contains("output") &&
            json::lowerAscii(field->second) != "output")
            printMessage(concat(file->path().toStdString(), ": took the field ", json::quote(field->second),
                                " as the output; --field output=NAME names another"));
    }
}

void Job::readWorkspaceOutputs()
{
    requireTrusted(m_workspace.withheld.logs);
    for (const repair::Case& subject :
         store::TestSets(toQString(m_arguments.workspace), m_workspace).cases(store::keptSet))
        outputs.push_back({subject});
    if (!m_workspace.logs.isEmpty())
        return;
    if (m_workspace.subject.output.empty() && outputs.empty())
        throw std::invalid_argument("there is nothing to read; give a file, - for standard input, or --log FILE");
    logs::Record current{m_workspace.subject};
    current.id = m_arguments.workspace;
    single = outputs.empty();
    if (!current.output.empty())
        outputs.insert(outputs.begin(), std::move(current));
}

logs::ChunkReader Job::chunks() const
{
    logs::ChunkReader reader(log);
    if (m_liveInput)
        reader.continueWith([input = m_liveInput.get()] { return input->nextLines(); });
    return reader;
}

std::string Job::title() const
{
    return log.empty() ? "Outputs" : QFileInfo(log[0]->path()).fileName().toStdString();
}

std::vector<repair::Case> Job::sampledCases(const std::function<bool(const repair::Case&)>& isWanted) const
{
    runner::Sample<repair::Case> sample(m_arguments.sample.value_or(SIZE_MAX), m_arguments.seed);
    logs::RecordJudge judge(recipe);
    const auto offer = [&](logs::Record record) {
        if (repair::isChatTurn(record, *recipe.contract().schema) || (isWanted && !isWanted(record)))
            return;
        if (single || !m_arguments.onlyFailures || !judge.judge(record, schema::Detail::Groups).problems.empty())
            sample.offer(m_workspace.decisions.applied(std::move(record)));
    };
    std::ranges::for_each(outputs, offer);
    for (logs::RecordStream records(log); auto record = records.next();)
        offer(std::move(*record));
    std::vector<repair::Case> cases = sample.take();
    if (cases.empty() && !isWanted)
        throw std::invalid_argument(m_arguments.onlyFailures ? "the log holds no failures"
                                                             : "the log holds no records");
    return cases;
}

repair::Prompt Job::prompt(const std::string& name) const
{
    const repair::Prompt* known = name.empty() ? &m_workspace.recipe.prompt : m_workspace.findPrompt(name);
    if (!known && !QFileInfo::exists(toQString(name)))
        throw std::invalid_argument(concat(
            "--prompt ", name,
            ": this is neither a file nor one of questions, again, concise, focused, classic, blind and history"));
    repair::Prompt prompt = known ? *known : repair::Prompt{name, system::readTextFile(toQString(name))};
    json::PositionFinder positions(prompt.text);
    for (const schema::Diagnostic& fault : repair::checkTemplate(prompt.text)) {
        const std::string message =
            concat(prompt.name, ": line ", std::to_string(positions.at(fault.span.start).line), ": ", fault.message);
        if (!fault.warning)
            throw std::invalid_argument(message);
        printMessage("warning: " + message);
    }
    return prompt;
}

runner::Settings Job::runnerSettings(runner::Archive& history) const
{
    return {.archive = m_arguments.noHistory ? nullptr : &history,
            .budget = m_arguments.budget,
            .parallel = m_arguments.parallel,
            .cacheLabel = m_arguments.cacheLabel,
            .listener = {{}, printMessage},
            .warn = [](const std::string& warning) { printMessage("warning: " + warning); }};
}

std::shared_ptr<repair::Model> Job::model(const std::string& name)
{
    using State = providers::LocalServer::State;
    providers::Endpoint endpoint = m_arguments.endpoint;
    endpoint.model = name;
    if (endpoint.baseUrl.empty() && endpoint.localModel.empty()) {
        if (!name.empty())
            throw std::invalid_argument("--model needs --base-url, the address of its server");
        return nullptr;
    }
    if (endpoint.localModel.empty())
        return serverModel(endpoint);
    if (const std::string fault = checkEndpoint(endpoint); !fault.empty())
        throw std::invalid_argument(fault);
    if (!m_server) {
        printMessage("Loading " + endpoint.localModel);
        m_server = std::make_unique<providers::LocalServer>(endpoint);
        for (QEventLoop loop; m_server->state() == State::Loading;)
            loop.processEvents(QEventLoop::WaitForMoreEvents);
    }
    if (m_server->state() == State::Failed)
        throw std::runtime_error(m_server->status().toStdString());
    return m_server->model();
}

std::shared_ptr<repair::Model> Job::requiredModel(std::string_view command)
{
    auto found = model(m_arguments.models.empty() ? "" : m_arguments.models[0]);
    if (!found)
        throw std::invalid_argument(concat(command, " needs a model: give --base-url and --model, or --local-model"));
    return found;
}

compare::Variant Job::variant(const repair::Model* model) const
{
    repair::Recipe wanted = *recipe;
    wanted.ceiling = model ? wanted.ceiling : 0;
    providers::Endpoint endpoint = m_arguments.endpoint;
    endpoint.model = m_arguments.models.empty() ? "" : m_arguments.models[0];
    return {recipe->prompt.name, recipe.changedTo(std::move(wanted)), model ? model->name() : "", endpoint.pricing(),
            describeSettings(endpoint)};
}

std::shared_ptr<repair::Model> serverModel(const providers::Endpoint& endpoint)
{
    if (const std::string fault = checkEndpoint(endpoint); !fault.empty())
        throw std::invalid_argument(fault);
    if (endpoint.model.empty())
        throw std::invalid_argument("--base-url needs --model, the model's name on that server");
    const std::string key = keyFromEnvironment(endpoint);
    // The value is not repeated, in case it is the key itself.
    if (key.empty() && !endpoint.keyVariable.empty())
        throw std::invalid_argument(
            "the variable that --api-key-env names is not set; give the variable's name, not the key");
    return std::make_shared<providers::HttpModel>(endpoint, key);
}

void requireWritable(const std::string& path)
{
    if (path.empty())
        return;
    system::WriteGuard::requireWritable(toQString(path));
    if (store::TestSets::isSetFile(toQString(path)))
        throw system::FileError(toQString(path), "it belongs to a test set, so it is not written over");
    if (const QFileInfo folder(QFileInfo(toQString(path)).path()); !folder.isDir() || !folder.isWritable())
        throw system::FileError(toQString(path), "its folder does not exist, or cannot be written");
}

} // namespace mendbench::cli
