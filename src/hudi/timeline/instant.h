#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"

namespace lakelet::hudi {

/// Some actions change name as they complete: a compaction becomes a commit, a log compaction a
/// delta commit, and a clustering (a replace commit all along before version 8) a replace commit.
enum class Action : uint8_t {
  kCommit,
  kDeltaCommit,
  kReplaceCommit,
  kCompaction,
  kLogCompaction,
  kClustering,
  kClean,
  kRollback,
  kSavepoint,
  kRestore,
  kIndexing,
};

enum class InstantState : uint8_t { kRequested, kInflight, kCompleted };

/// One action on the timeline, in the furthest state that it has reached. Times are
/// `yyyyMMddHHmmssSSS`, without milliseconds in old tables, and compare as text.
struct Instant {
  /// When it was requested. This is the time in file names, log blocks and rows.
  std::string time;
  Action action = Action::kCommit;
  InstantState state = InstantState::kRequested;
  /// Empty while pending. Before version 8 it is when the completed file was last modified.
  std::string completion_time;
  /// What it was requested as: kCompaction for the commit that a compaction made.
  Action requested_action = Action::kCommit;
  /// Of the file for `state`. Both are zero for an archived instant.
  int64_t size_bytes = 0;
  TimePoint modified;

  [[nodiscard]] bool completed() const { return state == InstantState::kCompleted; }
  /// Whether it writes data files: one of the first six actions.
  [[nodiscard]] bool is_write() const { return action <= Action::kClustering; }
};

/// Hudi's words: `deltacommit`, `INFLIGHT`.
std::string_view ActionName(Action action);
std::optional<Action> ParseAction(std::string_view name);
std::string_view StateName(InstantState state);

/// The action under which `requested` completes.
Action CompletedAction(Action requested);

/// The name of the timeline file that puts `instant` into `state`.
std::string InstantFileName(const Instant& instant, InstantState state, int timeline_layout);

/// Empty for a name that is no instant's.
std::optional<Instant> ParseInstantFileName(std::string_view name);

}  // namespace lakelet::hudi
