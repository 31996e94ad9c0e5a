#include "ui/logs/prompt_versions.h"

#include "ui/common/widgets.h"
#include "ui/repair/diff_view.h"
#include "ui/session/session.h"

#include <QComboBox>
#include <QDialog>
#include <QPushButton>

namespace mendbench::ui {

QDialog* promptVersionsDialog(Session& session, const logs::View& view, QWidget* parent)
{
    constexpr size_t mostListed = 500;
    const logs::Column& prompts = *view.survey->find(logs::promptField);
    QStringList names;
    for (size_t code = 1; code < std::min(prompts.values.size(), mostListed); ++code)
        names << sentence(toQString(prompts.label(static_cast<logs::Column::Code>(code))));
    auto* dialog = new QDialog(parent);
    QComboBox* from = comboBox(QDialog::tr("From version"), "versionFrom", names);
    QComboBox* to = comboBox(QDialog::tr("To version"), "versionTo", names);
    from->setCurrentIndex(from->count() - 2);
    to->setCurrentIndex(to->count() - 1);
    auto* diff = new DiffView(session.reporter());
    const auto compare = [=, survey = view.survey, &prompts] {
        diff->compare(prompts.values[from->currentIndex() + 1], prompts.values[to->currentIndex() + 1]);
    };
    for (const QComboBox* box : {from, to})
        QObject::connect(box, &QComboBox::currentIndexChanged, dialog, compare);
    compare();
    QPushButton* close = button(QDialog::tr("Close"), "closeVersions");
    QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::accept);
    fillDialog(dialog, QDialog::tr("System Prompt Versions"),
               column({row({from, label("→", "muted"), to, {}}), {diff, 1}, row({{}, close})}), {760, 480});
    return dialog;
}

} // namespace mendbench::ui
