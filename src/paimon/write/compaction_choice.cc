#include "paimon/write/compaction_choice.h"

#include <algorithm>

#include "paimon/read/file_groups.h"
#include "paimon/write/file_rewrite.h"

namespace lakelet::paimon {
namespace {

/// A file of level 0, or all those of another level.
struct SortedRun {
  int32_t level = 0;
  int64_t size_bytes = 0;
  /// Where it ends among the bucket's files.
  size_t end = 0;
  bool retracts = false;
};

std::vector<SortedRun> RunsOf(const Bucket& bucket) {
  std::vector<SortedRun> runs;
  for (size_t i = 0; i < bucket.files.size(); ++i) {
    const DataFile& file = bucket.files[i].file;
    if (runs.empty() || file.level == 0 || file.level != runs.back().level)
      runs.push_back({.level = file.level});
    runs.back().size_bytes += file.size_bytes;
    runs.back().end = i + 1;
    runs.back().retracts |= file.delete_rows != 0;
  }
  return runs;
}

int64_t BytesOf(std::span<const SortedRun> runs) {
  int64_t bytes = 0;
  for (const SortedRun& run : runs) bytes += run.size_bytes;
  return bytes;
}

/// Takes further runs while the next is not much larger than those taken.
size_t WithSimilar(const Options& options, std::span<const SortedRun> runs, size_t count) {
  const int64_t percent = 100 + GetIntOption(options, "compaction.size-ratio", 1);
  while (count < runs.size() &&
         BytesOf(runs.first(count)) * percent >= runs[count].size_bytes * 100)
    ++count;
  return count;
}

/// How many runs the table's options call for; zero if none.
size_t DueRuns(const Options& options, const WriteSettings& settings,
               std::span<const SortedRun> runs) {
  const int64_t full_every =
      GetIntOption(options, "full-compaction.delta-commits",
                   settings.changelog == ChangelogProducer::kFullCompaction ? 1 : 0);
  if (full_every > 0 && std::ranges::count(runs, 0, &SortedRun::level) >= full_every)
    return runs.size();
  if (std::ssize(runs) < settings.run_trigger) return 0;
  const int64_t amplification =
      GetIntOption(options, "compaction.max-size-amplification-percent", 200);
  if (BytesOf(runs.first(runs.size() - 1)) * 100 > amplification * runs.back().size_bytes)
    return runs.size();
  const size_t count = WithSimilar(options, runs, runs.size() - settings.run_trigger + 1);
  return count > 1 ? count : 0;
}

}  // namespace

std::optional<RunChoice> ChooseRuns(const TableState& table, const WriteSettings& settings,
                                    const Bucket& bucket, CompactionGoal goal) {
  const std::vector<SortedRun> runs = RunsOf(bucket);
  if (runs.empty()) return std::nullopt;
  const int32_t top = TopLevel(settings, bucket);
  size_t count = goal == CompactionGoal::kDue ? DueRuns(table.options(), settings, runs) : 0;
  if (goal == CompactionGoal::kFull) {
    const bool has_vectors =
        std::ranges::count(bucket.index, kDeletionVectorIndex, &IndexEntry::type) > 0;
    if (runs[0].level < top || runs[0].retracts || has_vectors) count = runs.size();
  }
  if (settings.looks_up()) {
    // Versions that no lookup has settled may meet their keys on any level.
    if (runs[0].level == 0 || (settings.vectors && PredatesVectors(table, bucket.files)))
      count = runs.size();
    const bool has_spent_deletes =
        goal == CompactionGoal::kDue && settings.vectors && runs[0].retracts;
    if (runs[0].level == 1 || has_spent_deletes)
      count = std::max(count, WithSimilar(table.options(), runs, 1));
  }
  if (count == 0) return std::nullopt;
  const int32_t lowest = settings.looks_up() ? 2 : 1;
  while (count < runs.size() && runs[count].level <= lowest) ++count;
  return RunChoice{runs[count - 1].end, count == runs.size() ? top : runs[count].level - 1};
}

std::vector<std::vector<ManifestEntry>> ChooseSmallFiles(const TableState& table,
                                                         const WriteSettings& settings,
                                                         const Bucket& bucket,
                                                         CompactionGoal goal) {
  // Rewriting this much costs about as much as a commit.
  constexpr int64_t kTinyBytes = 64 << 10;
  const bool is_full = goal == CompactionGoal::kFull;
  const int64_t least_files =
      is_full ? 2
              : std::max<int64_t>(2, GetIntOption(table.options(), "compaction.min.file-num", 5));
  const VectorLocations vectors = LocateVectors(table, bucket.index);
  const auto is_thinned = [&](const ManifestEntry& entry) {
    const auto vector = vectors.find(entry.file.name);
    return vector != vectors.end() &&
           (is_full || vector->second.range.cardinality.value_or(0) * 5 > entry.file.rows);
  };
  std::vector<std::vector<ManifestEntry>> lists(1);
  int64_t bytes = 0;
  for (const ManifestEntry& entry : bucket.files) {
    const int64_t size = entry.file.size_bytes;
    // A file waits for neighbours that add up to its size, so that each row is rewritten rarely.
    const bool joins = bytes < settings.small_file_bytes() && size < settings.small_file_bytes() &&
                       (is_full || size <= std::max(bytes, kTinyBytes) * 2);
    if (!joins) lists.emplace_back();
    bytes = (joins ? bytes : 0) + size;
    lists.back().push_back(entry);
  }
  std::erase_if(lists, [&](const auto& files) {
    return std::ssize(files) < least_files && std::ranges::none_of(files, is_thinned);
  });
  for (auto& files : lists) std::ranges::reverse(files);
  return lists;
}

}  // namespace lakelet::paimon
