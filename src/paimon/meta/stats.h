#pragma once

#include <optional>

#include "paimon/meta/binary_row.h"

namespace lakelet::paimon {

/// Statistics of some columns, as manifests store them. The default has no columns.
struct Stats {
  BinaryRow min = EmptyRow();
  BinaryRow max = EmptyRow();
  std::vector<std::optional<int64_t>> null_counts;
};

/// What is null is unknown.
struct ColumnStats {
  Value min;
  Value max;
  std::optional<int64_t> null_count;
};

Stats EncodeStats(std::span<const ColumnStats> columns, const arrow::FieldVector& fields);

/// Knows nothing of a position past the last.
ColumnStats StatsAt(const Stats& stats, int position, const arrow::DataType& type);

/// `rows` is how many rows the statistics describe.
ColumnRange ToRange(ColumnStats stats, const arrow::DataType& type, int64_t rows);

}  // namespace lakelet::paimon
