// The whole engine in one page, with no Qt: a case, a recipe, a model and the runner.
#include "runner/runner.h"

#include <iostream>

using namespace mendbench;

namespace {

/// Answers with the number that it is asked about, if the prompt holds the input.
class CountingModel final : public repair::Model {
public:
    std::string name() const override { return "counting"; }
    repair::Reply complete(const repair::Request& request, const repair::Listener& /*listener*/,
                           const std::stop_token& /*stop*/) override
    {
        return {request.transcript().find("a dozen eggs") == std::string::npos ? "{}" : R"({"eggs": 12})"};
    }
};

} // namespace

int main()
{
    const repair::CompiledRecipe recipe({.schema = R"({"properties": {"eggs": {"type": "integer"}}})",
                                         .prompt = {"mine", "{{input}}\n{{output}}\n{{error}}"}});
    const repair::Case subject{.input = "Order a dozen eggs.", .output = R"({"eggs": "a dozen"})"};
    CountingModel model;
    runner::Task task{repair::Run(subject, recipe), &model};
    runner::Runner({}).advance(task, {});

    const repair::Result result = task.run.result();
    for (const repair::Change& change : result.changes)
        std::cout << outcomeName(result.outcome) << ": " << describe(change) << '\n';
    return result.outcome == repair::Outcome::Review && result.calls == 1 && result.changes.at(0).after == "12" ? 0 : 1;
}
