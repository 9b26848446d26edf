#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include <arrow/type.h>

#include "base/parallel.h"
#include "hudi/metadata/index_changes.h"

namespace lakelet::hudi {
namespace {

/// A file of a slice that is current once the commit has completed.
struct LiveFile {
  const FileSlice* slice = nullptr;
  /// Null for the base file.
  const LogFile* log = nullptr;
  bool is_new = false;
  /// For each column: its key in `column_stats`, and its statistics once they are known.
  std::vector<std::string> keys;
  std::vector<std::optional<ColumnStats>> stats;
  /// The columns that the index has no record of.
  std::vector<bool> unrecorded;

  [[nodiscard]] const std::string& name() const {
    return log != nullptr ? log->name : slice->base.value().name;
  }
};

bool Holds(const std::optional<FileSlice>& slice, const std::string& name) {
  return slice && ((slice->base && slice->base->name == name) ||
                   std::ranges::count(slice->logs, name, &LogFile::name) > 0);
}

std::vector<LiveFile> LiveFiles(const GroupChanges& groups, const IndexedColumns& columns,
                                bool only_new) {
  std::vector<LiveFile> files;
  for (const auto& [partition, changes] : groups) {
    std::vector<std::string> prefixes;
    for (const std::string& column : columns.Names())
      prefixes.push_back(StatsKey(column, partition));
    for (const GroupChange& group : changes) {
      if (!group.after) continue;
      const auto add = [&](const LogFile* log) {
        LiveFile file{.slice = &*group.after, .log = log};
        file.is_new = !Holds(group.before, file.name());
        if (only_new && !file.is_new) return;
        const std::string hash = FileHash(file.name());
        for (const std::string& prefix : prefixes) file.keys.push_back(prefix + hash);
        file.stats.resize(columns.size());
        file.unrecorded.assign(columns.size(), true);
        files.push_back(std::move(file));
      };
      if (group.after->base) add(nullptr);
      for (const LogFile& log : group.after->logs) add(&log);
    }
  }
  return files;
}

void LookUpOldFiles(const MetadataTable& stored, const IndexedColumns& columns,
                    std::vector<LiveFile>& files) {
  std::vector<std::string> keys;
  std::unordered_map<std::string_view, std::pair<LiveFile*, size_t>> places;
  for (LiveFile& file : files) {
    for (size_t i = 0; i < columns.size() && !file.is_new; ++i) {
      keys.push_back(file.keys[i]);
      places[file.keys[i]] = {&file, i};
    }
  }
  stored.Lookup(stored.Slices(MetadataIndex::kColumnStats), std::move(keys),
                [&](std::string_view key, const nlohmann::json& record) {
                  const auto [file, i] = places.at(key);
                  file->stats[i] = StatsOf(record, *columns[i].type());
                  file->unrecorded[i] = false;
                });
}

void MeasureWhatIsMissing(const TableState& table, const IndexedColumns& columns, LiveFile& file) {
  if (std::ranges::all_of(file.stats, [](const auto& stats) { return stats.has_value(); })) return;
  FileStats measured = file.log != nullptr ? LogFileStats(table, columns, *file.log)
                                           : BaseFileStats(table, columns, file.slice->partition,
                                                           file.slice->base.value());
  for (size_t i = 0; i < measured.size(); ++i) {
    if (!file.stats[i]) file.stats[i] = std::move(measured[i]);
  }
}

}  // namespace

void AddStatistics(const TableState& table, const MetadataTable* stored,
                   const IndexedColumns& columns, const GroupChanges& groups, bool of_partitions,
                   ChangeSet& changes) {
  std::vector<LiveFile> files = LiveFiles(groups, columns, !of_partitions);
  if (stored != nullptr) LookUpOldFiles(*stored, columns, files);
  ParallelFor(files.size(), [&](size_t i) { MeasureWhatIsMissing(table, columns, files[i]); });

  std::map<std::string, FileStats> totals;
  for (const auto& [partition, unused] : groups) totals[partition].resize(columns.size());
  for (const LiveFile& file : files) {
    for (size_t i = 0; i < columns.size(); ++i) {
      const std::optional<ColumnStats>& stats = file.stats[i];
      if (!stats) continue;
      totals[file.slice->partition][i].Add(*stats);
      if (!file.unrecorded[i]) continue;
      changes.Put(MetadataIndex::kColumnStats, file.keys[i],
                  EncodeStats(RecordType::kColumnStats, file.name(), columns[i], *stats,
                              columns.file_version));
    }
  }
  if (!of_partitions) return;

  for (const auto& [partition, total] : totals) {
    for (size_t i = 0; i < columns.size(); ++i) {
      std::string key = StatsKey(columns[i].name(), partition);
      if (total[i].rows == 0) {
        changes.Delete(MetadataIndex::kPartitionStats, std::move(key));
      } else {
        changes.Put(MetadataIndex::kPartitionStats, std::move(key),
                    EncodeStats(RecordType::kPartitionStats, partition, columns[i], total[i],
                                columns.partition_version));
      }
    }
  }
}

}  // namespace lakelet::hudi
