#pragma once

// Finding a branch's schemas, snapshots, tags and consumers. Each call looks at storage afresh.

#include <map>
#include <vector>

#include "paimon/meta/table_state.h"

namespace lakelet::paimon {

/// The numbers N of the files in a folder that are named `prefix` and N, in ascending order.
std::vector<int64_t> NumberedFiles(Storage& storage, const std::string& folder,
                                   std::string_view prefix);

/// Both ascend.
std::vector<int64_t> SchemaIds(const TableState& table);
std::vector<int64_t> SnapshotIds(const TableState& table);

std::optional<SnapshotInfo> FindSnapshot(const TableState& table, int64_t id);
/// Throws Error (kNotFound) if it has expired or never was.
SnapshotInfo LoadSnapshot(const TableState& table, int64_t id);
/// Trusts the `LATEST` hint only where the files bear it out.
std::optional<SnapshotInfo> FindLatestSnapshot(const TableState& table);
/// Oldest first.
std::vector<SnapshotInfo> LoadSnapshots(const TableState& table);

std::optional<SnapshotInfo> FindTag(const TableState& table, std::string_view name);
std::map<std::string, SnapshotInfo> LoadTags(const TableState& table);

/// Sorted, and without the main branch.
std::vector<std::string> BranchNames(const TableState& table);

/// For each streaming reader, the next snapshot that it needs.
std::map<std::string, int64_t> LoadConsumers(const TableState& table);

}  // namespace lakelet::paimon
