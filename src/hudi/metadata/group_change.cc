#include "hudi/metadata/group_change.h"

#include <algorithm>
#include <set>
#include <utility>

#include "storage/path.h"

namespace lakelet::hudi {
namespace {

/// Keeps the logs that were written while the compaction at `time` was pending, if it is one.
void DropMergedLogs(const Timeline& timeline, const std::string& time, FileSlice& slice) {
  const Instant* instant = timeline.Find(time);
  if (instant == nullptr || instant->requested_action != Action::kCompaction) {
    slice.logs.clear();
    return;
  }
  for (const PlannedSlice& planned : timeline.CompactionPlanOf(*instant).slices) {
    if (planned.partition != slice.partition || planned.file_id != slice.file_id) continue;
    std::erase_if(slice.logs, [&](const LogFile& log) {
      return std::ranges::count(planned.log_files, log.name) > 0;
    });
  }
}

void Apply(const TableState& table, const std::string& time, const WriteStat& stat,
           FileSlice& slice) {
  const std::string name(BaseName(stat.path));
  const std::string path = JoinPath(table.base_path, stat.path);
  if (const auto base = ParseBaseFileName(name)) {
    slice.base = {*base, name, path, stat.file_size_bytes};
    slice.base_instant = time;
    DropMergedLogs(table.timeline, time, slice);
  } else if (const auto log = ParseLogFileName(name); log && !log->is_cdc) {
    slice.logs.push_back({*log, name, path, stat.file_size_bytes});
  }
}

}  // namespace

GroupChanges ChangesOfCommit(const FileView& view, const std::string& time,
                             const CommitMetadata& metadata) {
  std::set<std::string_view> written;
  for (const WriteStat& stat : metadata.stats) written.insert(BaseName(stat.path));
  std::map<std::string, std::map<std::string, GroupChange>> partitions;
  const auto groups_of = [&](const std::string& partition) -> auto& {
    const auto [entry, is_new] = partitions.try_emplace(partition);
    if (is_new) {
      for (FileSlice slice : view.Slices(partition)) {
        // Before version 8 the view cannot tell this commit's logs from committed ones.
        std::erase_if(slice.logs, [&](const LogFile& log) { return written.contains(log.name); });
        entry->second[slice.file_id] = {.before = slice, .after = slice};
      }
    }
    return entry->second;
  };

  for (const WriteStat& stat : metadata.stats) {
    if (stat.path.empty()) continue;
    GroupChange& group = groups_of(stat.partition)[stat.file_id];
    if (!group.after) {
      group.after = {.partition = stat.partition, .file_id = stat.file_id, .base_instant = time};
    }
    Apply(view.table(), time, stat, *group.after);
    group.inserts |= !group.before || (stat.inserts > 0 && !metadata.compacted);
    group.deletes |= stat.deletes > 0 && !metadata.compacted;
  }
  for (const auto& [partition, file_ids] : metadata.replaced) {
    for (const std::string& file_id : file_ids) {
      GroupChange& group = groups_of(partition)[file_id];
      group.after.reset();
      group.deletes = true;
    }
  }

  GroupChanges changes;
  for (auto& [partition, groups] : partitions) {
    for (auto& [file_id, group] : groups) changes[partition].push_back(std::move(group));
  }
  return changes;
}

GroupChanges ChangesFromNothing(const FileView& view) {
  GroupChanges changes;
  for (const FileSlice& slice : view.Select().slices) {
    changes[slice.partition].push_back({.after = slice, .inserts = true});
  }
  return changes;
}

}  // namespace lakelet::hudi
