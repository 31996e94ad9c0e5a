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

/// The one tool whose name an output has in quotes, as a call that leaked into the text does.
std::string toolNamedIn(std::string_view output, const std::vector<std::string>& tools)
{
    const auto isNamed = [&](const std::string& tool) { return output.contains(json::quote(tool)); };
    return std::ranges::count_if(tools, isNamed) == 1 ? *std::ranges::find_if(tools, isNamed) : "";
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
        shared.ownSchemas = std::make_shared<schema::SchemaCache>();
    if (!sameOptions || recipe.schema != earlier->schema || recipe.schemaPart != earlier->schemaPart)
        shared.contract.schema = std::make_shared<const schema::Schema>(
            recipe.schema,
            schema::Options{recipe.formats, shared.environment.sources, recipe.schemaFiles, recipe.schemaPart});
    // Where cases bring their own schemas, a rule may be for only some of them.
    shared.contract.rules = compileRules(
        recipe.rules, recipe.ownSchemas ? *schema::Contract::anySchema() : *shared.contract.schema, shared.environment);
    shared.contract.arbiter = shared.environment.arbiter;
    m_shared = std::make_shared<const Shared>(std::move(shared));
}

schema::SchemaPtr CompiledRecipe::schemaFor(const Case& subject, bool own, const std::string& tool) const
{
    const Recipe& recipe = m_shared->recipe;
    const std::string& text = own ? subject.schema : recipe.schema;
    return (own ? m_shared->ownSchemas : m_shared->byTool)->find(text, tool, [&] {
        // A log may be someone else's, so its schemas get no folder to look in.
        const schema::Sources& sources = m_shared->environment.sources;
        return std::make_shared<const schema::Schema>(
            text, schema::Options{recipe.formats,
                                  own ? schema::Sources{.references = sources.references} : sources,
                                  recipe.schemaFiles,
                                  {},
                                  tool,
                                  false});
    });
}

schema::Contract CompiledRecipe::contractFor(const Case& subject) const
{
    const bool own = usesOwnSchema(subject);
    schema::SchemaPtr schema = own ? schemaFor(subject, true, subject.tool) : contract().schema;
    if (schema->tools().empty() || (own && !subject.tool.empty()))
        return {std::move(schema), contract().rules, contract().arbiter};
    const std::string tool =
        subject.tool.empty() && schema->awaitsTool() ? toolNamedIn(subject.output, schema->tools()) : subject.tool;
    if (!tool.empty())
        schema = schemaFor(subject, own, tool);
    else if (own && schema->awaitsTool() && json::holdsJson(subject.output))
        schema = contract().schema; // the tools were on offer, and this is an answer of another kind
    return {std::move(schema), contract().rules, contract().arbiter};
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
