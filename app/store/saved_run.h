#pragma once

#include "repair/run.h"
#include "rules/rules.h"

#include <QString>

namespace mendbench::store {

/// A run with all that is needed to show it again. History entries and examples are both this.
struct SavedRun {
    std::string title;
    std::string explanation;
    std::string original;
    bool truncated = false;
    std::string schema;
    std::vector<rules::Rule> rules;
    repair::Prompt prompt;
    int ceiling = repair::defaultCeiling;
    bool mendLocally = true;
    std::vector<repair::Turn> turns;

    static SavedRun of(const repair::Run& run, std::string title, std::string promptName,
                       std::vector<rules::Rule> rules);
    repair::Run replay() const;
};

std::string serialise(const SavedRun& run);
/// Throws std::runtime_error, with `name` and the reason.
SavedRun parseSavedRun(std::string_view text, const QString& name);

} // namespace mendbench::store
