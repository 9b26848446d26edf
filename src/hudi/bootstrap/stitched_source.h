#pragma once

#include <string>

#include "table/row_source.h"

namespace lakelet::hudi {

/// The meta columns of `skeleton` beside the other columns of `source`, row by row. Both are in
/// `schema`. The groups are the source's. Reading throws Error (kCorrupt), naming `source_path`,
/// if their row counts differ.
RowSourcePtr StitchedSource(RowSourcePtr skeleton, RowSourcePtr source, SchemaPtr schema,
                            std::string source_path);

}  // namespace lakelet::hudi
