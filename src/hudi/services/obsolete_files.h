#pragma once

#include <string>
#include <vector>

#include "hudi/services/retention.h"
#include "hudi/view/file_group.h"
#include "hudi/view/group_history.h"

namespace lakelet::hudi {

/// The time from which every state must stay readable. It is no later than any pending write, nor
/// than the newest commit. The table has commits.
std::string CleanHorizon(const TableState& table, const Retention& retention);

/// The names of the group's files that no retained state, savepoint or pending plan needs.
/// As in Java, the state just before the horizon is retained too.
std::vector<std::string> ObsoleteFiles(const Timeline& timeline, const Retention& retention,
                                       const std::string& horizon, const FileGroup& group,
                                       const GroupHistory& history);

}  // namespace lakelet::hudi
