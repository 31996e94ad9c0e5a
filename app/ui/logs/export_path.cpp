#include "ui/logs/export_path.h"

#include "ui/common/questions.h"

#include <QObject>

namespace mendbench::ui {

logs::ExportFormat exportFormatOf(const QString& path)
{
    return path.endsWith(".csv", Qt::CaseInsensitive) ? logs::ExportFormat::Csv : logs::ExportFormat::Jsonl;
}

QString askExportPath(QWidget* parent, const QString& name)
{
    return askSavePath(parent, QObject::tr("Export"), name, QObject::tr("JSON lines (*.jsonl);;CSV (*.csv)"));
}

} // namespace mendbench::ui
