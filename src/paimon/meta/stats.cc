#include "paimon/meta/stats.h"

#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "base/bytes.h"
#include "table/java_text.h"

namespace lakelet::paimon {
namespace {

Value Bound(const BinaryRow& row, int position, const arrow::DataType& type) {
  if (position >= ByteReader(row, "a binary row").BigEndian<int32_t>()) return {};
  return DecodeField(row, position, type);
}

}  // namespace

Stats EncodeStats(std::span<const ColumnStats> columns, const arrow::FieldVector& fields) {
  std::vector<Value> min;
  std::vector<Value> max;
  Stats stats;
  for (const ColumnStats& column : columns) {
    min.push_back(column.min);
    max.push_back(column.max);
    stats.null_counts.push_back(column.null_count);
  }
  stats.min = EncodeRow(min, fields);
  stats.max = EncodeRow(max, fields);
  return stats;
}

ColumnStats StatsAt(const Stats& stats, int position, const arrow::DataType& type) {
  return {Bound(stats.min, position, type), Bound(stats.max, position, type),
          position < std::ssize(stats.null_counts) ? stats.null_counts[position] : std::nullopt};
}

ColumnRange ToRange(ColumnStats stats, const arrow::DataType& type, int64_t rows) {
  ColumnRange range;
  // Writers disagree on how nulls inside nested values count.
  if (arrow::is_nested(type.id())) return range;
  if (stats.null_count && *stats.null_count >= 0) {
    range.may_be_null = *stats.null_count > 0;
    range.may_have_value = *stats.null_count < rows || !IsNull(stats.min);
  }
  // Bounds of floats leave out NaN, and those of binaries were once ordered by signed bytes.
  if (arrow::is_floating(type.id()) || type.id() == arrow::Type::BINARY) return range;
  range.min = std::move(stats.min);
  range.max = std::move(stats.max);
  // Bounds that come from a file's footer may have been cut to milliseconds.
  if (auto* time = std::get_if<int64_t>(&range.max); time && type.id() == arrow::Type::TIMESTAMP) {
    if (__builtin_add_overflow(*time, (TicksPerSecond(type) / 1000) - 1, time)) range.max = {};
  }
  return range;
}

}  // namespace lakelet::paimon
