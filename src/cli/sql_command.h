#pragma once

#include <optional>
#include <string>

#include "cli/printer.h"
#include "sql/session.h"

namespace lakelet::cli {

struct SqlArguments {
  sql::SessionOptions session;
  Options settings;
  OutputFormat format = OutputFormat::kTsv;
  std::optional<std::string> text;
  std::optional<std::string> file;
};

/// `lakelet sql`. Returns the exit code.
int RunSql(SqlArguments arguments);

}  // namespace lakelet::cli
