#include "hudi/table_config.h"

#include <arrow/util/crc32.h>
#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "hudi/java_properties.h"
#include "storage/path.h"

namespace lakelet::hudi {
namespace {

constexpr int kNewestVersion = 9;
constexpr std::string_view kChecksumKey = "hoodie.table.checksum";
constexpr std::string_view kNameKey = "hoodie.table.name";
constexpr std::string_view kDatabaseKey = "hoodie.database.name";

std::string ConfigPath(std::string_view base_path) {
  return fmt::format("{}/{}/hoodie.properties", base_path, kMetaFolder);
}

std::string BackupPath(std::string_view base_path) { return ConfigPath(base_path) + ".backup"; }

std::string Checksum(const Options& properties) {
  const std::string text =
      GetOption(properties, kDatabaseKey) + "." + GetOption(properties, kNameKey);
  return std::to_string(arrow::internal::crc32(0, text.data(), text.size()));
}

/// Java rewrites the file in place, so it may be caught half written.
bool IsWhole(const Options& properties) {
  return properties.contains(kNameKey) &&
         (!properties.contains(kChecksumKey) ||
          GetOption(properties, kChecksumKey) == Checksum(properties));
}

[[noreturn]] void Refuse(std::string_view base_path, std::string_view what,
                         std::string_view value) {
  Fail(ErrorKind::kUnsupported, "the Hudi table {} has {} {}, which Lakelet does not support",
       base_path, what, value);
}

BaseFormat ParseBaseFormat(const Options& properties, std::string_view base_path) {
  const std::string name =
      ToUpper(GetOption(properties, "hoodie.table.base.file.format",
                        GetOption(properties, "hoodie.table.ro.file.format", "PARQUET")));
  if (name == "ORC") return BaseFormat::kOrc;
  if (name == "HFILE") return BaseFormat::kHFile;
  if (name != "PARQUET") Refuse(base_path, "the base file format", name);
  return BaseFormat::kParquet;
}

MergeMode InferMergeMode(const TableConfig& config) {
  const std::string stored = ToUpper(GetOption(config.properties, "hoodie.record.merge.mode"));
  if (stored == "COMMIT_TIME_ORDERING") return MergeMode::kCommitTime;
  if (stored == "EVENT_TIME_ORDERING") return MergeMode::kEventTime;
  if (!stored.empty()) return MergeMode::kCustom;
  if (config.payload_class.empty()) {
    return config.ordering_fields.empty() ? MergeMode::kCommitTime : MergeMode::kEventTime;
  }
  for (const std::string_view package :
       {"org.apache.hudi.common.model.", "org.apache.hudi.", "com.uber.hoodie."}) {
    if (!config.payload_class.starts_with(package)) continue;
    const std::string name = config.payload_class.substr(package.size());
    if (name == "OverwriteWithLatestAvroPayload") return MergeMode::kCommitTime;
    if (name == "DefaultHoodieRecordPayload" || name == "EventTimeAvroPayload") {
      return MergeMode::kEventTime;
    }
  }
  return MergeMode::kCustom;
}

void ParseTimelineSettings(TableConfig& config, std::string_view base_path) {
  const Options& properties = config.properties;
  const int64_t layout =
      GetIntOption(properties, "hoodie.timeline.layout.version", config.version >= 8 ? 2 : 0);
  if (layout < 0 || layout > 2) Refuse(base_path, "timeline layout", std::to_string(layout));
  config.timeline_layout = static_cast<int>(layout);
  if (layout == 2) {
    config.timeline_folder =
        JoinInside(kMetaFolder, GetOption(properties, "hoodie.timeline.path", "timeline"));
    config.archive_folder = JoinInside(
        config.timeline_folder, GetOption(properties, "hoodie.timeline.history.path", "history"));
  } else {
    config.timeline_folder = kMetaFolder;
    config.archive_folder =
        JoinInside(kMetaFolder, GetOption(properties, "hoodie.archivelog.folder", "archived"));
  }
  if (EqualsIgnoreCase(GetOption(properties, "hoodie.table.timeline.timezone"), "UTC")) {
    config.timeline_zone = TimelineZone::kUtc;
  }
}

}  // namespace

TableConfig ParseTableConfig(Options properties, std::string_view base_path) {
  TableConfig config;
  config.properties = std::move(properties);
  const auto get = [&](std::string_view key, std::string_view fallback = "") {
    return GetOption(config.properties, key, fallback);
  };

  const int64_t version = GetIntOption(config.properties, "hoodie.table.version", 0);
  if (version < 0 || version > kNewestVersion) {
    Refuse(base_path, "table version", std::to_string(version));
  }
  config.version = static_cast<int>(version);
  if (const std::string format = get("hoodie.table.format", "native"); format != "native") {
    Refuse(base_path, "the table format", format);
  }
  const std::string type = ToUpper(get("hoodie.table.type", "COPY_ON_WRITE"));
  if (type != "COPY_ON_WRITE" && type != "MERGE_ON_READ") Refuse(base_path, "the type", type);
  config.type = type == "MERGE_ON_READ" ? TableType::kMergeOnRead : TableType::kCopyOnWrite;

  config.name = get(kNameKey);
  config.database = get(kDatabaseKey);
  config.key_fields = SplitList(get("hoodie.table.recordkey.fields"));
  for (const std::string& field : SplitList(get("hoodie.table.partition.fields"))) {
    config.partition_fields.push_back(field.substr(0, field.find(':')));
  }
  config.ordering_fields =
      SplitList(get("hoodie.table.ordering.fields", get("hoodie.table.precombine.field")));
  config.base_format = ParseBaseFormat(config.properties, base_path);
  config.payload_class = get("hoodie.compaction.payload.class");
  config.merge_mode = InferMergeMode(config);
  config.populates_meta_fields =
      GetBoolOption(config.properties, "hoodie.populate.meta.fields", true);
  config.cdc_enabled = GetBoolOption(config.properties, "hoodie.table.cdc.enabled", false);
  config.metadata_partitions = SplitList(get("hoodie.table.metadata.partitions"));
  ParseTimelineSettings(config, base_path);
  return config;
}

std::optional<TableConfig> ReadTableConfig(Storage& storage, const std::string& base_path) {
  bool found = false;
  // The second try of the file itself covers a Java update that ends between the first two.
  for (const std::string& path :
       {ConfigPath(base_path), BackupPath(base_path), ConfigPath(base_path)}) {
    const auto text = ReadFileIfExists(storage, path);
    if (!text) continue;
    found = true;
    Options properties = ParseJavaProperties(*text, path);
    if (IsWhole(properties)) return ParseTableConfig(std::move(properties), base_path);
  }
  if (!found) return std::nullopt;
  Fail(ErrorKind::kCorrupt, "{} is damaged: it has no table name, or a wrong checksum",
       ConfigPath(base_path));
}

TableConfig RequireTableConfig(Storage& storage, const std::string& base_path) {
  auto config = ReadTableConfig(storage, base_path);
  if (!config) {
    Fail(ErrorKind::kNotFound, "{} is not a Hudi table: it has no {}/hoodie.properties", base_path,
         kMetaFolder);
  }
  return *std::move(config);
}

bool HasTableConfig(Storage& storage, const std::string& base_path) {
  return storage.Stat(ConfigPath(base_path)) || storage.Stat(BackupPath(base_path));
}

void WriteTableConfig(Storage& storage, const std::string& base_path, Options properties) {
  properties.insert_or_assign(std::string(kChecksumKey), Checksum(properties));
  storage.Put(ConfigPath(base_path), FormatJavaProperties(properties), Durability::kPowerLoss);
  storage.Delete(BackupPath(base_path));
}

void DeleteTableConfig(Storage& storage, const std::string& base_path) {
  storage.Delete(BackupPath(base_path));
  storage.Delete(ConfigPath(base_path));
}

}  // namespace lakelet::hudi
