#pragma once

#include "logs/export.h"

#include <QString>

class QWidget;

namespace mendbench::ui {

/// By the file's suffix.
logs::ExportFormat exportFormatOf(const QString& path);
QString askExportPath(QWidget* parent, const QString& name);

} // namespace mendbench::ui
