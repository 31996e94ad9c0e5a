#pragma once

#include "ui/logs/log_controller.h"

#include <QTabWidget>

class QLabel;

namespace mendbench::ui {

class CodeEditor;
class DifferencesView;
class ProblemsPanel;

/// One record of a log: its output with its marks, its input, and its line as it was logged.
class RecordPane final : public QTabWidget {
    Q_OBJECT

public:
    explicit RecordPane(Session& session);

    void showRow(const logs::IndexPtr& index, uint32_t row);
    void showNothing(const QString& reason);

private:
    void read();

    logs::IndexPtr m_index;
    uint32_t m_row = 0;
    QLabel* m_facts;
    CodeEditor* m_output;
    ProblemsPanel* m_problems;
    DifferencesView* m_differences;
    CodeEditor* m_input;
    CodeEditor* m_raw;
    LatestJob m_reading;
};

} // namespace mendbench::ui
