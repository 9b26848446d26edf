#pragma once

#include "cli/runner.h"
#include "sql/session.h"

namespace lakelet::cli {

/// Reads statements from the terminal until `exit;` or Ctrl-D. Returns the exit code.
int RunShell(const sql::Session& session, Runner& runner);

}  // namespace lakelet::cli
