#pragma once

#include "cli/arguments.h"
#include "compare/comparison.h"
#include "logs/live_input.h"
#include "logs/scan.h"
#include "providers/local_server.h"
#include "runner/runner.h"
#include "store/workspace.h"
#include "system/files.h"

namespace mendbench::cli {

/// What the arguments, and the workspace that they may name, ask for, with every file read.
class Job {
public:
    /// Throws on a wrong call or a file that cannot be read.
    explicit Job(const Arguments& arguments);

    /// The outputs that come before the log: the one that was named, or a workspace's own.
    std::vector<logs::Record> outputs;
    /// There is one output and no log, so results need no id.
    bool single = false;
    logs::Log log;
    /// With the first --schema and, unless the command is compare, the --prompt.
    repair::CompiledRecipe recipe;
    /// Every --schema, by its file's name.
    std::vector<store::NamedText> schemas;

    const store::Workspace& workspace() const { return m_workspace; }
    /// Whether the log is standard input, whose lines are answered as they come.
    bool isLive() const { return m_liveInput != nullptr; }
    logs::ChunkReader chunks() const;
    /// The log's name, for a heading.
    std::string title() const;
    /// The records that --sample, --seed and --failures choose, among those that `isWanted`. Throws if there are none.
    std::vector<repair::Case> sampledCases(const std::function<bool(const repair::Case&)>& isWanted = {}) const;
    /// A built-in prompt, one of the workspace's, or a file. An empty name gives the default.
    repair::Prompt prompt(const std::string& name) const;
    /// Null if the arguments name no model. A local one is started, and lives as long as this job.
    std::shared_ptr<repair::Model> model(const std::string& name);
    /// The one --model. Throws if there is none.
    std::shared_ptr<repair::Model> requiredModel(std::string_view command);
    /// The recipe with its model, as a variant. With no model it only mends locally.
    compare::Variant variant(const repair::Model* model) const;
    /// The budget, cache and history that the arguments ask for. `history` must outlive their use.
    runner::Settings runnerSettings(runner::Archive& history) const;

private:
    void readRecipe();
    schema::Sources readSchemas(repair::Recipe& wanted);
    void readInput();
    void readWorkspaceOutputs();
    void followWorkspaceSchema();
    void requireTrusted(const QStringList& withheld) const;
    void guardInputs() const;

    const Arguments& m_arguments;
    store::Workspace m_workspace;
    std::unique_ptr<logs::LiveInput> m_liveInput;
    system::WriteGuard m_guard;
    std::unique_ptr<providers::LocalServer> m_server;
};

/// A model on a server. Throws if its settings are wrong, or the variable that should hold its key is not set.
std::shared_ptr<repair::Model> serverModel(const providers::Endpoint& endpoint);
/// Throws if a file cannot be written, so that this shows before anything is spent. An empty path passes.
void requireWritable(const std::string& path);

} // namespace mendbench::cli
