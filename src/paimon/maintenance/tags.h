#pragma once

// Tags and branches: names that keep snapshots from expiring.

#include "paimon/commit/table_lock.h"

namespace lakelet::paimon {

/// Throws Error (kNotFound) if there is none.
SnapshotInfo LoadTag(const TableState& table, const std::string& name);

/// The snapshot that a tag holds, as its own file would have it.
SnapshotInfo WithoutTag(SnapshotInfo tag);

/// The snapshot with this id, from a tag if it has expired. Throws Error (kNotFound).
SnapshotInfo LoadSnapshotOrTagged(const TableState& table, int64_t id);

/// Tags a snapshot, by default the latest. Throws Error (kAlreadyExists) if the name is taken.
void CreateTag(const TableState& table, const std::string& name, std::optional<int64_t> snapshot_id,
               std::optional<std::chrono::milliseconds> retained);

/// Also deletes the files that only these tags kept. As in Java, a name that is no tag is ignored.
void DeleteTags(const TableState& table, std::span<const std::string> names, const TableLock& lock);

/// The same for those whose `time_retained` has passed.
void DeleteLapsedTags(const TableState& table, const TableLock& lock);

/// The branch starts at a tag, or else empty. Throws Error (kAlreadyExists) if the name is taken.
void CreateBranch(const TableState& table, const std::string& name,
                  const std::optional<std::string>& tag);

/// Also deletes the files that only this branch used.
void DeleteBranch(const TableState& table, const std::string& name);

}  // namespace lakelet::paimon
