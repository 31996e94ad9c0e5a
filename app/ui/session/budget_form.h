#pragma once

#include <QWidget>

namespace mendbench::ui {

class Session;

/// Edits the session's budget, which every page's calls keep to.
class BudgetForm final : public QWidget {
    Q_OBJECT

public:
    explicit BudgetForm(Session& session);

    static void openDialog(Session& session, QWidget* parent);
};

} // namespace mendbench::ui
