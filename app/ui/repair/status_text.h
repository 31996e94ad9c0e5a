#pragma once

#include "ui/repair/run_controller.h"

/// What the Repair page's status line says of a run.
namespace mendbench::ui {

QString outcomeText(const Analysis& analysis);
/// These two are empty, or start with a separator.
QString rightText(const repair::Result& result);
QString costOf(const repair::Result& result);
/// Whether the output shares no key with the schema, as a first paste does with that of the opening example.
bool isForAnotherSchema(const Analysis& analysis);

} // namespace mendbench::ui
