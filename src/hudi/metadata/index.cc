#include "hudi/metadata/index.h"

#include <algorithm>
#include <cstdlib>

#include <arrow/util/base64.h>
#include <fmt/format.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/bytes.h"
#include "codec/md5.h"
#include "table/java_text.h"

namespace lakelet::hudi {
namespace {

constexpr std::array<std::string_view, 4> kNames = {"files", "column_stats", "partition_stats",
                                                    "record_index"};
constexpr std::array<std::string_view, 4> kPrefixes = {"files-", "col-stats-", "partition-stats-",
                                                       "record-index-"};
constexpr std::string_view kUnpartitionedKey = ".";

std::string NameHash(std::string_view name) {
  constexpr uint64_t kSeed = 0xFFFFFFFFDABADABA;
  std::string hash;
  AppendBigEndian(hash, XXH64(name.data(), name.size(), kSeed));
  return arrow::util::base64_encode(hash);
}

}  // namespace

std::string_view IndexName(MetadataIndex index) { return kNames.at(static_cast<size_t>(index)); }

bool HasIndex(const TableConfig& config, MetadataIndex index) {
  return std::ranges::count(config.metadata_partitions, IndexName(index)) > 0;
}

std::string GroupPrefix(MetadataIndex index) {
  return std::string(kPrefixes.at(static_cast<size_t>(index)));
}

std::string PartitionedGroupPrefix(std::string_view partition) {
  constexpr std::string_view kEscaped = "\"#%'*/:=?\\\x7F{[]^_-";
  std::string prefix = GroupPrefix(MetadataIndex::kRecords);
  for (const char letter : partition) {
    const auto byte = static_cast<uint8_t>(letter);
    const bool escape = byte < ' ' || kEscaped.find(letter) != std::string_view::npos;
    prefix += escape ? fmt::format("%{:02X}", byte) : std::string(1, letter);
  }
  return prefix + '-';
}

bool IsPartitionedGroup(std::string_view file_id) { return std::ranges::count(file_id, '-') == 4; }

std::string GroupId(std::string_view prefix, size_t number) {
  return fmt::format("{}{:04}-0", prefix, number);
}

size_t GroupOfKey(std::string_view key, size_t groups) {
  return groups == 1 ? 0 : static_cast<size_t>(std::abs(int64_t{JavaHashCode(key)})) % groups;
}

std::string PartitionKey(std::string_view partition) {
  return std::string(partition.empty() ? kUnpartitionedKey : partition);
}

std::string PartitionOfKey(std::string_view key) {
  return std::string(key == kUnpartitionedKey ? "" : key);
}

std::string StatsKey(std::string_view column, std::string_view partition) {
  return NameHash(column) + NameHash(PartitionKey(partition));
}

std::string FileHash(std::string_view file_name) {
  return arrow::util::base64_encode(Md5(file_name));
}

}  // namespace lakelet::hudi
