#pragma once

#include "json/value.h"

#include <QTreeWidget>

namespace mendbench::ui {

/// A record as a tree whose fields can be chosen. A string that holds JSON opens like that JSON.
class RecordTree final : public QTreeWidget {
    Q_OBJECT

public:
    RecordTree();

    void showRecord(const json::Value& record);

signals:
    /// With the field's path, in which a list's items go by their numbers.
    void fieldChosen(const QString& path);

private:
    void addChildren(QTreeWidgetItem* parent, const json::Value& container, const std::string& path, int depth);

    size_t m_shown = 0;
};

} // namespace mendbench::ui
