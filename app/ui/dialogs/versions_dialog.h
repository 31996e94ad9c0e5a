#pragma once

#include "ui/session/session.h"

#include <QDialog>

class QComboBox;
class QLineEdit;
class QPushButton;
class QTreeWidget;

namespace mendbench::ui {

class DiffView;

/// Every prompt that was run, with its diff, note and results. One can be restored.
class VersionsDialog final : public QDialog {
    Q_OBJECT

public:
    VersionsDialog(Session& session, QWidget* parent);

private:
    void load();
    void showVersion();
    void saveNote();
    store::PromptVersion* chosen();

    Session& m_session;
    /// Those of the current prompt first, and newest first.
    std::vector<store::PromptVersion> m_versions;
    QTreeWidget* m_list;
    QComboBox* m_against;
    DiffView* m_diff;
    QTreeWidget* m_results;
    QLineEdit* m_note;
    QPushButton* m_delete;
    QPushButton* m_restore;
    LatestJob m_loading;
};

} // namespace mendbench::ui
