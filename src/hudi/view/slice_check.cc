#include "hudi/view/slice_check.h"

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "hudi/timeline/clean_plan.h"
#include "storage/path.h"

namespace lakelet::hudi {
namespace {

[[noreturn]] void FailMissing(const TableState& table, const FileSlice& slice,
                              std::string_view name, const Instant& commit) {
  Fail(ErrorKind::kNotFound,
       "{} is missing, although commit {} of the Hudi table {} needs it: it was cleaned or deleted",
       JoinPath(JoinPath(table.base_path, slice.partition), name), commit.time, table.base_path);
}

void CheckSize(const std::string& path, int64_t size_bytes, int64_t recorded_bytes,
               const Instant& commit) {
  if (size_bytes >= recorded_bytes) return;
  Fail(ErrorKind::kCorrupt, "{} is cut short: it has {} bytes, but commit {} wrote {}", path,
       size_bytes, commit.time, recorded_bytes);
}

/// The base file that a visible commit wrote or logged to is the slice's, unless that is newer.
void CheckBase(const FileView& view, const FileSlice& slice, std::string_view name,
               const Instant& commit) {
  const auto base = ParseBaseFileName(name);
  if (!base || !view.IsVisible(base->instant)) return;
  if (!slice.base || slice.base->instant < base->instant) {
    FailMissing(view.table(), slice, name, commit);
  }
}

void CheckWrite(const FileView& view, const FileSlice& slice, const GroupHistory::Write& write) {
  const Instant& commit = *write.commit;
  const std::string_view name = BaseName(write.stat->path);
  const auto log = ParseLogFileName(name);
  if (!log) {
    CheckBase(view, slice, name, commit);
    if (slice.base && slice.base->name == name) {
      CheckSize(slice.base->path, slice.base->size_bytes, write.stat->file_size_bytes, commit);
    }
    return;
  }
  CheckBase(view, slice, write.stat->base_file, commit);
  if (log->is_cdc ||
      (slice.base && !LogFollows(view.table().timeline, *log, slice.base->instant))) {
    return;
  }
  const auto found = std::ranges::find(slice.logs, name, &LogFile::name);
  if (found == slice.logs.end()) FailMissing(view.table(), slice, name, commit);
  CheckSize(found->path, found->size_bytes, write.stat->file_size_bytes, commit);
}

/// Commits after the state tell of its files too, even when those came from archived commits.
bool LaterCommitsMissIt(const FileView& view, const FileSlice& slice, const FileGroup& group,
                        const GroupHistory& history) {
  if (history.writes.empty()) {
    return history.replaced_by != nullptr && group.bases.empty() && group.logs.empty();
  }
  const auto later = std::ranges::find_if(history.writes, [&](const GroupHistory::Write& write) {
    return !view.IsVisible(write.commit->time);
  });
  if (later == history.writes.end() || !ParseBaseFileName(BaseName(later->stat->path))) {
    return false;
  }
  const std::string& previous = later->stat->previous_commit;
  return !previous.empty() && view.IsVisible(previous) && slice.base_instant < previous;
}

}  // namespace

void CheckSlice(const FileView& view, const FileSlice& slice, const FileGroup& group,
                const GroupHistory& history) {
  for (const GroupHistory::Write& write : history.writes | std::views::reverse) {
    if (view.IsVisible(write.commit->time)) CheckWrite(view, slice, write);
  }
  // Before version 8 a log names its base file, even when that file's commit is archived.
  const Timeline& timeline = view.table().timeline;
  for (const LogFile& log : slice.logs) {
    if (slice.base && log.instant > slice.base_instant && !timeline.has_completion_times() &&
        timeline.IsArchived(log.instant)) {
      Fail(ErrorKind::kNotFound, "the base file of instant {} that belongs to {} is missing",
           log.instant, log.path);
    }
  }
  if (LaterCommitsMissIt(view, slice, group, history)) {
    Fail(ErrorKind::kNotFound,
         "that state of the Hudi table {} is no longer whole: file group {} was cleaned",
         view.table().base_path, slice.file_id);
  }
}

void CheckNotCleaned(const TableState& table, const std::string& time) {
  const Timeline& timeline = table.timeline;
  const auto commits = timeline.commits();
  if (commits.empty() || time >= commits.back().time) return;
  const auto next = std::ranges::upper_bound(commits, time, {}, &Instant::time);
  const auto is_savepoint = [&](const Instant& instant) {
    return instant.action == Action::kSavepoint && instant.completed() &&
           (instant.time == time || (next != commits.begin() && !timeline.IsArchived(time) &&
                                     instant.time == std::prev(next)->time));
  };
  if (std::ranges::any_of(timeline.instants(), is_savepoint)) return;

  const bool is_archived = timeline.IsArchived(time);
  std::vector<Instant> instants;
  if (is_archived) instants = timeline.ArchivedInstants(time);
  instants.insert(instants.end(), timeline.instants().begin(), timeline.instants().end());
  std::string earliest;
  for (const Instant& clean : instants) {
    if (clean.action != Action::kClean || clean.time <= time) continue;
    const std::string retained = EarliestRetained(timeline, clean);
    // A clean that counts versions gives no bound, and only active commits show what is missing.
    earliest = std::max(earliest, retained.empty() && is_archived ? next->time : retained);
  }
  if (time < earliest) {
    Fail(ErrorKind::kNotFound,
         "the history of the Hudi table {} at {} was cleaned; the earliest commit kept is {}",
         table.base_path, time, earliest);
  }
}

}  // namespace lakelet::hudi
