#pragma once

#include "ui/logs/log_controller.h"

#include <QAbstractTableModel>
#include <QCache>

namespace mendbench::ui {

/// The rows of a log's view. Text is made only for the rows that are shown.
class RecordModel final : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Line, Id, Verdict, Problem, Model, Time, Tokens, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    /// `fields` follow the fixed columns.
    void setView(ViewPtr view, std::vector<std::string> fields);
    /// For a view with the same rows, which keeps the selection.
    void replaceView(ViewPtr view);
    /// The field that a column shows, or can be filtered by; empty if there is none.
    std::string fieldOf(int column) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString text(uint32_t row, int column) const;

    ViewPtr m_view;
    std::vector<std::string> m_fields;
    mutable QCache<uint32_t, QString> m_problems{500};
};

/// In UTC, to the second.
QString timeText(uint32_t seconds, const QString& format = "yyyy-MM-dd HH:mm:ss");

} // namespace mendbench::ui
