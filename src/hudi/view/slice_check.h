#pragma once

#include <string>

#include "hudi/view/file_group.h"
#include "hudi/view/file_view.h"
#include "hudi/view/group_history.h"

namespace lakelet::hudi {

/// Holds the slice that was put together from a listing, which may have no files at all, against
/// what the commits say that it must contain. Throws Error (kNotFound or kCorrupt).
void CheckSlice(const FileView& view, const FileSlice& slice, const FileGroup& group,
                const GroupHistory& history);

/// Throws Error (kNotFound) if a clean may have removed files of the state at `time`.
void CheckNotCleaned(const TableState& table, const std::string& time);

}  // namespace lakelet::hudi
