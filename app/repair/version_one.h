#pragma once

#include "json/tree.h"

/// Each rewrites a file of format version 1 as version 2, in memory.
namespace mendbench::repair {

json::Json upgradeWorkspace(json::Json stored);
json::Json upgradeRun(json::Json stored);
json::Json upgradeComparison(json::Json stored);

} // namespace mendbench::repair
