#pragma once

#include "repair/expected.h"

#include <QWidget>

class QPushButton;
class QTreeWidget;

namespace mendbench::ui {

/// How an output differs from its expected answer, field by field.
class DifferencesView final : public QWidget {
    Q_OBJECT

public:
    explicit DifferencesView(const QString& name);

    void showDifferences(std::vector<repair::Difference> differences, const QString& hintIfNone);

signals:
    /// The user wants a place left out of the comparison.
    void ignoreWanted(const std::string& place);

private:
    std::vector<repair::Difference> m_differences;
    QTreeWidget* m_list;
    QPushButton* m_ignore;
};

} // namespace mendbench::ui
