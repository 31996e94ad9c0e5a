#pragma once

#include "repair/run.h"
#include "ui/common/theme.h"

#include <QIcon>

namespace mendbench::ui {

/// An icon of resources/icons.json. It follows the theme and is sharp at any scale.
QIcon icon(const QString& name, Tone tone = Tone::Text);

/// How something is shown wherever it appears.
struct Look {
    QString name;
    QString iconName;
    Tone tone = Tone::Muted;

    QIcon icon() const { return ui::icon(iconName, tone); }
};

Look lookOf(schema::Verdict verdict, bool cutOff = false);
Look lookOf(repair::Outcome outcome);
Look lookOf(repair::ChangeKind kind);

} // namespace mendbench::ui
