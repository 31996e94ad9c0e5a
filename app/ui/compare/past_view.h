#pragma once

#include "ui/session/session.h"

#include <QWidget>

class QPushButton;
class QTreeWidget;

namespace mendbench::ui {

class Chart;

/// Past comparisons, with the rates of those on the same cases charted over time.
class PastView final : public QWidget {
    Q_OBJECT

public:
    explicit PastView(Session& session);

    void refresh();

signals:
    void comparisonChosen(const QString& id);

protected:
    void showEvent(QShowEvent* event) override;

private:
    const store::ComparisonEntry* chosen() const;
    void showChart();

    Session& m_session;
    std::vector<store::ComparisonEntry> m_entries;
    QTreeWidget* m_list;
    QPushButton* m_open;
    QPushButton* m_delete;
    Chart* m_chart;
    LatestJob m_loading;
};

} // namespace mendbench::ui
