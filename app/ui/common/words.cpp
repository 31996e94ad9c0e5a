#include "ui/common/words.h"

#include "json/text.h"

#include <QCoreApplication>
#include <QLocale>

namespace mendbench::ui {

QString plainTooltip(const QString& text)
{
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString literal(QString text)
{
    return text.replace('&', "&&");
}

QString oneLine(std::string_view text, size_t limit)
{
    return toQString(json::shortened(text, limit)).simplified();
}

QString sentence(QString text)
{
    // A path or file name keeps its own spelling.
    if (!text.isEmpty() && !text.section(' ', 0, 0).contains('.') && !text.startsWith("llama-") &&
        !text.startsWith("http"))
        text[0] = text[0].toUpper();
    return text;
}

QString number(qint64 value)
{
    return (QLocale() == QLocale::c() ? QLocale(QLocale::English) : QLocale()).toString(value);
}

QString plural(qint64 count, const QString& one, const QString& many)
{
    return (count == 1 ? one : many).arg(number(count));
}

QString tokensText(repair::Tokens input, repair::Tokens output)
{
    return input && output
               ? QCoreApplication::translate("Words", "%1 tokens in, %2 out").arg(number(*input), number(*output))
               : QCoreApplication::translate("Words", "tokens unknown");
}

} // namespace mendbench::ui
