#include "hudi/view/file_group.h"

#include <algorithm>
#include <tuple>

#include "storage/path.h"

namespace lakelet::hudi {

std::map<std::string, FileGroup> GroupFiles(const TableState& table, const std::string& partition,
                                            const std::vector<FileInfo>& files) {
  const std::string folder = JoinInside(table.base_path, partition);
  std::map<std::string, FileGroup> groups;
  for (const FileInfo& file : files) {
    if (file.is_folder) continue;
    if (const auto base = ParseBaseFileName(file.name)) {
      groups[base->file_id].bases.push_back(
          {*base, file.name, JoinPath(folder, file.name), file.size_bytes});
    } else if (const auto log = ParseLogFileName(file.name)) {
      groups[log->file_id].logs.push_back(
          {*log, file.name, JoinPath(folder, file.name), file.size_bytes});
    }
  }
  for (auto& [file_id, group] : groups) {
    std::ranges::sort(group.bases, {},
                      [](const BaseFile& base) { return std::tie(base.instant, base.name); });
    std::ranges::sort(group.logs, {}, [](const LogFile& log) {
      return std::tie(log.instant, log.version, log.write_token, log.is_cdc);
    });
  }
  return groups;
}

bool LogFollows(const Timeline& timeline, const LogFileName& log, const std::string& base_instant) {
  if (log.instant >= base_instant) return true;
  return timeline.has_completion_times() &&
         timeline.CompletionTime(log.instant).value_or(base_instant) >= base_instant;
}

}  // namespace lakelet::hudi
