#include "cli/arguments.h"

#include "cli/commands.h"
#include "repair/recipe.h"

#include <CLI/CLI.hpp>

namespace mendbench::cli {
namespace {

providers::Api apiNamed(const std::string& name)
{
    return name == "anthropic" ? providers::Api::Anthropic : providers::Api::OpenAi;
}

/// An option that takes one value each time that it is given.
CLI::Option* addRepeatable(CLI::App& command, const char* name, std::vector<std::string>& values, const char* type,
                           const char* help)
{
    return command.add_option(name, values, help)->allow_extra_args(false)->type_name(type);
}

void addLogOptions(CLI::App& command, Arguments& arguments)
{
    command.add_option("--log", arguments.logs, "Logs in any known format, folders, or - for standard input")
        ->type_name("FILE");
    addRepeatable(command, "--field", arguments.fields, "ROLE=PATH",
                  "Where a log keeps its records, or their output, input, system, expected, id, model, time, schema, "
                  "tool, attempt, stop, error, input_tokens or output_tokens");
}

void addRecipeOptions(CLI::App& command, Arguments& arguments)
{
    command
        .add_option("--workspace", arguments.workspace,
                    "Take the recipe, logs, outputs and review decisions from a workspace")
        ->type_name("FILE");
    addRepeatable(command, "--schema", arguments.schemas, "FILE",
                  "JSON, YAML or models.py:Ticket, for every record; without it, a record's own applies");
    command.add_option("--schema-part", arguments.schemaPart, "Which schema applies, if the file holds several")
        ->type_name("NAME");
    command.add_flag("--trust", arguments.trust,
                     "Let a workspace or schema run Python, or reach outside its folder or Git checkout");
    addRepeatable(command, "--ref", arguments.references, "URI=DIR",
                  "Resolve references under that prefix from a folder");
    command.add_option("--rules", arguments.rules, "Business rules: a JSON list of {place, expression, message}")
        ->type_name("FILE");
    command.add_option("--fixes", arguments.fixes, "Taught fixes: a JSON list of {place, from, to}")->type_name("FILE");
    addRepeatable(command, "--ignore", arguments.ignored, "PLACE",
                  "Leave a field, such as /summary, out of the comparison with expected answers");
    command.add_flag("--no-formats", arguments.noFormats, "Treat \"format\" as a note");
    command.add_flag("--json", arguments.json, "Print one JSON object a line");
    command.add_flag("--summary", arguments.summary, "Print totals only");
}

void addRateGate(CLI::App& command, const char* name, std::optional<double>& minimum, const char* help)
{
    const auto read = [&minimum, name](const std::string& text) {
        const bool percentage = text.ends_with('%');
        double rate = -1;
        CLI::detail::lexical_cast(text.substr(0, text.size() - (percentage ? 1 : 0)), rate);
        minimum = percentage ? rate / 100 : rate;
        if (!(*minimum >= 0 && *minimum <= 1))
            throw CLI::ValidationError(name, "give a rate from 0 to 1, such as 0.95, or a percentage, such as 95%");
    };
    command.add_option_function<std::string>(name, read, help)->type_name("RATE");
}

void addRightGate(CLI::App& command, Arguments& arguments)
{
    addRateGate(command, "--min-right", arguments.minimumRight,
                "Exit with 0 if at least this share matches its expected answer, and with 1 if not");
}

void addOneOutput(CLI::App& command, Arguments& arguments)
{
    command.add_option("output", arguments.outputFile, "A file that holds one output, or - for standard input")
        ->type_name("FILE");
    command
        .add_option("--input", arguments.inputFile, "What the model was asked: text, or a JSON list of chat messages")
        ->type_name("FILE");
    command.add_option("--expected", arguments.expectedFile, "The right answer")->type_name("FILE");
}

void addCheckOptions(CLI::App& command, Arguments& arguments)
{
    addRateGate(command, "--min-valid", arguments.minimumRate,
                "Exit with 0 if at least this share is valid, and with 1 if not");
    command.add_flag("--with-input", arguments.withInput, "Add each record's input to its line")->needs("--json");
    command
        .add_flag("--explain", arguments.explain,
                  "Add when the valid share changed, the fields that go with failing, and retry rates")
        ->needs("--summary");
    addRepeatable(command, "--by", arguments.breakdown, "FIELD",
                  "The same, broken down by this field; give two to cross them")
        ->needs("--summary")
        ->expected(1, 2);
}

void addSpendingOptions(CLI::App& command, Arguments& arguments)
{
    const auto spending = [](CLI::Option* option) { return option->group("Budget and cache"); };
    spending(command.add_option("--input-price", arguments.endpoint.inputPrice, "For a million tokens"))
        ->check(CLI::NonNegativeNumber);
    spending(command.add_option("--cached-input-price", arguments.endpoint.cachedInputPrice,
                                "For a million tokens that the server had cached"))
        ->check(CLI::NonNegativeNumber);
    spending(command.add_option("--output-price", arguments.endpoint.outputPrice, "For a million tokens"))
        ->check(CLI::NonNegativeNumber);
    spending(command.add_option("--currency", arguments.endpoint.currency, "Of the prices (default USD)"));
    spending(command.add_option("--budget-calls", arguments.budget.calls, "Make no more calls than this"));
    spending(command.add_option("--budget-tokens", arguments.budget.tokens,
                                "Spend no more tokens than this; needs --max-tokens"));
    spending(command.add_option("--budget-cost", arguments.budget.money,
                                "Spend no more money than this; needs --max-tokens and prices"));
    spending(command.add_option("--cache-label", arguments.cacheLabel,
                                "Reuse only replies cached under this label; a new one asks afresh"));
}

void addModelOptions(CLI::App& command, Arguments& arguments)
{
    using namespace providers;
    Endpoint& endpoint = arguments.endpoint;
    command.add_flag("--no-history", arguments.noHistory, "Keep no runs or replies in the history");
    command.add_option("--parallel", arguments.parallel, "Calls at a time (default 4)")->check(CLI::Range(1, 256));

    const auto model = [](CLI::Option* option) { return option->group("Model"); };
    const auto setApi = [&](const std::string& name) { endpoint.api = apiNamed(name); };
    const auto setMode = [&](const std::string& name) {
        endpoint.jsonMode = name == "json"     ? JsonMode::Json
                            : name == "schema" ? JsonMode::Schema
                            : name == "off"    ? JsonMode::Off
                                               : JsonMode::Auto;
    };
    auto* address = model(command.add_option("--base-url", endpoint.baseUrl,
                                             "The server's address, such as http://127.0.0.1:8080/v1"))
                        ->type_name("URL");
    model(addRepeatable(command, "--model", arguments.models, "NAME", "The model's name on the server"));
    model(command.add_option("--local-model", endpoint.localModel,
                             "Serve this GGUF file or Hugging Face name with llama-server"))
        ->type_name("FILE|NAME")
        ->excludes(address);
    model(command.add_option_function<std::string>("--api", setApi, "The server's protocol (default openai)"))
        ->check(CLI::IsMember({"openai", "anthropic"}));
    model(command.add_option("--api-key-env", endpoint.keyVariable, "The environment variable that holds the key"))
        ->type_name("NAME");
    model(command.add_option("--temperature", endpoint.temperature, "Left out by default"))
        ->check(CLI::Range(0.0, 2.0));
    model(command.add_option("--max-tokens", endpoint.maxTokens, "The token cap of each reply"))
        ->check(CLI::Range(1, 10'000'000));
    model(command.add_option("--context", endpoint.context, "In tokens, for --local-model (default 8192) and Ollama"))
        ->check(CLI::Range(256, 10'000'000));
    model(command.add_option("--timeout", endpoint.timeoutSeconds, "Seconds for one call (default 300)"))
        ->check(CLI::Range(1, 86400));
    model(command.add_option_function<std::string>("--json-mode", setMode,
                                                   "Constrain replies: where the prompt relies on it (auto, the "
                                                   "default), always (schema), to any JSON, or never"))
        ->check(CLI::IsMember({"auto", "off", "json", "schema"}));
    model(command.add_option("--extra", endpoint.extraFields, "Fields to add to each request"))->type_name("JSON");
    addSpendingOptions(command, arguments);
}

void addLoopOptions(CLI::App& command, Arguments& arguments)
{
    addModelOptions(command, arguments);
    command.add_option("--ceiling", arguments.ceiling, "The most repair calls for one output (default 2)")
        ->check(CLI::Range(0, repair::maxCeiling));
    addRepeatable(command, "--prompt", arguments.prompts, "NAME|FILE",
                  "questions (default), again, concise, focused, classic, blind, history, or a Mustache file");
    command.add_flag("--no-local", arguments.noLocal, "Do not mend locally");
    command
        .add_option("--later-model", arguments.laterModel,
                    "A stronger model on the same server, for calls after the first")
        ->type_name("NAME")
        ->needs("--base-url")
        ->group("Model");
}

void addSampleOptions(CLI::App& command, Arguments& arguments)
{
    const auto cases = [](CLI::Option* option) { return option->group("Cases"); };
    cases(command.add_option("--sample", arguments.sample, "Take this many records at random"))
        ->check(CLI::PositiveNumber);
    cases(command.add_option("--seed", arguments.seed, "For the sample (default 1)"));
    cases(command.add_flag("--failures", arguments.onlyFailures, "Take only the records that fail"));
}

void addEstimate(CLI::App& command, Arguments& arguments)
{
    command.add_flag("--estimate", arguments.estimateOnly, "Print the most that it could take, and call nothing");
}

void addJunit(CLI::App& command, Arguments& arguments)
{
    command.add_option("--junit", arguments.junit, "Write each case's result as JUnit XML")->type_name("FILE");
}

void addRepairOptions(CLI::App& command, Arguments& arguments)
{
    command
        .add_option_function<std::string>(
            "--accept", [&](const std::string& level) { arguments.acceptUsable = level == "usable"; },
            "Which outcomes exit with 0: faithful (valid and repaired; the default), or usable (review too)")
        ->check(CLI::IsMember({"faithful", "usable"}));
    command
        .add_option("--baseline", arguments.baseline,
                    "An earlier output of repair --json. Exit with 1 only if a case got worse")
        ->type_name("FILE");
}

void addTestOptions(CLI::App& command, Arguments& arguments)
{
    command.get_option("--workspace")->required();
    command.add_option("sets", arguments.testSets, "The sets to run; with none, all")->type_name("NAME");
    command.add_flag("--update-baseline", arguments.updateBaseline, "Keep these results as the baseline");
}

void addKeepOptions(CLI::App& command, Arguments& arguments)
{
    command.get_option("--workspace")->required();
    addRepeatable(command, "--in", arguments.testSets, "NAME", "The test set, which is made if it is new")->required();
}

void addReviewOptions(CLI::App& command, Arguments& arguments)
{
    const auto decide = [&](const char* name, std::vector<size_t>& items, const char* help) {
        command.add_option(name, items, help)->delimiter(',')->type_name("N,N")->needs("--workspace");
    };
    decide("--accept", arguments.accepted, "Make these items' outputs their cases' expected answers");
    decide("--reject", arguments.rejected, "Turn these items down");
    decide("--always", arguments.taught, "Accept these items, and keep them as taught fixes");
    command.add_option("--note", arguments.note, "A note for the items that are decided");
}

void addImproveOptions(CLI::App& command, Arguments& arguments)
{
    const auto improving = [](CLI::Option* option) { return option->group("Improving"); };
    providers::Endpoint& writer = arguments.writer;
    auto* name =
        improving(command.add_option("--writer", writer.model, "The model that proposes rewrites (default --model)"));
    auto* address =
        improving(command.add_option("--writer-url", writer.baseUrl, "Its server, if that is another"))->needs(name);
    const auto setApi = [&](const std::string& api) { writer.api = apiNamed(api); };
    improving(command.add_option_function<std::string>("--writer-api", setApi, "That server's protocol"))
        ->check(CLI::IsMember({"openai", "anthropic"}))
        ->needs(address);
    improving(command.add_option("--writer-key-env", writer.keyVariable, "The variable that holds its key"))
        ->needs(address);
    improving(command.add_option("--rewrites", arguments.rewrites, "How many to ask for (default 4)"))
        ->check(CLI::Range(0, 16));
    improving(command.add_flag("--no-examples", arguments.noExamples, "Do not try expected answers as examples"));
    improving(
        command.add_option("--write", arguments.promptFile, "Write the winner's template here, if it proves better"))
        ->type_name("FILE");
}

void addRerunOptions(CLI::App& command, Arguments& arguments)
{
    auto* system = command
                       .add_option("--system", arguments.systemFile,
                                   "The new system prompt; {{system}} stands for each case's own")
                       ->type_name("FILE");
    command.add_flag("--no-control", arguments.noControl, "Do not also send the unchanged request")->needs(system);
    command.add_flag("--constrain", arguments.constrain, "Hold replies to the schema");
}

void addPromptsOptions(CLI::App& command, Arguments& arguments)
{
    command.add_option("version", arguments.promptVersion, "Print this version's template")->type_name("N");
    command.add_option("--note", arguments.note, "Give that version a note instead")->needs("version");
}

void addExampleFiles(CLI::App& command, Arguments& arguments)
{
    command.add_option("outputs", arguments.examples, "Files that each hold one output")->type_name("FILE")->required();
}

void addCompareOptions(CLI::App& command, Arguments& arguments)
{
    const auto comparison = [](CLI::Option* option) { return option->group("Comparison"); };
    comparison(command.add_option("--repeats", arguments.repeats, "Runs of each case (default 1)"))
        ->check(CLI::Range(1, 100));
    comparison(addRepeatable(command, "--report", arguments.reports, "FILE",
                             "Write .html, .csv, .jsonl, .json (all of it, for the window) or .py (the best recipe, "
                             "and lines that use it)"));
    addRateGate(command, "--min-faithful", arguments.minimumRate,
                "Exit with 1 if any variant's faithful rate is lower");
}

} // namespace

std::optional<int> parseArguments(int argc, char** argv, Arguments& arguments)
{
    CLI::App program("Validates and repairs models' JSON outputs.", "mendbench-cli");
    program.set_version_flag("--version", "Mendbench " MENDBENCH_VERSION);
    program.require_subcommand(1);
    program.footer("Exit status: 0 if all is valid or repaired; 1 if any is invalid, review or failed; 2 on an error.\n"
                   "repair --accept usable lets review pass.");
    const auto add = [&](const char* name, const char* help, int (*command)(const Arguments&),
                         std::initializer_list<void (*)(CLI::App&, Arguments&)> options) {
        CLI::App& added =
            *program.add_subcommand(name, help)->callback([&arguments, command] { arguments.command = command; });
        // Declaring every command's options would take a sixth of the time to start.
        if (std::ranges::contains(std::span(argv, argc), std::string_view(name))) {
            for (const auto addOptions : options)
                addOptions(added, arguments);
        }
    };
    add("check", "Validate, layer by layer", runCheck,
        {addOneOutput, addLogOptions, addRecipeOptions, addCheckOptions, addRightGate});
    add("repair", "Run the repair loop; with no model, mend locally only", runRepair,
        {addOneOutput, addLogOptions, addRecipeOptions, addLoopOptions, addRepairOptions, addRightGate, addJunit});
    add("compare", "Compare prompts, models and ceilings. Add :no-local to a prompt to turn off its local mending",
        runCompare,
        {addLogOptions, addRecipeOptions, addLoopOptions, addSampleOptions, addEstimate, addCompareOptions,
         addRightGate});
    add("review", "List the changes that await review in the output of repair --json, and decide them", runReview,
        {addLogOptions, addRecipeOptions, addReviewOptions});
    add("keep", "Add cases to a workspace's test set", runKeep,
        {addOneOutput, addLogOptions, addRecipeOptions, addSampleOptions, addKeepOptions});
    add("test", "Run a workspace's test sets against their baselines", runTest,
        {addRecipeOptions, addLoopOptions, addTestOptions, addJunit});
    add("improve", "Have a model rewrite a repair prompt, and test the best rewrite on held-out cases", runImprove,
        {addLogOptions, addRecipeOptions, addLoopOptions, addSampleOptions, addEstimate, addImproveOptions});
    add("rerun", "Send a log's original requests again, with another system prompt or model", runRerun,
        {addLogOptions, addRecipeOptions, addModelOptions, addSampleOptions, addEstimate, addRerunOptions});
    add("prompts", "List each version of each prompt that was run, with its results", runPrompts, {addPromptsOptions});
    add("infer", "Print a schema that some good outputs meet", runInfer, {addExampleFiles});
    try {
        program.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? exitPassed : exitError;
    }
    return std::nullopt;
}

} // namespace mendbench::cli
