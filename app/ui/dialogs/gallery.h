#pragma once

#include "ui/session/session.h"

#include <QDialog>

namespace mendbench::ui {

/// The built-in examples of failure modes, grouped by layer, and then the user's own.
class Gallery final : public QDialog {
    Q_OBJECT

public:
    Gallery(Session& session, QWidget* parent);

    static QStringList builtInPaths();
    /// Throws std::runtime_error.
    static store::SavedRun load(const QString& path);
    /// The one after or before the last that was opened, going round at the ends. Throws std::runtime_error.
    static store::SavedRun adjacent(int direction);
    /// Throws std::runtime_error.
    static void saveAsOwn(const store::SavedRun& example);

signals:
    void exampleChosen(const mendbench::store::SavedRun& example);
};

} // namespace mendbench::ui
