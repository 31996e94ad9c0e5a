#pragma once

#include "compare/comparison.h"

#include <QAbstractTableModel>
#include <QWidget>

class QCheckBox;
class QComboBox;
class QPushButton;
class QTableView;

namespace mendbench::ui {

class CaseDetail;
class Session;

/// A row for each case and repeat, with a column for its problem and one for each variant.
class CaseModel final : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Which rows to show: those with such a cell.
    enum Filter { All, Valid, Repaired, Review, Failed, Error, Right, Wrong };

    void show(const compare::Comparison& comparison, int ceiling, Filter filter, bool disagreementsOnly);
    const compare::Comparison& comparison() const { return *m_comparison; }
    int ceiling() const { return m_ceiling; }
    /// The problem's column stands for the first variant.
    size_t cellOf(const QModelIndex& index) const
    {
        return m_firstCells[index.row()] + std::max(index.column() - 1, 0);
    }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::optional<compare::Comparison> m_comparison;
    int m_ceiling = 0;
    std::vector<size_t> m_firstCells;
};

/// The grid of cases by variants. A cell opens its steps, and two cells can be diffed.
class CaseGrid final : public QWidget {
    Q_OBJECT

public:
    explicit CaseGrid(Session& session);

    void show(const compare::Comparison& comparison, int ceiling);
    std::vector<size_t> selectedCells() const;

signals:
    void cellChosen(size_t cell);

private:
    void showDetail();
    void showDiff();

    Session& m_session;
    CaseModel* m_model;
    QTableView* m_table;
    CaseDetail* m_detail;
    QComboBox* m_filter;
    QCheckBox* m_disagreements;
    QPushButton* m_open;
    QPushButton* m_diff;
};

} // namespace mendbench::ui
