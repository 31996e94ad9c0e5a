#pragma once

#include "repair/case.h"
#include "repair/recipe.h"
#include "schema/schema_cache.h"

namespace mendbench::repair {

/// What compiling needs from the program round the engine.
struct Environment {
    schema::Sources sources;
    /// The engine runs no JavaScript itself. Without this, every case of a recipe that has rules is an error.
    std::function<std::shared_ptr<const schema::RuleSet>(const std::vector<Rule>&, const schema::Schema&)> compileRules;
    /// See schema::Contract.
    std::shared_ptr<const schema::RuleSet> arbiter;
};

/// A recipe with its schema and rules compiled. It never changes, is cheap to copy, and threads can share it.
class CompiledRecipe {
public:
    CompiledRecipe();
    /// Never throws: a fault in the schema or a rule makes each case an error.
    explicit CompiledRecipe(Recipe recipe, Environment environment = {});

    const Recipe& operator*() const { return m_shared->recipe; }
    const Recipe* operator->() const { return &m_shared->recipe; }
    /// Compiles only what differs.
    CompiledRecipe changedTo(Recipe recipe) const;

    /// What a case with no schema of its own must meet.
    const schema::Contract& contract() const { return m_shared->contract; }
    /// Its own schema or the recipe's; of a list of tools, that of the one that it calls.
    schema::Contract contractFor(const Case& subject) const;
    bool usesOwnSchema(const Case& subject) const { return m_shared->recipe.ownSchemas && !subject.schema.empty(); }

    /// The case with the text of the schema that judges it as its own.
    Case withItsSchema(Case subject) const
    {
        subject.schema = usesOwnSchema(subject) ? subject.schema : m_shared->recipe.schema;
        return subject;
    }

    /// The recipe with every file that its schema, and these cases' own, refer to. It can be stored and used anywhere.
    Recipe portable(std::span<const Case> cases = {}) const;

private:
    struct Shared {
        Recipe recipe;
        Environment environment;
        schema::Contract contract;
        std::shared_ptr<schema::SchemaCache> ownSchemas = std::make_shared<schema::SchemaCache>();
        /// The recipe's schema for each tool that it holds.
        std::shared_ptr<schema::SchemaCache> byTool = std::make_shared<schema::SchemaCache>();
    };

    schema::SchemaPtr schemaFor(const Case& subject, bool own, const std::string& tool) const;
    void compile(Shared shared, const Recipe* earlier);

    std::shared_ptr<const Shared> m_shared;
};

} // namespace mendbench::repair
