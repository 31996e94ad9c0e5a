#include "compare/comparison.h"

#include "logs/tally.h"

namespace mendbench::compare {

std::optional<double> Variant::cost(repair::Tokens input, repair::Tokens output) const
{
    if (isBaseline())
        return 0;
    if (!input || !output || !inputPrice || !outputPrice)
        return std::nullopt;
    return (static_cast<double>(*input) * *inputPrice + static_cast<double>(*output) * *outputPrice) / 1e6;
}

Variant baseline()
{
    return {"local mending only"};
}

Cell::Cell(const repair::Run& run)
    : turns(run.turns())
    , failure(run.failedCall() ? run.failedCall()->reply.error : "")
    , layer(run.steps()[0].judgement.verdict)
{
    for (repair::Turn& turn : turns)
        turn.reply.request = turn.reply.curl = turn.reply.response = {};
    for (int ceiling = 0; ceiling <= run.setup().ceiling; ++ceiling) {
        if (ceiling > 0 && standings.back().outcome != repair::Outcome::Failed) {
            standings.push_back(standings.back());
            continue;
        }
        const repair::Result result = run.result(ceiling);
        standings.push_back({result.outcome, run.steps()[result.step].judgement.verdict, result.calls,
                             result.inputTokens, result.outputTokens, result.seconds});
    }
    logs::Tally tally;
    std::vector<logs::Tally::GroupId> ids;
    tally.add(run.steps()[0].judgement, ids);
    for (const logs::Group& group : tally.groups())
        groups.push_back(json::concat(verdictName(group.layer), ": ", group.title()));
}

Comparison::Comparison(Plan plan)
    : m_cells(plan.cases.size() * plan.variants.size() * plan.repeats)
{
    Shared shared{std::move(plan)};
    const auto compile = [&](const std::string& text, const schema::Options& options) {
        if (!shared.schemas.contains(text))
            shared.schemas[text] = std::make_shared<const schema::Schema>(text, options);
    };
    schema::Options options = shared.plan.schemaOptions;
    compile(shared.plan.schemaText, options);
    for (const Variant& variant : shared.plan.variants)
        compile(variant.schemaText, options);
    options.folder.clear();
    for (const logs::Record& record : shared.plan.cases)
        compile(record.schema, options);
    shared.rules = rules::ScriptRules::make(shared.plan.rules);
    m_shared = std::make_shared<const Shared>(std::move(shared));
}

size_t Comparison::cellNumber(size_t caseNumber, size_t variant, size_t repeat) const
{
    return (caseNumber * plan().repeats + repeat) * plan().variants.size() + variant;
}

size_t Comparison::doneCount() const
{
    return m_cells.size() - std::ranges::count(m_cells, nullptr);
}

repair::Run Comparison::finishedRun(size_t cell) const
{
    return m_cells[cell] ? runWith(cell, m_cells[cell]->turns, m_cells[cell]->failure) : freshRun(cell);
}

repair::Run Comparison::runWith(size_t cell, const std::vector<repair::Turn>& turns, const std::string& failure) const
{
    const logs::Record& record = plan().cases[caseOf(cell)];
    const Variant& variant = plan().variants[variantOf(cell)];
    const std::string& schemaText = !variant.schemaText.empty() ? variant.schemaText
                                    : !record.schema.empty()    ? record.schema
                                                                : plan().schemaText;
    const repair::Setup setup{
        {m_shared->schemas.at(schemaText), m_shared->rules}, variant.prompt.text, plan().ceiling, variant.mendLocally};
    repair::Run run = logs::startRun(record, setup, turns);
    if (!failure.empty())
        run.accept({}, repair::Reply::failure(failure));
    return run;
}

} // namespace mendbench::compare
