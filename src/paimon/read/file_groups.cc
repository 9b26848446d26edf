#include "paimon/read/file_groups.h"

#include <algorithm>
#include <set>

#include <arrow/type.h>

#include "paimon/meta/options.h"

namespace lakelet::paimon {
namespace {

using Bound = std::vector<Value>;

bool Before(const Bound& a, const Bound& b) {
  return std::ranges::lexicographical_compare(
      a, b, [](const Value& x, const Value& y) { return Compare(x, y) < 0; });
}

struct Interval {
  Bound min;
  Bound max;
  ManifestEntry* entry = nullptr;
};

void AppendOverlapping(std::vector<Interval> intervals, std::vector<FileGroup>& groups) {
  std::ranges::stable_sort(intervals, Before, &Interval::min);
  const Bound* end = nullptr;
  for (const Interval& interval : intervals) {
    if (end == nullptr || Before(*end, interval.min)) groups.emplace_back();
    if (end == nullptr || Before(*end, interval.max)) end = &interval.max;
    FileGroup& group = groups.back();
    group.needs_merge = !group.files.empty();
    group.files.push_back(std::move(*interval.entry));
  }
}

void GroupBucket(const TableState& table, std::vector<ManifestEntry> bucket,
                 std::vector<FileGroup>& groups) {
  const bool is_settled = SkipsLevelZero(table.schema) && !PredatesVectors(table, bucket);
  if (table.schema.has_primary_key() && !is_settled) {
    std::ranges::move(GroupByKeyRange(table.schema, std::move(bucket)), std::back_inserter(groups));
    return;
  }
  const bool by_row_id = EvolvesData(table.options());
  std::vector<Interval> intervals;
  for (ManifestEntry& entry : bucket) {
    const DataFile& file = entry.file;
    if (by_row_id && file.first_row_id) {
      intervals.push_back({{*file.first_row_id}, {*file.first_row_id + file.rows - 1}, &entry});
    } else if (!is_settled || file.level > 0) {
      groups.emplace_back().files.push_back(std::move(entry));
    }
  }
  AppendOverlapping(std::move(intervals), groups);
}

}  // namespace

std::vector<FileGroup> GroupByKeyRange(const TableSchema& schema,
                                       std::vector<ManifestEntry> files) {
  const arrow::FieldVector key = FieldsAt(schema, KeyColumns(schema));
  std::vector<Interval> intervals;
  intervals.reserve(files.size());
  for (ManifestEntry& entry : files) {
    intervals.push_back(
        {DecodeRow(entry.file.min_key, key), DecodeRow(entry.file.max_key, key), &entry});
  }
  std::vector<FileGroup> groups;
  AppendOverlapping(std::move(intervals), groups);
  return groups;
}

bool PredatesVectors(const TableState& table, std::span<const ManifestEntry> bucket) {
  std::set<int32_t> levels;
  for (const ManifestEntry& entry : bucket) {
    if (entry.file.schema_id != table.schema.id &&
        !SkipsLevelZero(*LoadSchema(table, entry.file.schema_id))) {
      levels.insert(entry.file.level);
    }
  }
  return levels.size() > 1 || levels.contains(0);
}

std::vector<FileGroup> GroupFiles(const TableState& table, std::vector<ManifestEntry> files) {
  std::erase_if(files, [](const ManifestEntry& entry) { return entry.bucket == kPostponedBucket; });
  const auto bucket_of = [](const ManifestEntry& entry) {
    return std::tie(entry.partition, entry.bucket);
  };
  std::ranges::stable_sort(files, {}, bucket_of);
  std::vector<FileGroup> groups;
  for (auto first = files.begin(); first != files.end();) {
    const auto end = std::ranges::upper_bound(first, files.end(), bucket_of(*first), {}, bucket_of);
    GroupBucket(table, {std::move_iterator(first), std::move_iterator(end)}, groups);
    first = end;
  }
  return groups;
}

}  // namespace lakelet::paimon
