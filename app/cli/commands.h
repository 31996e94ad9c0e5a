#pragma once

#include "cli/arguments.h"

namespace mendbench::cli {

constexpr int exitPassed = 0;
constexpr int exitFailed = 1;
constexpr int exitError = 2;

/// Each returns the exit status, and throws on a wrong call or a file that cannot be read.
int runCheck(const Arguments& arguments);
int runRepair(const Arguments& arguments);
int runCompare(const Arguments& arguments);
int runTest(const Arguments& arguments);
int runKeep(const Arguments& arguments);
int runReview(const Arguments& arguments);
int runImprove(const Arguments& arguments);
int runRerun(const Arguments& arguments);
int runPrompts(const Arguments& arguments);
int runInfer(const Arguments& arguments);

} // namespace mendbench::cli
