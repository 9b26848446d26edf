#pragma once

// The records of the metadata table, as the JSON values of codec/avro/datum.h.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "codec/avro/schema.h"

namespace lakelet::hudi {

/// The values of a record's `type`.
enum class RecordType : uint8_t {
  kPartitions = 1,
  kFiles = 2,
  kColumnStats = 3,
  kLocation = 5,
  kPartitionStats = 6,
};

inline constexpr std::string_view kStatsField = "ColumnStatsMetadata";

/// The schema that we write, in every table version. Older readers skip what they do not know.
const std::string& RecordSchemaJson();
const avro::SchemaRef& RecordSchema();

/// The same without the meta columns, as commits record it. Hudi 1.2 can query the metadata table
/// only if this equals its own schema in every detail.
const std::string& CommitSchemaJson();

/// With a blank key, as HFiles hold it.
std::string EncodeRecord(RecordType type, std::string_view field, nlohmann::json content);

/// What a key holds once `newer` has been applied on top of `older`. Null stands for no record.
nlohmann::json MergeRecords(nlohmann::json older, nlohmann::json newer);

/// Sizes by name. No size removes the name.
using NameChanges = std::map<std::string, std::optional<int64_t>>;

/// A record of `files`: of kPartitions, where sizes are zero, or of kFiles.
std::string EncodeNames(RecordType type, const NameChanges& changes);
/// Of a merged record.
std::map<std::string, int64_t> NamesOf(const nlohmann::json& record);

/// The file group that holds a key.
struct Location {
  std::string partition;
  std::string file_id;

  auto operator<=>(const Location&) const = default;
};

std::string EncodeLocation(const Location& location, int64_t written_millis);
Location LocationOf(const nlohmann::json& record);

}  // namespace lakelet::hudi
