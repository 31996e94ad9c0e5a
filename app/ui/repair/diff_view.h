#pragma once

#include "ui/common/latest_job.h"
#include "ui/repair/diff_display.h"

#include <QTimer>
#include <QWidget>

class QBoxLayout;
class QCheckBox;
class QLabel;

namespace mendbench::ui {

class CodeEditor;

/// Two texts compared word by word, inline or side by side, with unchanged lines folded. It works only while it is in
/// view.
class DiffView final : public QWidget {
    Q_OBJECT

public:
    explicit DiffView(std::function<void(const QString&)> report);

    /// `notes` mark the second text, over the differences.
    void compare(std::string before, std::string after, std::vector<Mark> notes = {});
    /// The same without copies, for texts that `owner` keeps.
    void compare(std::shared_ptr<const void> owner, std::string_view before, std::string_view after,
                 std::vector<Mark> notes);
    void clear(const QString& hint);
    /// Selects what a span of the first or second text became.
    void reveal(json::Span span, bool inAfter);
    /// Selects the next or previous change, going round at the ends.
    void walkChanges(int direction);
    void addControl(QWidget* control);
    void setControlsShown(bool shown);

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Input {
        std::shared_ptr<const void> owner;
        std::string_view before;
        std::string_view after;
        std::vector<Mark> notes;
    };

    void refresh();
    void fill();
    void showChange(size_t number, bool selected);
    void foldUnchanged();
    bool isSplit() const;

    std::shared_ptr<const Input> m_input = std::make_shared<const Input>();
    size_t m_change = 0;
    std::optional<std::pair<json::Span, bool>> m_toReveal;
    bool m_stale = false;
    DiffDisplay m_display;

    QTimer m_filling;
    QBoxLayout* m_controls;
    QBoxLayout* m_panes;
    QLabel* m_count;
    QWidget* m_stepper;
    QCheckBox* m_sideBySide;
    QCheckBox* m_ignoreLayout;
    CodeEditor* m_left;
    CodeEditor* m_right;
    LatestJob m_job;
};

} // namespace mendbench::ui
