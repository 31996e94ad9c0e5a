#pragma once

#include "ui/logs/log_controller.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QTreeWidget;

namespace mendbench::ui {

/// Why a log's records fail, and what to change. Choosing a cause filters the table, and choosing it again undoes that.
class CausesPanel final : public QWidget {
    Q_OBJECT

public:
    CausesPanel(Session& session, LogController& controller);

    void refresh();

private:
    /// For the chosen cause, or else the largest; null if there is none.
    const logs::Advice* current() const;
    void previewLoosening();

    Session& m_session;
    LogController& m_controller;
    ViewPtr m_view;
    std::vector<const logs::Advice*> m_listed;
    QTreeWidget* m_list;
    QLabel* m_advice;
    QPushButton* m_allow;
};

} // namespace mendbench::ui
