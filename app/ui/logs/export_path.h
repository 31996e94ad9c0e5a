#pragma once

#include "logs/export.h"
#include "ui/session/session.h"

namespace mendbench::ui {

/// By the file's suffix.
logs::ExportFormat exportFormatOf(const QString& path);
/// Asks for a file to export to, and refuses one of the log's own.
QString askExportPath(QWidget* parent, Session& session, const QString& name);

} // namespace mendbench::ui
