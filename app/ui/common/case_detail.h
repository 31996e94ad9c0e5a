#pragma once

#include "repair/run.h"

#include <QWidget>

class QLabel;

namespace mendbench::ui {

class CodeEditor;
class Desk;
class DifferencesView;

/// A glance at one run: what was wrong, how it ended, and how that differs from the expected answer.
class CaseDetail final : public QWidget {
    Q_OBJECT

public:
    /// A field that the user leaves out goes into `desk`'s recipe.
    CaseDetail(Desk& desk, const QString& name);

    void showRun(const repair::Run& run, int ceiling);
    void showNothing();

private:
    QLabel* m_problem;
    QLabel* m_ending;
    CodeEditor* m_original;
    CodeEditor* m_result;
    DifferencesView* m_differences;
};

} // namespace mendbench::ui
