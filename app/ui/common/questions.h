#pragma once

#include <QStringList>

class QWidget;

namespace mendbench::ui {

/// Both remember the last folder, and give an empty path if cancelled. A saved file gets its filter's suffix.
/// Opening with no filter asks for a folder.
QStringList askOpenPaths(QWidget* parent, const QString& title, const QString& filter, bool several = false);
QString askSavePath(QWidget* parent, const QString& title, const QString& name, const QString& filter);
/// Gives an empty text if cancelled.
QString askText(QWidget* parent, const QString& title, const QString& prompt, const QString& text);
/// The index of the choice, or -1 if cancelled.
int askChoice(QWidget* parent, const QString& question, const QStringList& choices);

} // namespace mendbench::ui
