#include <unordered_set>
#include <utility>

#include <arrow/array/array_binary.h>

#include "base/parallel.h"
#include "hudi/metadata/index_changes.h"
#include "hudi/metadata/record.h"
#include "hudi/read/slice_reader.h"
#include "hudi/schema/meta_columns.h"
#include "hudi/timeline/instant_time.h"

namespace lakelet::hudi {
namespace {

/// The keys of the live rows; with `written_at`, only of those which that commit wrote.
std::vector<std::string> LiveKeys(const std::vector<SplitPart>& parts,
                                  std::string_view written_at) {
  std::vector<int> columns = {kRecordKeyColumn};
  Predicate filter;
  if (!written_at.empty()) {
    columns.push_back(kCommitTimeColumn);
    filter = {.kind = Predicate::Kind::kIn,
              .column = kCommitTimeColumn,
              .values = {std::string(written_at)}};
  }
  std::vector<std::string> keys;
  for (const SplitPart& part : parts) {
    if (!part.source) continue;
    const std::vector<int64_t> sizes = part.source->GroupSizes();
    int64_t first_row = 0;
    for (int group = 0; group < std::ssize(sizes); first_row += sizes[group++]) {
      if (!MayMatch(filter, [&](int column) { return part.source->Range(group, column); }))
        continue;
      const std::vector<ArrayPtr> arrays = part.source->Read(group, columns);
      const auto& stored = static_cast<const arrow::StringArray&>(*arrays.front());
      const auto& times = static_cast<const arrow::StringArray&>(*arrays.back());
      for (int64_t row = 0; row < sizes[group]; ++row) {
        if (!part.dead.Contains(first_row + row) &&
            (written_at.empty() || times.GetView(row) == written_at)) {
          keys.emplace_back(stored.GetView(row));
        }
      }
    }
  }
  return keys;
}

struct KeyMoves {
  std::vector<std::string> arrived;
  std::vector<std::string> departed;
};

using SliceOpener = std::function<std::vector<SplitPart>(const FileSlice&)>;

KeyMoves MovesOf(const GroupChange& group, const std::string& time, const SliceOpener& open) {
  if (!group.before) return {.arrived = LiveKeys(open(group.after.value()), "")};
  if (!group.after) return {.departed = LiveKeys(open(*group.before), "")};
  // Noting an updated key again costs less than finding out that it is no new one.
  const std::vector<SplitPart> after = open(*group.after);
  KeyMoves moves;
  if (group.inserts) moves.arrived = LiveKeys(after, time);
  if (group.deletes) {
    const std::vector<std::string> live = LiveKeys(after, "");
    const std::unordered_set<std::string_view> remaining(live.begin(), live.end());
    moves.departed = LiveKeys(open(*group.before), "");
    std::erase_if(moves.departed, [&](const std::string& key) { return remaining.contains(key); });
  }
  return moves;
}

}  // namespace

void AddLocations(const TableState& table, const std::string& time, const GroupChanges& groups,
                  bool partitioned, ChangeSet& changes) {
  std::vector<const GroupChange*> changed;
  for (const auto& [partition, all] : groups) {
    for (const GroupChange& group : all) {
      if ((group.inserts || group.deletes) && (group.before || group.after)) {
        changed.push_back(&group);
      }
    }
  }
  if (changed.empty()) return;

  const SliceReader reader(table, LoadSchema(table));
  const IsVisible is_visible = [&](std::string_view instant) {
    return instant == time || table.timeline.IsCommitted(instant);
  };
  const SliceOpener open = [&](const FileSlice& slice) { return reader.Read(slice, is_visible); };
  std::vector<KeyMoves> moves(changed.size());
  ParallelFor(changed.size(), [&](size_t i) { moves[i] = MovesOf(*changed[i], time, open); });

  for (size_t i = 0; i < changed.size(); ++i) {
    const FileSlice& slice = changed[i]->after ? *changed[i]->after : *changed[i]->before;
    std::vector<RecordChange>& target =
        partitioned
            ? changes.changes[{MetadataIndex::kRecords, PartitionedGroupPrefix(slice.partition)}]
            : changes.Of(MetadataIndex::kRecords);
    const TimePoint written =
        ParseInstantTime(time, table.config.timeline_zone).value_or(TimePoint());
    const auto location = std::make_shared<const std::string>(
        EncodeLocation({slice.partition, slice.file_id}, written.time_since_epoch().count()));
    for (std::string& key : moves[i].arrived) target.push_back({std::move(key), location});
    for (std::string& key : moves[i].departed) target.push_back({std::move(key)});
    moves[i] = {};
  }
}

}  // namespace lakelet::hudi
