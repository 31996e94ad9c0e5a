#pragma once

#include "logs/view.h"

class QDialog;
class QWidget;

namespace mendbench::ui {

class Session;

/// Shows how any two versions of a log's system prompt differ. The view's survey must have at least two.
QDialog* promptVersionsDialog(Session& session, const logs::View& view, QWidget* parent);

} // namespace mendbench::ui
