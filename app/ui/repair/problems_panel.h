#pragma once

#include "schema/problem.h"

#include <QWidget>

class QTreeWidget;

namespace mendbench::ui {

class CodeEditor;
class StepStrip;

/// The three layers of one output, and its problems.
class ProblemsPanel final : public QWidget {
    Q_OBJECT

public:
    explicit ProblemsPanel(const QString& name);

    /// Null for no output. `declined` is why local mending left it alone.
    void show(const schema::Judgement* judgement, const std::string& declined = {});
    /// Chooses the next or previous one, going round at the ends.
    void walk(int direction);
    /// The number of the problem that is chosen.
    std::optional<size_t> chosen() const;

signals:
    /// A problem or hint was clicked, or reached by keyboard.
    void spanChosen(mendbench::json::Span span);
    void choiceChanged();

private:
    StepStrip* m_layers;
    QTreeWidget* m_list;
    std::vector<json::Span> m_spans;
    size_t m_problems = 0;
};

} // namespace mendbench::ui
