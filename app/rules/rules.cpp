#include "rules/rules.h"

#include "rules/mistakes.h"
#include "rules/sandbox.h"

#include <atomic>
#include <charconv>
#include <ranges>

namespace mendbench::rules {
namespace {

using namespace json;

constexpr std::string_view blame = "rule ";

/// Adds each value at a place, with its path.
void findTargets(const Value& value, std::span<const std::string> steps, const std::string& path,
                 std::vector<const Value*>& values, std::vector<std::string>& paths)
{
    if (steps.empty()) {
        values.push_back(&value);
        paths.push_back(concat("[", path, "]"));
        return;
    }
    const auto enter = [&](const Value& inner, std::string_view name) {
        if (steps[0] == "*" || steps[0] == name)
            findTargets(inner, steps.subspan(1), concat(path, path.empty() ? "" : ",", quote(name)), values, paths);
    };
    for (const auto [key, member] : value.members())
        enter(member, key.text());
    size_t index = 0;
    for (const Value& item : value.items())
        enter(item, std::to_string(index++));
}

std::string mistakeIn(const Rule& rule, const schema::Schema& schema)
{
    const std::string mistake = mistakeInExpression(rule.expression);
    return mistake.empty() ? mistakeInPlace(rule.place, schema) : mistake;
}

class ScriptRules final : public schema::RuleSet {
public:
    ScriptRules(const std::vector<Rule>& rules, const schema::Schema& schema)
        : m_rules(rules.size())
    {
        for (size_t i = 0; i < rules.size(); ++i) {
            m_rules[i].source = rules[i];
            m_rules[i].steps = stepsOf(rules[i].place);
            if (isBlank(rules[i].expression))
                continue;
            m_rules[i].mistake = mistakeIn(rules[i], schema);
            m_active.push_back(i);
        }
    }

    Findings check(const Document& document) const override
    {
        const Work work = workFor(document);
        return findingsOf(work, runInSandbox(work.trials, document));
    }

    std::shared_ptr<const RuleSet> preparedFor(std::vector<std::string>&& outputs) const override
    try {
        if (m_batchFailed)
            return nullptr;
        auto prepared = std::make_shared<Prepared>(*this);
        TrialBatch batch;
        Document document;
        size_t count = 0;
        prepared->outputs = std::move(outputs);
        prepared->firstResults.reserve(prepared->outputs.size());
        for (const std::string& output : prepared->outputs) {
            if (document.parse(output) && prepared->firstResults.emplace(output, count).second) {
                const Work work = workFor(document);
                batch.add(work.trials, document);
                count += work.trials.size();
            }
        }
        prepared->results = batch.run();
        if (prepared->results.empty() || !prepared->results[0].fatal)
            return prepared;
        m_batchFailed = true;
        return nullptr;
    } catch (const schema::EvaluationError&) {
        return nullptr; // check() reports it
    }

private:
    /// A trial for each rule that is not blank, with the rule's number and the values that it is tried on.
    struct Work {
        std::vector<Trial> trials;
        std::vector<std::pair<size_t, std::vector<const Value*>>> targets;
    };

    struct Prepared final : RuleSet {
        explicit Prepared(const ScriptRules& source)
            : rules(source)
        {
        }

        Findings check(const Document& document) const override
        {
            const auto first = firstResults.find(document.text());
            if (first == firstResults.end())
                return rules.check(document);
            const auto own = std::span(results).subspan(first->second, rules.m_active.size());
            const auto holds = [](const TrialResult& result) {
                return result.fault.empty() && !result.holds.contains('0');
            };
            if (!std::ranges::all_of(own, holds))
                return rules.findingsOf(rules.workFor(document), own);
            Findings findings{.valuesMet = std::vector<size_t>(rules.m_rules.size())};
            for (const auto [number, result] : std::views::zip(rules.m_active, own))
                findings.valuesMet[number] = result.holds.size();
            return findings;
        }

        const ScriptRules& rules;
        std::vector<std::string> outputs;
        std::unordered_map<std::string_view, size_t> firstResults;
        std::vector<TrialResult> results;
    };

    Work workFor(const Document& document) const
    {
        constexpr int mostDeaths = 3;
        Work work;
        work.trials.reserve(m_active.size());
        work.targets.reserve(m_active.size());
        for (const size_t i : m_active) {
            const Compiled& rule = m_rules[i];
            if (!rule.mistake.empty() || rule.deaths >= mostDeaths)
                throw fault(i, rule.mistake.empty() ? "it keeps passing its limit of time or memory" : rule.mistake);
            findTargets(document.root(), rule.steps, {}, work.targets.emplace_back(i, 0).second,
                        work.trials.emplace_back(Trial{rule.source.expression}).paths);
        }
        return work;
    }

    Findings findingsOf(const Work& work, std::span<const TrialResult> results) const
    {
        Findings findings{.valuesMet = std::vector<size_t>(m_rules.size())};
        for (size_t trial = 0; trial < results.size(); ++trial) {
            const auto& [number, values] = work.targets[trial];
            const Rule& rule = m_rules[number].source;
            m_rules[number].deaths = results[trial].fatal ? m_rules[number].deaths + 1 : 0;
            if (!results[trial].fault.empty() || results[trial].holds.size() != values.size())
                throw fault(number, results[trial].fault);
            findings.valuesMet[number] = values.size();
            for (size_t i = 0; i < values.size(); ++i) {
                if (results[trial].holds[i] != '1')
                    findings.failures.push_back({values[i],
                                                 isBlank(rule.message) ? "expected " + rule.expression : rule.message,
                                                 rule.expression});
            }
        }
        return findings;
    }

    struct Compiled {
        Rule source;
        std::vector<std::string> steps;
        std::string mistake;
        /// A rule that keeps passing a limit is not run again, so that a long log still ends.
        mutable std::atomic<int> deaths = 0;
    };

    static schema::EvaluationError fault(size_t rule, std::string_view reason)
    {
        return schema::EvaluationError(concat(blame, std::to_string(rule + 1), " is at fault: ", reason));
    }

    std::vector<Compiled> m_rules;
    /// The numbers of those that are not blank.
    std::vector<size_t> m_active;
    mutable std::atomic<bool> m_batchFailed = false;
};

class HeldRules final : public schema::RuleSet {
public:
    Findings check(const Document& /*document*/) const override
    {
        throw schema::EvaluationError("the workspace's rules do not run until you trust it");
    }
};

} // namespace

std::vector<Rule> parseRules(std::string_view text)
{
    const Document document(text);
    if (!document.ok())
        throw std::runtime_error(concat("the rules are not JSON: ", schema::judge(text, {}).headline()));
    const Value* list = document.root().find("rules") ? document.root().find("rules") : &document.root();
    if (!list->isArray())
        throw std::runtime_error(R"(the rules must be a list of {"place", "expression", "message"})");
    std::vector<Rule> rules;
    for (const Value& entry : list->items()) {
        const std::string name = concat(blame, std::to_string(rules.size() + 1));
        Rule& rule = rules.emplace_back();
        for (const auto [key, value] : entry.members()) {
            std::string* field = key.text() == "place"        ? &rule.place
                                 : key.text() == "expression" ? &rule.expression
                                 : key.text() == "message"    ? &rule.message
                                                              : nullptr;
            if (!field)
                throw std::runtime_error(
                    concat(name, " has ", preview(key), R"(; expected only "place", "expression" and "message")"));
            if (!value.isString())
                throw std::runtime_error(concat(name, ": ", preview(key), " must be text; found ", preview(value)));
            *field = value.text();
        }
        if (isBlank(rule.expression))
            throw std::runtime_error(name + R"( has no "expression")");
        if (const std::string error = faultIn({.expression = rule.expression}, *schema::Contract::anySchema());
            !error.empty())
            throw std::runtime_error(concat(name, ": ", error));
    }
    return rules;
}

std::string faultIn(const Rule& rule, const schema::Schema& schema)
{
    if (isBlank(rule.expression))
        return {};
    const std::string fault = runInSandbox({{rule.expression}}, Document("0"))[0].fault;
    return fault.empty() ? mistakeIn(rule, schema) : fault;
}

repair::Environment environment(schema::Sources sources, bool held)
{
    const auto compileRules = [held](const std::vector<Rule>& rules,
                                     const schema::Schema& schema) -> std::shared_ptr<const schema::RuleSet> {
        if (held)
            return std::make_shared<const HeldRules>();
        return std::make_shared<const ScriptRules>(rules, schema);
    };
    return {std::move(sources), compileRules};
}

repair::CompiledRecipe compile(repair::Recipe recipe, schema::Sources sources, bool held)
{
    return repair::CompiledRecipe(std::move(recipe), environment(std::move(sources), held));
}

std::optional<size_t> blamedRule(std::string_view error)
{
    size_t number = 0;
    if (error.starts_with(blame))
        std::from_chars(error.data() + blame.size(), error.data() + error.size(), number);
    return number > 0 ? std::optional(number - 1) : std::nullopt;
}

} // namespace mendbench::rules
