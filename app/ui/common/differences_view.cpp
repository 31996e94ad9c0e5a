#include "ui/common/differences_view.h"

#include "ui/common/widgets.h"
#include "json/pointer.h"

#include <QPushButton>
#include <QTreeWidget>

namespace mendbench::ui {

DifferencesView::DifferencesView(const QString& name)
    : m_list(listView(tr("Differences from the expected answer"), name, {tr("Field"), tr("Expected"), tr("Found")}))
    , m_ignore(button(tr("Leave this field out"), name + "Ignore"))
{
    m_list->setUniformRowHeights(true);
    m_ignore->setToolTip(
        tr("Never compare this field with an expected answer, as for free text. The Fixes tab lists such fields."));
    setLayout(column({{m_list, 1}, row({{}, m_ignore})}, tightGap));
    connect(m_ignore, &QPushButton::clicked, this, [this] {
        if (const size_t index = currentRow(m_list);
            index < m_differences.size() && !m_differences[index].pointer.empty())
            emit ignoreWanted(json::placeOf(m_differences[index].pointer));
    });
}

void DifferencesView::showDifferences(std::vector<repair::Difference> differences, const QString& hintIfNone)
{
    m_differences = std::move(differences);
    m_list->clear();
    const auto shown = [](const std::string& value) { return value.empty() ? tr("nothing") : oneLine(value); };
    for (const repair::Difference& difference : m_differences) {
        const auto [expected, found] = json::fromDifference(difference.expected, difference.found, 12);
        addRow(m_list, {difference.pointer.empty() ? "/" : oneLine(difference.pointer), shown(expected), shown(found)},
               icon("wrong", Tone::Syntax));
    }
    m_list->setCurrentItem(m_list->topLevelItem(0));
    setEmptyHint(m_list, hintIfNone);
    fitColumns(m_list, 22);
    m_ignore->setVisible(!m_differences.empty() && !m_differences[0].pointer.empty());
}

} // namespace mendbench::ui
