#pragma once

#include "ui/session/session.h"

namespace mendbench::ui {

class Banner;

/// Says what the workspace would run or read if it were trusted, and takes the user's word. It hides if there is
/// nothing.
Banner* trustBanner(Session& session);

/// Asks before a stored run or comparison runs rules or reads other files. Returns whether it may be opened.
bool mayOpen(QWidget* parent, const QString& path);

} // namespace mendbench::ui
