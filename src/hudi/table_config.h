#pragma once

// hoodie.properties.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/options.h"
#include "storage/storage.h"

namespace lakelet::hudi {

inline constexpr std::string_view kMetaFolder = ".hoodie";

enum class TableType : uint8_t { kCopyOnWrite, kMergeOnRead };
enum class BaseFormat : uint8_t { kParquet, kOrc, kHFile };

/// Which of two versions of a key wins. Under kCustom the payload class or merge strategy says.
enum class MergeMode : uint8_t { kCommitTime, kEventTime, kCustom };

/// The zone in which instant times are written.
enum class TimelineZone : uint8_t { kLocal, kUtc };

struct TableConfig {
  /// Everything in the file. The other members are derived from it.
  Options properties;

  int version = 0;
  TableType type = TableType::kCopyOnWrite;
  std::string name;
  std::string database;
  std::vector<std::string> key_fields;
  /// Without the `:SIMPLE` or `:TIMESTAMP` that a custom key generator adds.
  std::vector<std::string> partition_fields;
  std::vector<std::string> ordering_fields;
  BaseFormat base_format = BaseFormat::kParquet;
  /// As stored, or else as Java infers it from the payload class and the ordering fields.
  MergeMode merge_mode = MergeMode::kCommitTime;
  /// The Java class, or empty if the table names none.
  std::string payload_class;
  bool populates_meta_fields = true;
  bool cdc_enabled = false;
  /// The finished partitions of the metadata table, such as `files`.
  std::vector<std::string> metadata_partitions;

  /// 0 and 1 keep instants in `.hoodie`; 2, from version 8, puts completion times in their names.
  int timeline_layout = 1;
  /// Both relative to the base path.
  std::string timeline_folder;
  std::string archive_folder;
  TimelineZone timeline_zone = TimelineZone::kLocal;
};

/// Throws Error (kUnsupported) for a version, layout or base format that we do not know.
TableConfig ParseTableConfig(Options properties, std::string_view base_path);

/// Falls back on the backup file, as Java's updates require. Empty if the folder is no table.
std::optional<TableConfig> ReadTableConfig(Storage& storage, const std::string& base_path);

/// Throws Error (kNotFound), naming the folder, if it is no table.
TableConfig RequireTableConfig(Storage& storage, const std::string& base_path);

[[nodiscard]] bool HasTableConfig(Storage& storage, const std::string& base_path);

/// Adds the checksum and replaces the file atomically. The caller holds the table's lock.
void WriteTableConfig(Storage& storage, const std::string& base_path, Options properties);

/// Makes the folder stop being a table.
void DeleteTableConfig(Storage& storage, const std::string& base_path);

}  // namespace lakelet::hudi
