#pragma once

#include "repair/model.h"
#include "system/files.h"

/// Turns values and users' text into text for the window.
namespace mendbench::ui {

using system::toQString;

QString plainTooltip(const QString& text);
/// For a button or menu, where "&" would otherwise mark a shortcut.
QString literal(QString text);
/// On one line, and short enough for a cell.
QString oneLine(std::string_view text, size_t limit = 300);
/// With a capital letter at its start.
QString sentence(QString text);
QString number(qint64 value);
/// "1 call", "2 calls". Both forms hold "%1".
QString plural(qint64 count, const QString& one, const QString& many);
/// "143 tokens in, 21 out".
QString tokensText(repair::Tokens input, repair::Tokens output);

} // namespace mendbench::ui
