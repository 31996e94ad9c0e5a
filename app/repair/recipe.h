#pragma once

#include "repair/prompt.h"
#include "repair/taught_fix.h"

#include <map>

namespace mendbench::repair {

constexpr int defaultCeiling = 2;
constexpr int maxCeiling = 10;

/// A check of the user's own, for what a schema cannot say.
struct Rule {
    /// A JSON Pointer in which "*" stands for every item or member. Empty for the whole output.
    std::string place;
    /// JavaScript that is true when the rule holds.
    std::string expression;
    std::string message;

    bool operator==(const Rule&) const = default;
};

/// All that decides a repair, other than the case and the model.
struct Recipe {
    /// A blank one accepts any JSON.
    std::string schema;
    /// Which one applies, if `schema` holds several: its name or its pointer.
    std::string schemaPart;
    /// The files that schemas refer to, by address. These are used before any on disk.
    std::map<std::string, std::string> schemaFiles;
    bool formats = true;
    /// A case's own schema, if it has one, applies in place of `schema`.
    bool ownSchemas = false;
    std::vector<Rule> rules;
    Prompt prompt = builtInPrompts().front();
    int ceiling = defaultCeiling;
    bool mendLocally = true;
    /// A stronger model on the same server, for every call after the first; empty for none.
    std::string laterModel;
    /// They are applied with local mending.
    std::vector<TaughtFix> fixes;
    /// Places that are left out when an output is compared with its expected answer.
    std::vector<std::string> ignored;

    bool operator==(const Recipe&) const = default;

    /// Calls `visit(key, field)` for each field. Every stored format reads and writes a recipe through this list.
    template <typename Self, typename Visit>
    static void forEachField(Self& recipe, Visit visit)
    {
        visit("schema", recipe.schema);
        visit("schema_part", recipe.schemaPart);
        visit("schema_files", recipe.schemaFiles);
        visit("formats", recipe.formats);
        visit("own_schemas", recipe.ownSchemas);
        visit("rules", recipe.rules);
        visit("prompt", recipe.prompt);
        visit("ceiling", recipe.ceiling);
        visit("mend_locally", recipe.mendLocally);
        visit("later_model", recipe.laterModel);
        visit("fixes", recipe.fixes);
        visit("ignored", recipe.ignored);
    }
};

} // namespace mendbench::repair
