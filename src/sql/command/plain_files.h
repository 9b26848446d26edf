#pragma once

#include <string_view>

#include "sql/command/context.h"

namespace lakelet::sql {

/// True for `parquet`, `orc`, `csv` and `json`.
bool IsFileFormat(std::string_view format);

/// The rows of a file, or of the files beneath a folder whose names do not start with `_` or `.`.
/// Options and their defaults are Spark's: a CSV file has no header, and strings `_c0`, `_c1`, ..
Relation ReadPlainFiles(const Context& context, const DataSource& source);

}  // namespace lakelet::sql
