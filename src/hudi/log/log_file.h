#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hudi/log/log_block.h"
#include "storage/storage.h"

namespace lakelet::hudi {

/// All blocks of a log file in stored order, torn ones included. Reads only their headers.
/// Throws Error (kCorrupt) for what no interrupted write leaves behind.
std::vector<LogBlock> ListBlocks(Storage& storage, const std::string& path);

/// Whether the write with this requested time belongs to the snapshot being read.
using IsVisible = std::function<bool(std::string_view instant)>;

/// Sees what ListBlocks() found in the file at this position among the paths.
using InspectFile = std::function<void(size_t file, std::span<const LogBlock> blocks)>;

/// The data and delete blocks to merge, oldest first, from a file slice's log files in their order.
///
/// Leaves out invisible and rolled-back writes, and puts the result of a log compaction in the
/// place of its inputs. Blocks that a retried task wrote twice both stay, as in Java: merging by
/// key absorbs them. Throws Error (kCorrupt) if a visible write's block is torn and no other
/// attempt wrote it again.
std::vector<LogBlock> LiveBlocks(Storage& storage, std::span<const std::string> paths,
                                 const IsVisible& is_visible, const InspectFile& inspect = nullptr);

}  // namespace lakelet::hudi
