#pragma once

#include "schema/field_editor.h"
#include "ui/session/session.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;
class QToolButton;
class QTreeWidget;
class QTreeWidgetItem;

namespace mendbench::ui {

/// The schema as a tree of fields, with a form for the chosen one. Each edit is an edit of the schema's text.
class FieldsView final : public QWidget {
    Q_OBJECT

public:
    explicit FieldsView(Session& session);

    /// Chooses the innermost field whose schema holds the span.
    void reveal(json::Span span);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void buildForm();
    void connectForm();
    void refresh();
    void addItem(QTreeWidgetItem* parent, const schema::Field& field);
    const schema::Field* chosen() const;
    void showField();
    void change(const std::function<std::string(const schema::FieldEditor&)>& edit);
    void addField();

    Session& m_session;
    std::optional<schema::Field> m_root;
    std::map<QTreeWidgetItem*, const schema::Field*> m_fields;
    std::string m_chosenPointer;

    QTreeWidget* m_tree;
    QToolButton* m_add;
    QToolButton* m_remove;
    QWidget* m_formPanel;
    QFormLayout* m_form;
    QLineEdit* m_name;
    QComboBox* m_type;
    QCheckBox* m_required;
    QCheckBox* m_nullable;
    QCheckBox* m_closed;
    QLineEdit* m_allowed;
    QWidget* m_range = nullptr;
    QLineEdit* m_least;
    QLineEdit* m_most;
    QLineEdit* m_pattern;
    QComboBox* m_format;
};

} // namespace mendbench::ui
