#pragma once

#include <QWidget>

class QCheckBox;
class QLabel;
class QTreeWidget;

namespace mendbench::ui {

class CodeEditor;
class Session;

/// What the model was asked, to read and edit, and what else is known of the case.
class InputTab final : public QWidget {
    Q_OBJECT

public:
    explicit InputTab(Session& session);

private:
    void refresh();

    Session& m_session;
    QLabel* m_note;
    CodeEditor* m_editor;
    CodeEditor* m_transcript;
    QCheckBox* m_asJson;
    QTreeWidget* m_facts;
};

} // namespace mendbench::ui
