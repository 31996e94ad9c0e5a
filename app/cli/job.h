#pragma once

#include "cli/arguments.h"
#include "logs/scan.h"
#include "providers/local_server.h"
#include "store/workspace.h"

namespace mendbench::cli {

/// What the arguments, and the workspace that they may name, ask for, with every file read.
class Job {
public:
    /// Throws on a wrong call or a file that cannot be read.
    explicit Job(const Arguments& arguments);

    /// The one output, if the input is not a log.
    std::optional<logs::Record> single;
    logs::Log log;
    logs::Standard standard;
    schema::Options schemaOptions;
    /// Every --schema, by its file's name; the first is in `standard`.
    std::vector<store::NamedText> schemas;
    std::vector<rules::Rule> rules;
    int ceiling = repair::defaultCeiling;
    bool mendLocally = true;

    /// A built-in prompt, one of the workspace's, or a file. An empty name gives the default.
    repair::Prompt prompt(const std::string& name) const;
    /// Null if the arguments name no model. A local one is started, and lives as long as this job.
    std::shared_ptr<repair::Model> model(const std::string& name);

private:
    void readSchemas();
    void readInput();

    const Arguments& m_arguments;
    store::Workspace m_workspace;
    std::unique_ptr<providers::LocalServer> m_server;
};

} // namespace mendbench::cli
