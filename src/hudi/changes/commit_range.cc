#include "hudi/changes/commit_range.h"

#include "base/error.h"
#include "base/text.h"
#include "hudi/timeline/instant_time.h"

namespace lakelet::hudi {
namespace {

bool GoesByCompletion(const TableConfig& config) { return config.version >= 8; }

const std::string& PlaceInHistory(const TableConfig& config, const Instant& commit) {
  return GoesByCompletion(config) ? commit.completion_time : commit.time;
}

ViewOptions StateAt(const TableConfig& config, std::optional<std::string> time) {
  ViewOptions state;
  (GoesByCompletion(config) ? state.completed_by : state.as_of) = std::move(time);
  return state;
}

/// Sorts directly before `time` among instant times, though it may be no date.
std::string JustBefore(std::string time) {
  for (auto digit = time.rbegin(); digit != time.rend(); ++digit) {
    if ((*digit)-- != '0') break;
    *digit = '9';
  }
  return time;
}

/// Compactions and clusterings change no rows, so they hold nobody up.
const Instant* EarliestPendingWrite(const Timeline& timeline) {
  for (const Instant& instant : timeline.instants()) {
    if (!instant.completed() && instant.action <= Action::kReplaceCommit &&
        timeline.ClusteringPlanOf(instant) == nullptr) {
      return &instant;
    }
  }
  return nullptr;
}

std::string ParseBegin(std::string_view text) {
  // Spark's users write `000` for the beginning.
  const bool is_zeros = !text.empty() && text.find_first_not_of('0') == std::string_view::npos;
  return is_zeros || EqualsIgnoreCase(text, "earliest") ? "" : ParsePointInTime(text);
}

}  // namespace

CommitRange ResolveRange(const TableState& table, const ReadOptions& options) {
  const std::string begin = ParseBegin(options.begin);
  std::optional<std::string> end;
  if (options.end) end = ParsePointInTime(*options.end);
  if (end && *end < begin) {
    Fail(ErrorKind::kInvalid, "The changes of {} cannot end at {}, before they begin at {}",
         table.base_path, *end, begin);
  }
  if (!GoesByCompletion(table.config)) {
    const Instant* pending = EarliestPendingWrite(table.timeline);
    if (pending != nullptr && (!end || pending->time <= *end)) end = JustBefore(pending->time);
  }

  CommitRange range{begin, StateAt(table.config, end), table.timeline.ArchivedCommits(begin)};
  // An archival that died leaves commits in both places.
  std::erase_if(range.commits,
                [&](const Instant& commit) { return table.timeline.Find(commit.time) != nullptr; });
  const std::span<const Instant> active = table.timeline.commits();
  range.commits.insert(range.commits.end(), active.begin(), active.end());
  std::erase_if(range.commits, [&](const Instant& commit) {
    const std::string& time = PlaceInHistory(table.config, commit);
    return time <= begin || (end && time > *end);
  });
  return range;
}

ViewOptions StateAfter(const TableConfig& config, const Instant& commit) {
  return StateAt(config, PlaceInHistory(config, commit));
}

ViewOptions StateBefore(const TableConfig& config, const Instant& commit) {
  return StateAt(config, JustBefore(PlaceInHistory(config, commit)));
}

void RequireMetaColumns(const TableState& table) {
  if (!table.config.populates_meta_fields) {
    Fail(ErrorKind::kUnsupported,
         "Changes of {} cannot be traced, because it has hoodie.populate.meta.fields=false",
         table.base_path);
  }
}

void FailCleaned(std::string_view instant, std::string_view path) {
  Fail(ErrorKind::kNotFound, "The changes of commit {} have been cleaned or lost: {} is missing",
       instant, path);
}

}  // namespace lakelet::hudi
