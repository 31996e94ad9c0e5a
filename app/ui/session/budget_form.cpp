#include "ui/session/budget_form.h"

#include "ui/common/widgets.h"
#include "ui/session/session.h"

#include <QDialog>
#include <QPushButton>
#include <QSpinBox>

namespace mendbench::ui {

BudgetForm::BudgetForm(Session& session)
{
    // In each box, 0 stands for no limit.
    const auto bind = [&]<typename Box>(Box* box, auto most, auto limit) {
        box->setRange(0, most);
        box->setSpecialValueText(tr("no limit"));
        const auto show = [&session, box, limit] {
            if (const auto value = (session.budget().*limit).value_or(0); box->value() != value)
                box->setValue(value);
        };
        show();
        connect(&session, &Session::budgetChanged, box, show);
        connect(box, &Box::valueChanged, &session, [&session, limit](auto value) {
            runner::Budget budget = session.budget();
            budget.*limit = value > 0 ? std::optional(value) : std::nullopt;
            session.setBudget(budget);
        });
        return box;
    };
    auto* calls = bind(named(new QSpinBox, tr("Budget of calls"), "callBudget"), 10'000'000, &runner::Budget::calls);
    auto* tokens =
        bind(named(new QSpinBox, tr("Budget of tokens"), "tokenBudget"), 2'000'000'000, &runner::Budget::tokens);
    auto* money = bind(named(new QDoubleSpinBox, tr("Budget of money"), "moneyBudget"), 1e6, &runner::Budget::money);
    tokens->setSingleStep(10'000);
    setLayout(row({label(tr("Budget: calls")), calls, label(tr("tokens")), tokens, label(tr("money")), money, {}}));
    layout()->setContentsMargins(0, 0, 0, 0);
}

void BudgetForm::openDialog(Session& session, QWidget* parent)
{
    auto* dialog = new QDialog(parent);
    QPushButton* close = primaryButton(tr("Close"), "closeBudget");
    connect(close, &QPushButton::clicked, dialog, &QDialog::accept);
    fillDialog(
        dialog, tr("Budget"),
        column({note(tr("The most that one press of Run, Start or Resume may spend, on any page of this window.")),
                new BudgetForm(session), row({{}, close})},
               wideGap),
        {620, 140});
    opened(dialog);
}

} // namespace mendbench::ui
