#pragma once

#include <QStringList>

class QAbstractItemView;

/// Shortens ids and file names so that they still differ.
namespace mendbench::ui {

/// At most `length` characters: the end of the text and, if another of `others` ends alike, the part that sets it
/// apart.
QString shortenedApart(const QString& text, const QStringList& others, qsizetype length);
/// Shortens a column's cells that way, against the rows nearby.
void tellApart(QAbstractItemView* view, int column);

} // namespace mendbench::ui
