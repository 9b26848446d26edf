#pragma once

// Rows whose columns come from several versions of a key.

#include <functional>
#include <vector>

#include "table/part_rows.h"

namespace lakelet {

/// The versions that make up one row, the winner first.
using Chain = std::vector<Place>;

/// Whether a version's value is a gap for another version to fill.
using IsUnset = std::function<bool(int column, const arrow::Array& values, int64_t row)>;

struct PartialSource {
  RowSourcePtr source;
  /// Whether its rows have each column. Empty if they have all.
  std::vector<bool> sets;
};

/// One row for each chain. Each value is that of the first version that sets it, or else that of
/// the first that has the column. `is_unset` may be empty.
RowSourcePtr CombineRows(SchemaPtr schema, std::vector<PartialSource> parts,
                         const std::vector<Chain>& chains, IsUnset is_unset);

}  // namespace lakelet
