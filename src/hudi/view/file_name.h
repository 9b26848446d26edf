#pragma once

// Names of the files in a partition:
//
//   base  FILEID_TOKEN_INSTANT.parquet (or .orc, .hfile)
//   log   .FILEID_INSTANT.log.VERSION_TOKEN, with `.cdc` appended for change data
//
// Before version 8 a log's instant is that of its slice; from then on, that of its own commit.

#include <optional>
#include <string>
#include <string_view>

#include "hudi/table_config.h"

namespace lakelet::hudi {

inline constexpr std::string_view kPartitionMetadataFile = ".hoodie_partition_metadata";

struct BaseFileName {
  std::string file_id;
  std::string write_token;
  std::string instant;
  BaseFormat format = BaseFormat::kParquet;
};

struct LogFileName {
  std::string file_id;
  std::string instant;
  int version = 1;
  /// Empty in the oldest tables.
  std::string write_token;
  bool is_cdc = false;
};

/// Empty for any other kind of name.
std::optional<BaseFileName> ParseBaseFileName(std::string_view name);
std::optional<LogFileName> ParseLogFileName(std::string_view name);

std::string FormatFileName(const BaseFileName& name);
std::string FormatFileName(const LogFileName& name);

}  // namespace lakelet::hudi
