#pragma once

// The content of `column_stats` and `partition_stats` records.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "base/value.h"
#include "hudi/metadata/record.h"

namespace lakelet::hudi {

/// Version 2, from table version 9, stores plain numbers and names their type beside them.
enum class StatsVersion : uint8_t { kV1, kV2 };

struct ColumnStats {
  /// In the column's unit. Null if there are no values, or if Java did not know them.
  Value min;
  Value max;
  int64_t rows = 0;
  int64_t nulls = 0;
  int64_t size_bytes = 0;
  int64_t uncompressed_bytes = 0;

  /// Makes these the statistics of both sets of rows.
  void Add(const ColumnStats& other);
};

/// Whether a record of this version can hold every value of the type.
bool CanIndex(const arrow::DataType& type, StatsVersion version);

/// `subject` is a file's name, or a partition's path. Throws Error (kUnsupported) for a bound that
/// the version cannot hold.
std::string EncodeStats(RecordType type, std::string_view subject, const arrow::Field& column,
                        const ColumnStats& stats, StatsVersion version);

/// Nothing if the record's bounds are of another type than the column's.
std::optional<ColumnStats> StatsOf(const nlohmann::json& record, const arrow::DataType& type);

/// The part of stored statistics that holds whichever Hudi release wrote them.
ColumnRange TrustedRange(const ColumnStats& stats, const arrow::DataType& type);

/// Adds `older` to `stats`. Both are the kStatsField of a record.
void WidenStats(nlohmann::json& stats, const nlohmann::json& older);

}  // namespace lakelet::hudi
