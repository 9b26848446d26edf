#include "hudi/services/obsolete_files.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "hudi/timeline/instant_time.h"

namespace lakelet::hudi {
namespace {

/// The instant of the oldest base file to keep; empty if all stay.
std::string OldestKeptBase(const Timeline& timeline, const Retention& retention,
                           const std::string& horizon, const FileGroup& group) {
  const bool counts_versions = retention.policy == Retention::Policy::kFileVersions;
  int64_t wanted = counts_versions ? retention.file_versions : 1;
  std::string_view previous;
  for (const BaseFile& base : group.bases | std::views::reverse) {
    if (base.instant == previous || !timeline.IsCommitted(base.instant)) continue;
    previous = base.instant;
    const bool is_old = counts_versions ? base.instant <= horizon : base.instant < horizon;
    if (is_old || counts_versions) --wanted;
    if (is_old && wanted <= 0) return base.instant;
  }
  return "";
}

/// Adds the names of the files that make up the group at `time`.
void AddSliceAt(const Timeline& timeline, const FileGroup& group, const std::string& time,
                std::set<std::string>& names) {
  std::string base_instant;
  for (const BaseFile& base : group.bases) {
    if (base.instant <= time && timeline.IsCommitted(base.instant)) base_instant = base.instant;
  }
  for (const BaseFile& base : group.bases) {
    if (base.instant == base_instant) names.insert(base.name);
  }
  for (const LogFile& log : group.logs) {
    if (log.instant <= time && LogFollows(timeline, log, base_instant)) names.insert(log.name);
  }
}

}  // namespace

std::string CleanHorizon(const TableState& table, const Retention& retention) {
  const auto commits = table.timeline.commits();
  const int64_t oldest_kept = std::ssize(commits) - retention.commits;
  std::string horizon = commits[std::max<int64_t>(oldest_kept, 0)].time;

  if (retention.age.count() > 0) {
    const TimePoint now = table.environment.clock->Now();
    const std::string present = FormatInstantTime(now, table.config.timeline_zone);
    const std::string cutoff = FormatInstantTime(now - retention.age, table.config.timeline_zone);
    // A file's time of modification, which old versions go by, may lie ahead of the clock.
    const auto recent = std::ranges::find_if(commits, [&](const Instant& commit) {
      return commit.time >= cutoff ||
             (commit.completion_time >= cutoff && commit.completion_time <= present);
    });
    if (recent != commits.end()) horizon = std::min(horizon, recent->time);
    if (recent == commits.begin()) horizon = std::min(horizon, cutoff);
  }
  for (const Instant& instant : table.timeline.instants()) {
    if (!instant.is_write() || instant.completed()) continue;
    const auto next = std::ranges::lower_bound(commits, instant.time, {}, &Instant::time);
    return std::min(horizon, next == commits.begin() ? instant.time : std::prev(next)->time);
  }
  return horizon;
}

std::vector<std::string> ObsoleteFiles(const Timeline& timeline, const Retention& retention,
                                       const std::string& horizon, const FileGroup& group,
                                       const GroupHistory& history) {
  if (history.pending_plan != PendingPlan::kNone && history.replaced_by != nullptr) return {};
  const Instant* replace = history.replaced_by;
  const bool is_gone =
      replace != nullptr &&
      (replace->time < horizon ||
       (replace->time == horizon && retention.policy == Retention::Policy::kFileVersions));
  const std::string kept = OldestKeptBase(timeline, retention, horizon, group);
  std::set<std::string> saved;
  for (const std::string& savepoint : timeline.Savepoints()) {
    if (replace == nullptr || savepoint < replace->time)
      AddSliceAt(timeline, group, savepoint, saved);
  }

  std::vector<std::string> names;
  for (const BaseFile& base : group.bases) {
    if ((is_gone || base.instant < kept) && !saved.contains(base.name)) names.push_back(base.name);
  }
  for (const LogFile& log : group.logs) {
    if ((is_gone || !LogFollows(timeline, log, kept)) && !saved.contains(log.name)) {
      names.push_back(log.name);
    }
  }
  return names;
}

}  // namespace lakelet::hudi
