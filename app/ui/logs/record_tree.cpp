#include "ui/logs/record_tree.h"

#include "logs/calls/embedded.h"
#include "logs/calls/finder.h"
#include "ui/common/widgets.h"
#include "json/pointer.h"

namespace mendbench::ui {

RecordTree::RecordTree()
{
    named(this, tr("The first record"), "recordTree");
    setHeaderLabels({tr("Field"), tr("Value")});
    setUniformRowHeights(true);
    setExpandsOnDoubleClick(false);
    const auto choose = [this](const QTreeWidgetItem* item) {
        emit fieldChosen(item->data(0, Qt::UserRole).toString());
    };
    connect(this, &QTreeWidget::itemClicked, this, choose);
    connect(this, &QTreeWidget::itemActivated, this, choose);
}

void RecordTree::showRecord(const json::Value& record)
{
    clear();
    m_shown = 0;
    const json::OwnedDocument withoutKeys(logs::plainCopy(record));
    addChildren(invisibleRootItem(), withoutKeys.root(), {}, 0);
    setColumnWidth(0, 24 * fontMetrics().averageCharWidth());
}

void RecordTree::addChildren(QTreeWidgetItem* parent, const json::Value& container, const std::string& path, int depth)
{
    constexpr size_t mostItems = 5;
    constexpr size_t mostShown = 3000;
    constexpr int deepest = 12;
    const auto add = [&](std::string_view name, const json::Value& value) {
        if (name == logs::surroundingsKey || ++m_shown > mostShown)
            return;
        const std::string own = json::childPointer(path, name);
        const QString summary = value.isArray()
                                    ? plural(static_cast<qint64>(value.size()), tr("%1 item"), tr("%1 items"))
                                : value.isObject() ? QString()
                                                   : oneLine(value.text(), 120);
        auto* item = new QTreeWidgetItem(parent, {oneLine(name, 80), summary});
        item->setData(0, Qt::UserRole, toQString(own.substr(1)));
        item->setForeground(1, colour(Tone::Muted));
        const json::Document inside(value.isString() ? value.text() : "");
        if (depth < deepest)
            addChildren(item, inside.ok() ? inside.root() : value, own, depth + 1);
        item->setExpanded(value.isContainer() && depth < 2 && (!container.isArray() || name == "0"));
    };
    size_t number = 0;
    for (const json::Value& item : container.items()) {
        if (number < mostItems)
            add(std::to_string(number++), item);
    }
    for (const auto [key, value] : container.members())
        add(key.text(), value);
}

} // namespace mendbench::ui
