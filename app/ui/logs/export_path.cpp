#include "ui/logs/export_path.h"

#include "ui/common/questions.h"

#include <QFileInfo>

namespace mendbench::ui {

logs::ExportFormat exportFormatOf(const QString& path)
{
    return path.endsWith(".csv", Qt::CaseInsensitive) ? logs::ExportFormat::Csv : logs::ExportFormat::Jsonl;
}

QString askExportPath(QWidget* parent, Session& session, const QString& name)
{
    QString path = askSavePath(parent, Session::tr("Export"), name, Session::tr("JSON lines (*.jsonl);;CSV (*.csv)"));
    if (path.isEmpty() || std::ranges::none_of(session.own().workspace().logs,
                                               [&](const QString& log) { return QFileInfo(log) == QFileInfo(path); }))
        return path;
    session.report(Session::tr("That file is the open log, which is never written to. Choose another name."));
    return {};
}

} // namespace mendbench::ui
