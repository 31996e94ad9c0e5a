#pragma once

#include "ui/session/session.h"

#include <QDialog>

class QLineEdit;
class QTreeWidget;

namespace mendbench::ui {

/// Browses, reopens, exports and deletes past runs.
class HistoryDialog final : public QDialog {
    Q_OBJECT

public:
    HistoryDialog(Session& session, QWidget* parent);

    /// The selected runs, as JSONL or CSV.
    void exportTo(const QString& path);

signals:
    void runChosen(const mendbench::store::SavedRun& run);

private:
    void refresh();
    QStringList selectedIds() const;
    void openSelected();
    void deleteSelected();

    Session& m_session;
    QLineEdit* m_search;
    QTreeWidget* m_list;
    LatestJob m_job;
};

} // namespace mendbench::ui
