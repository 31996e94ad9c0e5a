#pragma once

#include "ui/session/session.h"

#include <QWidget>

class QComboBox;
class QLineEdit;
class QToolButton;
class QTreeWidget;

namespace mendbench::ui {

class Banner;

/// Lists and edits the taught fixes, and the fields that are left out of comparing with expected answers.
class FixesTab final : public QWidget {
    Q_OBJECT

public:
    explicit FixesTab(Session& session);

private:
    void refresh();
    void showFix();
    /// A fix that is still being typed stays in the form until it makes sense.
    void changeFix();
    void changeIgnored();

    Session& m_session;
    /// The form is being typed in, so it must not be filled from the recipe.
    bool m_isEditing = false;
    QTreeWidget* m_list;
    QToolButton* m_remove;
    QWidget* m_form = nullptr;
    QComboBox* m_kind;
    QLineEdit* m_place;
    QLineEdit* m_from;
    QLineEdit* m_to;
    Banner* m_fault;
    QLineEdit* m_ignored;
};

} // namespace mendbench::ui
