#include "ui/session/loan.h"

namespace mendbench::ui {
namespace {

bool sameJson(const std::string& one, const std::string& other)
{
    const json::Document first(one);
    const json::Document second(other);
    return one == other || (first.ok() && second.ok() && equal(first.root(), second.root()));
}

store::Workspace lentWorkspace(repair::Case subject, repair::Recipe recipe, const store::Workspace& own)
{
    // The side panel shows the schema that judges the case.
    if (std::exchange(recipe.ownSchemas, false) && !subject.schema.empty()) {
        const json::Document schema(subject.schema);
        recipe.schema = sameJson(subject.schema, own.recipe.schema) ? own.recipe.schema
                        : schema.ok()                               ? pretty(schema.root()) + '\n'
                                                                    : subject.schema;
    }
    store::Workspace lent{.recipe = std::move(recipe), .prompts = own.prompts, .subject = std::move(subject)};
    // A record is lent with the workspace's own rules.
    lent.withheld.rules = own.withheld.rules &&
                          std::ranges::find_first_of(lent.recipe.rules, own.recipe.rules) != lent.recipe.rules.end();
    lent.usePrompt(lent.recipe.prompt);
    return lent;
}

} // namespace

Loan::Loan(repair::Case subject, repair::Recipe recipe, const store::Workspace& own)
    : m_desk(lentWorkspace(std::move(subject), std::move(recipe), own))
    , m_case(m_desk.workspace().subject)
    , m_recipe(m_desk.workspace().recipe)
{
}

bool Loan::hasRecipeEdits() const
{
    const repair::Recipe& now = m_desk.workspace().recipe;
    const repair::Prompt* builtIn = repair::findBuiltInPrompt(now.prompt.name);
    return now.schema != m_recipe.schema || now.schemaPart != m_recipe.schemaPart || now.rules != m_recipe.rules ||
           now.fixes != m_recipe.fixes || (now.prompt != m_recipe.prompt && !builtIn);
}

bool Loan::hasEdits() const
{
    return hasRecipeEdits() || m_desk.workspace().subject != m_case;
}

bool Loan::recipeDiffersFrom(const Desk& own) const
{
    return m_desk.recipe().portable() != own.recipe().portable();
}

void Loan::adoptRecipe(Desk& own)
{
    const store::Workspace& lent = m_desk.workspace();
    const repair::Recipe owned = own.recipe().portable();
    own.edit(Desk::tr("Adopt Recipe"), [&](store::Workspace& workspace) {
        const repair::Recipe before = std::exchange(workspace.recipe, lent.recipe);
        // While the schema still refers to the user's own files, they go on being read from disk.
        const bool sameFiles = lent.schemaFile.isEmpty() && lent.recipe.schemaFiles == owned.schemaFiles;
        if (sameFiles && (m_recipe.schema == owned.schema || lent.recipe.schema == owned.schema))
            workspace.recipe.schemaFiles = before.schemaFiles;
        else
            std::tie(workspace.schemaFile, workspace.schemaFileDigest, workspace.withheld.home) =
                std::tie(lent.schemaFile, lent.schemaFileDigest, lent.withheld.home);
        // An edit of the user's own prompt goes into that prompt; any other is added beside theirs.
        const auto edited = std::ranges::find(workspace.prompts, m_recipe.prompt);
        if (edited != workspace.prompts.end() && edited->name == lent.recipe.prompt.name)
            *edited = lent.recipe.prompt;
        else
            workspace.usePrompt(lent.recipe.prompt);
    });
    m_recipe = lent.recipe;
}

void Loan::keepEdits(Desk& own)
{
    if (hasRecipeEdits())
        adoptRecipe(own);
    repair::Case subject = m_desk.workspace().subject;
    if (std::exchange(m_case, subject) == subject)
        return;
    subject.id =
        subject.id.empty() ? Desk::tr("Output %1").arg(own.workspace().keptCases.size() + 1).toStdString() : subject.id;
    own.edit(Desk::tr("Keep Output"), [&](store::Workspace& workspace) { workspace.keptCases.push_back(subject); });
}

} // namespace mendbench::ui
