#pragma once

#include "repair/run.h"

#include <QString>

namespace mendbench::store {

/// A run with all that is needed to show it again. History entries and examples are both this.
struct SavedRun {
    std::string title;
    std::string explanation;
    repair::Case subject;
    /// It holds the files that its schema refers to.
    repair::Recipe recipe;
    std::vector<repair::Turn> turns;

    /// Its title is the case's id, or else the start of the output.
    static SavedRun of(const repair::Run& run);
    repair::Run replay() const;
};

std::string serialise(const SavedRun& run);
/// Throws std::runtime_error, with `name` and the reason.
SavedRun parseSavedRun(std::string_view text, const QString& name);

} // namespace mendbench::store
