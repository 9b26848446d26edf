#include "hudi/timeline/instant.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace lakelet::hudi {
namespace {

/// In the order of Action.
constexpr std::array<std::string_view, 11> kActionNames = {
    "commit", "deltacommit", "replacecommit", "compaction", "logcompaction", "clustering",
    "clean",  "rollback",    "savepoint",     "restore",    "indexing"};

bool IsDigits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

bool RemoveSuffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

}  // namespace

std::string_view ActionName(Action action) { return kActionNames.at(static_cast<size_t>(action)); }

std::optional<Action> ParseAction(std::string_view name) {
  const auto* found = std::ranges::find(kActionNames, name);
  if (found == kActionNames.end()) return std::nullopt;
  return static_cast<Action>(found - kActionNames.begin());
}

std::string_view StateName(InstantState state) {
  constexpr std::array<std::string_view, 3> kNames = {"REQUESTED", "INFLIGHT", "COMPLETED"};
  return kNames.at(static_cast<size_t>(state));
}

Action CompletedAction(Action requested) {
  switch (requested) {
    case Action::kCompaction:
      return Action::kCommit;
    case Action::kLogCompaction:
      return Action::kDeltaCommit;
    case Action::kClustering:
      return Action::kReplaceCommit;
    default:
      return requested;
  }
}

std::string InstantFileName(const Instant& instant, InstantState state, int timeline_layout) {
  const std::string_view requested = ActionName(instant.requested_action);
  if (state == InstantState::kRequested) {
    return fmt::format("{}.{}.requested", instant.time, requested);
  }
  if (state == InstantState::kInflight) {
    if (instant.requested_action == Action::kCommit) return instant.time + ".inflight";
    return fmt::format("{}.{}.inflight", instant.time, requested);
  }
  const std::string_view completed = ActionName(CompletedAction(instant.requested_action));
  if (timeline_layout < 2) return fmt::format("{}.{}", instant.time, completed);
  return fmt::format("{}_{}.{}", instant.time, instant.completion_time, completed);
}

std::optional<Instant> ParseInstantFileName(std::string_view name) {
  Instant instant;
  instant.state = InstantState::kCompleted;
  if (RemoveSuffix(name, ".requested")) {
    instant.state = InstantState::kRequested;
  } else if (RemoveSuffix(name, ".inflight")) {
    instant.state = InstantState::kInflight;
  }
  const size_t dot = name.find('.');
  if (dot != std::string_view::npos) {
    const auto action = ParseAction(name.substr(dot + 1));
    if (!action) return std::nullopt;
    instant.action = instant.requested_action = *action;
  } else if (instant.state != InstantState::kInflight) {
    return std::nullopt;
  }
  const std::string_view times = name.substr(0, dot);
  const size_t underscore = times.find('_');
  instant.time = times.substr(0, underscore);
  if (underscore != std::string_view::npos) {
    instant.completion_time = times.substr(underscore + 1);
    if (!IsDigits(instant.completion_time)) return std::nullopt;
  }
  if (!IsDigits(instant.time)) return std::nullopt;
  return instant;
}

}  // namespace lakelet::hudi
