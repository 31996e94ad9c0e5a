#pragma once

#include "ui/session/session.h"

namespace mendbench::ui {

/// Asks which type of a Python file is the schema, and with which interpreter the file may be run.
void askForPythonType(QWidget* parent, Session& session, const QString& file);

} // namespace mendbench::ui
