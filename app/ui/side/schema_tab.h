#pragma once

#include "ui/session/session.h"

#include <QWidget>

class QComboBox;
class QMenu;
class QPushButton;
class QStackedWidget;
class QToolButton;

namespace mendbench::ui {

class Banner;
class CodeEditor;
class FieldsView;

/// The schema as fields and as JSON, with its own faults.
class SchemaTab final : public QWidget {
    Q_OBJECT

public:
    explicit SchemaTab(Session& session);

    /// Shows a span of the schema's text, in whichever view is open.
    void reveal(json::Span span);
    void openFile();
    void saveFile();
    void keepVersion();
    /// Outputs that are not JSON, even after local mending, are passed over.
    void inferFrom(const std::vector<std::string>& outputs);
    void inferFromFiles();
    /// Replaces the menu's entries with the schema's commands and versions.
    void fillMenu(QMenu& menu);

signals:
    void samplesWanted();

private:
    void refresh();

    Session& m_session;
    QToolButton* m_showFields;
    QToolButton* m_showJson;
    FieldsView* m_fields;
    CodeEditor* m_editor;
    QStackedWidget* m_views;
    Banner* m_fault;
    QComboBox* m_part;
    QPushButton* m_infer;
    QPushButton* m_convert;
};

} // namespace mendbench::ui
