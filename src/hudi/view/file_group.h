#pragma once

#include <map>
#include <string>
#include <vector>

#include "hudi/table_state.h"
#include "hudi/view/file_slice.h"

namespace lakelet::hudi {

/// Every file that carries one file id, committed or not.
struct FileGroup {
  /// Oldest first.
  std::vector<BaseFile> bases;
  /// In the order in which they apply, change-data files included.
  std::vector<LogFile> logs;
};

/// Sorts a partition's files into groups, by file id.
std::map<std::string, FileGroup> GroupFiles(const TableState& table, const std::string& partition,
                                            const std::vector<FileInfo>& files);

/// Whether a log is newer than the base file of `base_instant`, which then lacks its changes.
/// From version 8 that includes a log which was begun before that instant and completed after it.
bool LogFollows(const Timeline& timeline, const LogFileName& log, const std::string& base_instant);

}  // namespace lakelet::hudi
