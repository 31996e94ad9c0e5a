#pragma once

#include <QString>

namespace mendbench::store {

/// A path in the user's folder for Mendbench's data or settings. The folder is made, readable by its owner only.
QString dataPath(const QString& name);
QString settingsPath(const QString& name);

} // namespace mendbench::store
