#include "cli/job.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "providers/http_model.h"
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

} // namespace

Job::Job(const Arguments& arguments)
    : m_arguments(arguments)
{
    if (arguments.command != runCompare &&
        (arguments.schemas.size() > 1 || arguments.prompts.size() > 1 || arguments.models.size() > 1))
        throw std::invalid_argument("only compare takes more than one --schema, --prompt or --model");
    if (!arguments.workspace.empty())
        m_workspace = store::WorkspaceFile(toQString(arguments.workspace)).load();
    ceiling = arguments.ceiling.value_or(m_workspace.ceiling);
    mendLocally = m_workspace.mendLocally && !arguments.noLocal;
    rules = m_workspace.rules;
    if (!arguments.rules.empty()) {
        const std::string text = system::readTextFile(toQString(arguments.rules));
        try {
            rules = rules::parseRules(text);
        } catch (const std::runtime_error& error) {
            throw system::FileError(toQString(arguments.rules), error.what());
        }
    }
    standard.contract.rules = rules::ScriptRules::make(rules);
    readSchemas();
    readInput();
}

void Job::readSchemas()
{
    standard.options.formats = m_workspace.formats && !m_arguments.noFormats;
    for (const std::string& reference : m_arguments.references) {
        const size_t equals = reference.rfind('=');
        if (equals == std::string::npos || !QFileInfo::exists(toQString(reference.substr(equals + 1))))
            throw std::invalid_argument(concat("--ref ", reference, ": expected URI=DIR, with a folder that exists"));
        standard.options.references.emplace_back(reference.substr(0, equals), reference.substr(equals + 1));
    }
    schemaOptions = standard.options;
    for (const std::string& path : m_arguments.schemas) {
        schemas.push_back({path, system::readTextFile(toQString(path))});
        if (json::isBlank(schemas.back().text))
            throw system::FileError(toQString(path), "the schema file is empty");
    }
    if (!schemas.empty()) {
        schemaOptions.folder = QFileInfo(toQString(schemas[0].name)).absolutePath().toStdString();
    } else if (!m_arguments.workspace.empty() && !json::isBlank(m_workspace.schema)) {
        schemas.push_back({m_arguments.workspace, m_workspace.schema});
        schemaOptions.folder = m_workspace.schemaOptions().folder;
    }
    standard.preferOwnSchema = schemas.empty();
    for (const store::NamedText& source : schemas) {
        const auto schema = std::make_shared<const schema::Schema>(source.text, schemaOptions);
        if (!schema->ok())
            throw std::invalid_argument(concat(source.name, ": ", schema->error()));
        if (!schema->wrapper().empty())
            printMessage(
                concat(source.name, ": took the schema at ", schema->rootPointer(), " of ", schema->wrapper()));
        json::PositionFinder positions(source.text);
        for (const schema::Diagnostic& warning : schema->diagnostics())
            printMessage(concat("warning: ", source.name, ": line ",
                                std::to_string(positions.at(warning.span.start).line), ": ", warning.message));
        if (&source == schemas.data())
            standard.contract.schema = schema;
    }
}

void Job::readInput()
{
    if (!m_arguments.input.empty() && !m_arguments.logs.empty())
        throw std::invalid_argument("give either one output or --log, not both");
    if (!m_arguments.input.empty()) {
        single = logs::Record{.id = m_arguments.input, .output = system::readTextFile(toQString(m_arguments.input))};
        if (logs::hasLogSuffix(toQString(m_arguments.input)))
            printMessage(concat("note: ", m_arguments.input, " is read as one output; use --log to read it as a log"));
        return;
    }
    QStringList paths;
    for (const std::string& path : m_arguments.logs)
        paths << toQString(path);
    const bool own = !paths.isEmpty();
    if (!own && m_workspace.logs.isEmpty()) {
        if (m_workspace.output.empty())
            throw std::invalid_argument("there is nothing to read; give a file, - for standard input, or --log FILE");
        single = logs::Record{.id = m_arguments.workspace, .output = m_workspace.output};
        return;
    }
    const logs::Mapping mapping = readMapping(m_arguments.fields, own ? logs::Mapping() : m_workspace.logFields);
    log = logs::openLog(own ? paths : m_workspace.logs, mapping);
    for (const auto& file : log) {
        const auto field = file->mapping().find("output");
        if (field != file->mapping().end() && !mapping.contains("output") &&
            json::lowerAscii(field->second) != "output")
            printMessage(concat(file->path().toStdString(), ": took the field ", json::quote(field->second),
                                " as the output; --field output=NAME names another"));
    }
}

repair::Prompt Job::prompt(const std::string& name) const
{
    const repair::Prompt* known = name.empty() ? &m_workspace.currentPrompt() : m_workspace.findPrompt(name);
    if (!known && !QFileInfo::exists(toQString(name)))
        throw std::invalid_argument(concat(
            "--prompt ", name, ": this is neither a file nor one of concise, focused, classic, blind and history"));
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
    if (const std::string fault = checkEndpoint(endpoint); !fault.empty())
        throw std::invalid_argument(fault);
    if (endpoint.localModel.empty()) {
        if (name.empty())
            throw std::invalid_argument("--base-url needs --model, the model's name on that server");
        const std::string key = keyFromEnvironment(endpoint);
        // The value is not repeated, in case it is the key itself.
        if (key.empty() && !endpoint.keyVariable.empty())
            throw std::invalid_argument(
                "the variable that --api-key-env names is not set; give the variable's name, not the key");
        return std::make_shared<providers::HttpModel>(endpoint, key);
    }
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

} // namespace mendbench::cli
