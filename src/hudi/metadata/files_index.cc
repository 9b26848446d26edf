#include <algorithm>
#include <utility>

#include "hudi/metadata/index_changes.h"
#include "hudi/metadata/record.h"
#include "storage/path.h"

namespace lakelet::hudi {
namespace {

void PutNames(ChangeSet& changes, const std::map<std::string, NameChanges>& files,
              const NameChanges& partitions) {
  changes.Put(MetadataIndex::kFiles, std::string(kAllPartitionsKey),
              EncodeNames(RecordType::kPartitions, partitions));
  for (const auto& [partition, names] : files) {
    changes.Put(MetadataIndex::kFiles, PartitionKey(partition),
                EncodeNames(RecordType::kFiles, names));
  }
}

void PutAdded(ChangeSet& changes, const std::map<std::string, NameChanges>& files) {
  NameChanges partitions;
  for (const auto& [partition, names] : files) partitions[PartitionKey(partition)] = 0;
  PutNames(changes, files, partitions);
}

bool IsCommittedFile(const TableState& table, const FileInfo& file) {
  if (file.is_folder || file.size_bytes == 0) return false;
  if (const auto base = ParseBaseFileName(file.name)) {
    return table.timeline.IsCommitted(base->instant);
  }
  const auto log = ParseLogFileName(file.name);
  if (!log) return false;
  // Before version 8, and so in upgraded tables, a log bears the instant of its slice.
  const Instant* instant = table.timeline.Find(log->instant);
  return table.config.timeline_layout < 2 || table.timeline.IsCommitted(log->instant) ||
         (instant != nullptr && instant->action == Action::kCompaction && !log->is_cdc);
}

}  // namespace

void AddCommittedFiles(const CommitMetadata& metadata, ChangeSet& changes) {
  std::map<std::string, NameChanges> files;
  for (const WriteStat& stat : metadata.stats) {
    if (stat.path.empty()) continue;
    NameChanges& names = files[stat.partition];
    auto& size = names[std::string(BaseName(stat.path))];
    size = std::max(size.value_or(0), stat.file_size_bytes);
    for (const auto& [path, size_bytes] : stat.cdc_files) {
      names[std::string(BaseName(path))] = size_bytes;
    }
  }
  PutAdded(changes, files);
}

void AddStoredFiles(const FileView& view, ChangeSet& changes) {
  const auto listing = StorageListing(view.table());
  std::map<std::string, NameChanges> files;
  for (const std::string& partition : view.Partitions()) {
    for (const FileInfo& file : listing->Files(partition)) {
      if (IsCommittedFile(view.table(), file)) files[partition][file.name] = file.size_bytes;
    }
  }
  PutAdded(changes, files);
}

void RemoveVanishedFiles(const MetadataTable& stored, const std::vector<std::string>& partitions,
                         ChangeSet& changes) {
  const TableState& table = stored.data();
  const std::vector<std::string> columns =
      stored.Has(MetadataIndex::kColumnStats)
          ? ChooseIndexedColumns(table, ReadIndexDefinitions(table)).Names()
          : std::vector<std::string>();
  std::vector<std::string> keys;
  keys.reserve(partitions.size());
  for (const std::string& partition : partitions) keys.push_back(PartitionKey(partition));

  std::map<std::string, NameChanges> files;
  NameChanges dropped;
  const auto compare = [&](std::string_view key, const nlohmann::json& record) {
    const std::string partition = PartitionOfKey(key);
    const std::vector<FileInfo> present =
        table.storage().List(JoinInside(table.base_path, partition));
    for (const auto& [name, size] : NamesOf(record)) {
      if (std::ranges::binary_search(present, name, {}, &FileInfo::name)) continue;
      if (!present.empty()) files[partition][name] = std::nullopt;
      const std::string hash = FileHash(name);
      for (const std::string& column : columns) {
        changes.Delete(MetadataIndex::kColumnStats, StatsKey(column, partition) + hash);
      }
    }
    if (present.empty()) {
      dropped[std::string(key)] = std::nullopt;
      changes.Delete(MetadataIndex::kFiles, std::string(key));
    }
  };
  stored.Lookup(stored.Slices(MetadataIndex::kFiles), std::move(keys), compare);
  PutNames(changes, files, dropped);
}

}  // namespace lakelet::hudi
