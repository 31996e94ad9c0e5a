#pragma once

#include "providers/endpoint.h"
#include "runner/sample.h"

namespace mendbench::cli {

/// The command line as it was given.
struct Arguments {
    int (*command)(const Arguments&) = nullptr;

    /// The file of one output, and those of its input and expected answer.
    std::string outputFile;
    std::string inputFile;
    std::string expectedFile;
    std::vector<std::string> logs;
    std::vector<std::string> fields;
    std::string workspace;
    std::vector<std::string> schemas;
    std::string schemaPart;
    bool trust = false;
    std::vector<std::string> examples;
    std::vector<std::string> references;
    std::string rules;
    bool noFormats = false;
    std::string fixes;
    std::vector<std::string> ignored;

    bool json = false;
    bool summary = false;
    std::string laterModel;
    bool withInput = false;
    bool explain = false;
    std::vector<std::string> breakdown;
    std::optional<double> minimumRate;
    std::optional<double> minimumRight;

    std::optional<int> ceiling;
    std::vector<std::string> prompts;
    bool noLocal = false;
    /// `review` passes too.
    bool acceptUsable = false;
    bool noHistory = false;
    int parallel = 4;
    /// `model` is taken from `models`.
    providers::Endpoint endpoint;
    std::vector<std::string> models;

    int repeats = 1;
    std::optional<size_t> sample;
    unsigned seed = runner::defaultSeed;
    bool onlyFailures = false;
    runner::Budget budget;
    std::string cacheLabel;
    bool estimateOnly = false;
    std::vector<std::string> reports;

    std::string baseline;
    std::string junit;
    std::vector<std::string> testSets;
    bool updateBaseline = false;

    /// The numbers of review items.
    std::vector<size_t> accepted;
    std::vector<size_t> rejected;
    std::vector<size_t> taught;
    std::string note;

    /// The model that proposes rewrites. Its server is `endpoint`'s unless it has an address.
    providers::Endpoint writer;
    int rewrites = 4;
    bool noExamples = false;
    std::string promptFile;
    std::optional<size_t> promptVersion;

    std::string systemFile;
    bool constrain = false;
    bool noControl = false;
};

/// Gives an exit status if there is nothing left to do, as after --help or a wrong call.
std::optional<int> parseArguments(int argc, char** argv, Arguments& arguments);

} // namespace mendbench::cli
