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
/// With "right" or "wrong" where there is an expected answer; a wrong one is never green.
Look lookOf(repair::Outcome outcome, std::optional<bool> right);
Look lookOf(repair::ChangeKind kind);

} // namespace mendbench::ui
