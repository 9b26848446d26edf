#include "paimon/alter/properties.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "paimon/meta/live_files.h"
#include "paimon/meta/options.h"

namespace lakelet::paimon {
namespace {

/// Fixed by the first snapshot.
constexpr auto kFixedOptions =
    std::to_array<std::string_view>({"aggregation.remove-record-on-delete",
                                     "blob-descriptor-field",
                                     "blob-field",
                                     "blob-view-field",
                                     "bucket-function.type",
                                     "bucket-key",
                                     "data-evolution.enabled",
                                     "data-file.path-directory",
                                     "dynamic-bucket.initial-buckets",
                                     "force-lookup",
                                     "index-file-in-data-file-dir",
                                     "merge-engine",
                                     "partial-update.remove-record-on-delete",
                                     "partial-update.remove-record-on-sequence-group",
                                     "partition.default-name",
                                     "partition.legacy-name",
                                     "pk-clustering-override",
                                     "primary-key.nullable",
                                     "row-tracking.enabled",
                                     "rowkind.field",
                                     "sequence.snapshot-ordering"});

[[noreturn]] void Refuse(const TableState& table, std::string_view key, std::string_view reason) {
  Fail(ErrorKind::kInvalid, "cannot change '{}' of the table at {}: {}", key, table.location,
       reason);
}

/// Whether the files give the same rows with deletion vectors, where readers do not merge, as
/// without.
bool IsFullyCompacted(const TableState& table, const SnapshotInfo& snapshot) {
  for (const IndexEntry& entry : ReadIndexManifest(table, snapshot.index_manifest)) {
    if (entry.type == kDeletionVectorIndex) return false;
  }
  if (!table.schema.has_primary_key()) return true;
  std::map<std::pair<BinaryRow, int32_t>, int32_t> levels;
  return std::ranges::all_of(LiveFiles(table, snapshot), [&](const ManifestEntry& entry) {
    const int32_t level =
        levels.try_emplace({entry.partition, entry.bucket}, entry.file.level).first->second;
    return level > 0 && level == entry.file.level && entry.file.delete_rows.value_or(0) == 0;
  });
}

void CheckAgainstFiles(const TableState& table, const SnapshotInfo& snapshot,
                       const Options& after) {
  const Options& before = table.options();
  for (const std::string_view key : kFixedOptions) {
    if (FindOption(before, key) != FindOption(after, key))
      Refuse(table, key, "the table has been written to");
  }
  if ((GetIntOption(before, "bucket", -1) == -1) != (GetIntOption(after, "bucket", -1) == -1)) {
    Refuse(table, "bucket", "buckets stay fixed or dynamic once the table has been written to");
  }
  if (IgnoresDeletes(before) && !IgnoresDeletes(after))
    Refuse(table, "ignore-delete", "deletes that were ignored would take effect");
  if (GetBoolOption(before, "ignore-update-before", false) &&
      !GetBoolOption(after, "ignore-update-before", false)) {
    Refuse(table, "ignore-update-before", "retractions that were ignored would take effect");
  }
  if (HasDeletionVectors(before) == HasDeletionVectors(after)) return;
  if (!GetBoolOption(after, "deletion-vectors.modifiable", false) ||
      !IsFullyCompacted(table, snapshot)) {
    Refuse(table, "deletion-vectors.enabled",
           "first run sys.compact and set 'deletion-vectors.modifiable' = 'true'");
  }
}

}  // namespace

void ChangeOptions(const TableState& table, const ChangeProperties& change, TableSchema& schema) {
  for (const auto& [key, keys] : {std::pair("primary-key", &schema.primary_keys),
                                  std::pair("partition", &schema.partition_keys)}) {
    const auto value = FindOption(change.set, key);
    if ((value && SplitList(*value) != *keys) || std::ranges::count(change.unset, key) > 0)
      Refuse(table, key, "it is set when a table is created");
  }
  if (change.set.contains("path")) Refuse(table, "path", "it is where the table is");
  Options options = schema.options;
  options["comment"] = schema.comment;
  for (const std::string& key : change.unset) options.erase(key);
  options = Overlay(std::move(options), change.set);
  schema.comment = GetOption(options, "comment");
  for (const char* key : {"primary-key", "partition", "comment"}) options.erase(key);
  if (table.latest) CheckAgainstFiles(table, *table.latest, options);
  schema.options = std::move(options);
}

Options WithColumnRenamed(const Options& options, const std::string& old_name,
                          const std::string& new_name) {
  constexpr std::string_view kFields = "fields.";
  const auto renamed = [&](std::string_view list) {
    std::vector<std::string> names = SplitList(list);
    std::ranges::replace(names, old_name, new_name);
    return Join(names, ",");
  };
  Options result;
  for (const auto& [key, value] : options) {
    const bool lists_columns = key == "bucket-key" || key == "sequence.field" ||
                               key == "rowkind.field" || key.ends_with("sequence-group") ||
                               (key.starts_with("file-index.") && key.ends_with(".columns"));
    std::string new_key = key;
    if (const size_t end = key.find('.', kFields.size());
        key.starts_with(kFields) && end != std::string::npos) {
      new_key.replace(kFields.size(), end - kFields.size(),
                      renamed(key.substr(kFields.size(), end - kFields.size())));
    }
    result[new_key] = lists_columns ? renamed(value) : value;
  }
  return result;
}

}  // namespace lakelet::paimon
