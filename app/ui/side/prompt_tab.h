#pragma once

#include "ui/repair/run_controller.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QToolButton;

namespace mendbench::ui {

class Banner;
class CodeEditor;
class PinnedCases;

/// Chooses, edits and previews the repair prompt. Editing a built-in one makes a copy of it.
class PromptTab final : public QWidget {
    Q_OBJECT

public:
    PromptTab(Session& session, Models& models, RunController& controller);

signals:
    void pinWanted();
    void improveWanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void preview();
    void changeText();
    void rename();

    Session& m_session;
    RunController& m_controller;
    QComboBox* m_names;
    QToolButton* m_rename;
    QToolButton* m_delete;
    CodeEditor* m_editor;
    Banner* m_fault;
    QLineEdit* m_laterModel;
    QLabel* m_size;
    CodeEditor* m_preview;
    PinnedCases* m_pinned;
    QTimer m_previewDelay;
};

} // namespace mendbench::ui
