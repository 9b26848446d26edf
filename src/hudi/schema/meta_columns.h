#pragma once

// The columns that Hudi puts in front of every row.

#include <array>
#include <string_view>

namespace lakelet::hudi {

/// Positions in TableSchema::visible and TableSchema::stored.
inline constexpr int kCommitTimeColumn = 0;
inline constexpr int kCommitSequenceColumn = 1;
inline constexpr int kRecordKeyColumn = 2;
inline constexpr int kPartitionPathColumn = 3;
inline constexpr int kFileNameColumn = 4;

inline constexpr std::array<std::string_view, 5> kMetaColumns = {
    "_hoodie_commit_time", "_hoodie_commit_seqno", "_hoodie_record_key", "_hoodie_partition_path",
    "_hoodie_file_name"};

/// A sixth, in Flink's changelog tables. A row marked `D` or `-U` is a deletion.
inline constexpr std::string_view kOperationColumn = "_hoodie_operation";

/// In any letter case.
bool IsMetaColumn(std::string_view name);

}  // namespace lakelet::hudi
