#pragma once

// Which commits an incremental or change query covers.
//
// From table version 8 the bounds are completion times, so a slow writer falls into a later range.
// Before, they are requested times, and a range ends before the earliest pending write.

#include <string>
#include <string_view>
#include <vector>

#include "hudi/table_state.h"
#include "hudi/view/file_view.h"
#include "table/table.h"

namespace lakelet::hudi {

struct CommitRange {
  /// Not part of the range. Empty for `earliest`.
  std::string begin;
  /// The state of the table at the end of the range.
  ViewOptions end;
  /// Active and archived, by requested time.
  std::vector<Instant> commits;
};

/// Throws Error (kInvalid) for a bound that is no point in time, or an end before the beginning.
CommitRange ResolveRange(const TableState& table, const ReadOptions& options);

/// The state that a commit left behind, and the one that it found.
ViewOptions StateAfter(const TableConfig& config, const Instant& commit);
ViewOptions StateBefore(const TableConfig& config, const Instant& commit);

/// Changes are traced by each row's key and commit time. Throws Error (kUnsupported) without them.
void RequireMetaColumns(const TableState& table);

/// Throws Error (kNotFound) for a file of a commit in the range.
[[noreturn]] void FailCleaned(std::string_view instant, std::string_view path);

}  // namespace lakelet::hudi
