#include "ui/common/telling_apart.h"

#include <QAbstractItemView>
#include <QStyledItemDelegate>

#include <algorithm>
#include <ranges>

namespace mendbench::ui {
namespace {

class ApartDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        constexpr int nearby = 25;
        QStyleOptionViewItem cell = option;
        initStyleOption(&cell, index);
        const QStyle* style = cell.widget->style();
        const int room = style->subElementRect(QStyle::SE_ItemViewItemText, &cell, cell.widget).width() -
                         2 * (style->pixelMetric(QStyle::PM_FocusFrameHMargin) + 1);
        if (const QString tail = cell.fontMetrics.elidedText(cell.text, Qt::ElideLeft, room); tail != cell.text) {
            QStringList others;
            for (int row = index.row() - nearby; row <= index.row() + nearby; ++row)
                others << index.siblingAtRow(row).data().toString();
            cell.text = shortenedApart(cell.text, others, tail.size());
            cell.textElideMode = Qt::ElideRight;
        }
        style->drawControl(QStyle::CE_ItemViewItem, &cell, painter, cell.widget);
    }
};

} // namespace

QString shortenedApart(const QString& text, const QStringList& others, qsizetype length)
{
    if (text.size() <= length || length < 2)
        return text;
    qsizetype sharedEnd = 0;
    const auto backwards = std::views::reverse(text);
    for (const QString& other : others) {
        if (other == text)
            continue;
        const auto difference = std::ranges::mismatch(backwards, std::views::reverse(other)).in1;
        sharedEnd = std::max<qsizetype>(sharedEnd, difference - backwards.begin());
    }
    if (sharedEnd < length - 1)
        return "…" + text.right(length - 1);
    const qsizetype tail = (length - 2) / 3;
    const qsizetype window = length - 2 - tail;
    const qsizetype start = std::max<qsizetype>(0, text.size() - sharedEnd - window);
    return (start > 0 ? "…" : "") + text.mid(start, window) + "…" + text.right(tail);
}

void tellApart(QAbstractItemView* view, int column)
{
    view->setItemDelegateForColumn(column, new ApartDelegate(view));
}

} // namespace mendbench::ui
