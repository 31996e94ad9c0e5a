#pragma once

#include "store/workspace.h"

#include <QUndoStack>

namespace mendbench::ui {

/// The parts of a workspace that a change can touch.
struct WorkspaceParts {
    enum Part : unsigned {
        Output = 1,
        Input = 2,
        Schema = 4,
        Rules = 8,
        Prompts = 16,
        /// The ceiling, local mending, and any other setting of the recipe.
        Loop = 32,
        Saved = 64,
        Logs = 128,
        Fixes = 256,
        /// Review decisions, and the fields that are left out of comparing with expected answers.
        Answers = 512,
        Everything = 1023
    };
};

/// A workspace being edited, with its undo history and its compiled recipe. It knows nothing of files.
class Desk final : public QObject, public WorkspaceParts {
    Q_OBJECT

public:
    explicit Desk(store::Workspace workspace = {});

    const store::Workspace& workspace() const { return m_workspace; }
    const repair::CompiledRecipe& recipe() const { return m_recipe; }
    QUndoStack* undoStack() { return &m_undo; }
    bool isModified() const { return !m_undo.isClean(); }

    /// An undoable change to anything but the case's output and input, which `change` sees as empty. Quick changes with
    /// the same `mergeKey` undo as one.
    void edit(const QString& description, const std::function<void(store::Workspace&)>& change,
              const QString& mergeKey = {});
    /// `part` is Output or Input.
    void editText(Part part, const json::Edit& edit);
    void setText(Part part, std::string_view text);
    /// Replaces the whole case, as one undoable step.
    void setCase(const repair::Case& subject);
    /// Leaves a place out of comparisons with expected answers.
    void ignore(const std::string& place);
    /// Starts afresh, with nothing to undo.
    void reset(store::Workspace workspace);

signals:
    void changed(unsigned parts);

private:
    class SettingsCommand;
    class TextCommand;

    std::string& textOf(Part part) { return part == Output ? m_workspace.subject.output : m_workspace.subject.input; }
    store::Workspace settings();
    void applySettings(store::Workspace settings);
    void compile();

    store::Workspace m_workspace;
    repair::CompiledRecipe m_recipe;
    QUndoStack m_undo;
};

/// The parts in which two workspaces differ.
unsigned differences(const store::Workspace& one, const store::Workspace& other);

} // namespace mendbench::ui
