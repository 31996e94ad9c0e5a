#pragma once

#include "ui/session/desk.h"

namespace mendbench::ui {

/// A past run, an example or a record that is opened to be looked at. It has a desk of its own, which is never saved,
/// so nothing that is done to it can reach the user's workspace, except through the two functions that take that desk.
class Loan {
public:
    /// The recipe must hold the files that its schema refers to. `own` lends its prompts to choose from.
    Loan(repair::Case subject, repair::Recipe recipe, const store::Workspace& own);

    Desk& desk() { return m_desk; }
    /// Whether the user has typed anything that their workspace does not hold. The loop's settings do not count.
    bool hasEdits() const;
    bool recipeDiffersFrom(const Desk& own) const;

    void adoptRecipe(Desk& own);
    /// Adopts the recipe if it was edited, and keeps the case if that was.
    void keepEdits(Desk& own);

private:
    bool hasRecipeEdits() const;

    Desk m_desk;
    /// As they were lent, or last adopted.
    repair::Case m_case;
    repair::Recipe m_recipe;
};

} // namespace mendbench::ui
