#pragma once

#include "support/model_server.h"
#include "support/testing.h"
#include "ui/common/banner.h"
#include "ui/common/widgets.h"
#include "ui/editor/code_editor.h"
#include "ui/window/main_window.h"

class QTreeWidget;

namespace mendbench::testing {

/// Drives the real window with key and mouse events, finding its parts by name.
class Window {
public:
    explicit Window(const QStringList& paths = {});

    ui::MainWindow* operator->() { return &m_window; }

    /// Throws if there is no such part.
    template <typename Widget = QWidget>
    Widget* find(const QString& name) const
    {
        // A dialog that was closed lingers until the event loop deletes it.
        const QList<Widget*> found = m_window.findChildren<Widget*>(name);
        if (found.isEmpty())
            throw std::runtime_error("the window has no " + name.toStdString());
        return found.last();
    }
    ui::CodeEditor* editor(const QString& name) const { return find<ui::CodeEditor>(name); }
    QString banner(const QString& name) const { return find<ui::Banner>(name)->text(); }
    /// Each row's cells, joined by " | ".
    QStringList rows(const QString& listName) const;
    /// Such as "Original: Syntax, (Call 1: not sent)", with faded steps in brackets.
    QString steps(const QString& name = "steps") const;

    void click(const QString& name) const;
    void clickRow(const QString& listName, int row) const;
    void clickTab(const QString& tabsName, int index) const;
    void clickStep(size_t index) const;
    /// Moves a combo box to an item with the arrow keys.
    void choose(const QString& name, const QString& text) const;
    /// Replaces a field's text by typing, and presses Enter if asked.
    void type(const QString& name, const QString& text, bool enter = false) const;
    /// Replaces an editor's text through the clipboard.
    void paste(const QString& name, std::string_view text) const;
    void press(const QKeySequence& keys);
    void drop(const QString& path);
    /// Pastes the original output, and waits until it is judged.
    void pasteOutput(std::string_view text);
    void openExample(const QString& title);
    void settle();
    void use(const ModelServer& server);
    /// Chooses the prompt `concise`, whose replies are whole outputs.
    void useConcise();
    /// Presses a button in the next question that the window asks.
    static void answerNextQuestion(const QString& buttonText);

private:
    ui::MainWindow m_window;
};

} // namespace mendbench::testing
