#include "repair/compiled_recipe.h"

namespace mendbench::repair {
namespace {

/// Rules are never skipped.
class UnrunnableRules final : public schema::RuleSet {
public:
    Findings check(const json::Document& /*document*/) const override
    {
        throw schema::EvaluationError("the recipe has rules, and this program has nothing to run them with");
    }
};

std::shared_ptr<const schema::RuleSet> compileRules(const std::vector<Rule>& rules, const schema::Schema& schema,
                                                    const Environment& environment)
{
    if (std::ranges::all_of(rules, json::isBlank, &Rule::expression))
        return nullptr;
    return environment.compileRules ? environment.compileRules(rules, schema)
                                    : std::make_shared<const UnrunnableRules>();
}

} // namespace

CompiledRecipe::CompiledRecipe()
    : m_shared(std::make_shared<const Shared>())
{
}

CompiledRecipe::CompiledRecipe(Recipe recipe, Environment environment)
{
    compile({std::move(recipe), std::move(environment)}, nullptr);
}

CompiledRecipe CompiledRecipe::changedTo(Recipe recipe) const
{
    CompiledRecipe changed = *this;
    changed.compile({std::move(recipe), m_shared->environment, m_shared->contract, m_shared->ownSchemas},
                    &m_shared->recipe);
    return changed;
}

void CompiledRecipe::compile(Shared shared, const Recipe* earlier)
{
    const Recipe& recipe = shared.recipe;
    const bool sameOptions =
        earlier && recipe.formats == earlier->formats && recipe.schemaFiles == earlier->schemaFiles;
    if (!sameOptions)
        shared.ownSchemas = std::make_shared<OwnSchemas>();
    if (!sameOptions || recipe.schema != earlier->schema || recipe.schemaPart != earlier->schemaPart)
        shared.contract.schema = std::make_shared<const schema::Schema>(
            recipe.schema,
            schema::Options{recipe.formats, shared.environment.sources, recipe.schemaFiles, recipe.schemaPart});
    // Where cases bring their own schemas, a rule may be for only some of them.
    shared.contract.rules = compileRules(
        recipe.rules, recipe.ownSchemas ? *schema::Contract::anySchema() : *shared.contract.schema, shared.environment);
    m_shared = std::make_shared<const Shared>(std::move(shared));
}

schema::Contract CompiledRecipe::contractFor(const Case& subject) const
{
    constexpr size_t mostKept = 1024;
    if (!usesOwnSchema(subject))
        return contract();
    OwnSchemas& known = *m_shared->ownSchemas;
    std::unique_lock lock(known.mutex);
    if (const auto found = known.byText.find(subject.schema); found != known.byText.end())
        return {found->second, contract().rules};
    lock.unlock();
    // A log may be someone else's, so its schemas get no folder to look in.
    const Recipe& recipe = m_shared->recipe;
    const schema::Sources mapped{.references = m_shared->environment.sources.references};
    const auto compiled = std::make_shared<const schema::Schema>(
        subject.schema, schema::Options{recipe.formats, mapped, recipe.schemaFiles});
    lock.lock();
    if (known.byText.size() >= mostKept)
        known.byText.clear();
    known.byText.emplace(subject.schema, compiled);
    return {compiled, contract().rules};
}

Recipe CompiledRecipe::portable(std::span<const Case> cases) const
{
    Recipe recipe = m_shared->recipe;
    recipe.schemaFiles.merge(contract().schema->referredFiles());
    for (const Case& subject : cases) {
        if (usesOwnSchema(subject) && !m_shared->environment.sources.references.empty())
            recipe.schemaFiles.merge(contractFor(subject).schema->referredFiles());
    }
    return recipe;
}

} // namespace mendbench::repair
