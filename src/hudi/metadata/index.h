#pragma once

// The indexes of the metadata table that we read and maintain, and how their records are keyed.
// docs/formats/hudi-metadata-table.md has the whole picture.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "hudi/table_config.h"

namespace lakelet::hudi {

enum class MetadataIndex : uint8_t { kFiles, kColumnStats, kPartitionStats, kRecords };

inline constexpr std::array kMetadataIndexes = {MetadataIndex::kFiles, MetadataIndex::kColumnStats,
                                                MetadataIndex::kPartitionStats,
                                                MetadataIndex::kRecords};

/// The index's partition of the metadata table, such as `column_stats`.
std::string_view IndexName(MetadataIndex index);

/// Whether the data table says that the index is there and finished.
bool HasIndex(const TableConfig& config, MetadataIndex index);

/// What the ids of an index's file groups start with.
std::string GroupPrefix(MetadataIndex index);
/// The same for the groups that serve one data partition in a partitioned record index.
std::string PartitionedGroupPrefix(std::string_view partition);
bool IsPartitionedGroup(std::string_view file_id);
std::string GroupId(std::string_view prefix, size_t number);

/// Which of `groups` file groups, in the order of their ids, holds a key.
size_t GroupOfKey(std::string_view key, size_t groups);

/// The key of the `files` record that lists the partitions.
inline constexpr std::string_view kAllPartitionsKey = "__all_partitions__";

/// A partition's key in `files`, which is never empty, and the way back.
std::string PartitionKey(std::string_view partition);
std::string PartitionOfKey(std::string_view key);

/// A key of `partition_stats`. With FileHash() appended it is a key of `column_stats`.
std::string StatsKey(std::string_view column, std::string_view partition);
std::string FileHash(std::string_view file_name);

}  // namespace lakelet::hudi
