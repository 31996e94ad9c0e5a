#pragma once

#include "ui/common/latest_job.h"
#include "ui/editor/decoration.h"
#include "json/diff.h"

#include <QTimer>
#include <QWidget>

class QBoxLayout;
class QCheckBox;

namespace mendbench::ui {

class CodeEditor;

/// Two texts compared word by word, inline or side by side. It works only while it is in view.
class DiffView final : public QWidget {
    Q_OBJECT

public:
    explicit DiffView(std::function<void(const QString&)> report);

    /// `notes` mark the second text, over the differences.
    void compare(std::string before, std::string after, std::vector<Mark> notes = {});
    void clear(const QString& hint);
    /// Selects what a span of the first or second text became.
    void reveal(json::Span span, bool inAfter);
    void addControl(QWidget* control);
    void setControlsShown(bool shown);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Input {
        std::string before;
        std::string after;
        std::vector<Mark> notes;
    };
    struct Display;

    void refresh();
    void fill();

    std::shared_ptr<const Input> m_input = std::make_shared<const Input>();
    std::vector<json::Hunk> m_hunks;
    std::optional<std::pair<json::Span, bool>> m_toReveal;
    bool m_stale = false;
    /// What is on its way into the editors.
    std::shared_ptr<Display> m_display;

    QTimer m_filling;
    QBoxLayout* m_controls;
    QCheckBox* m_sideBySide;
    QCheckBox* m_ignoreLayout;
    CodeEditor* m_left;
    CodeEditor* m_right;
    LatestJob m_job;
};

} // namespace mendbench::ui
