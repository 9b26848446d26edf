#pragma once

// What the files of rollbacks, restores and savepoints say.

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hudi/timeline/clean_plan.h"

namespace lakelet::hudi {

/// What it took to undo one write.
struct UndoneWrite {
  Instant instant;
  FilesByPartition deleted;
  /// The sizes of the new logs that hold rollback blocks, by partition and name.
  std::map<std::string, std::map<std::string, int64_t>> command_logs;

  [[nodiscard]] std::vector<std::string> Partitions() const;
};

std::string SerializeRollbackPlan(const UndoneWrite& undone, std::string_view base_path);
std::string SerializeRollbackMetadata(const UndoneWrite& undone, const std::string& time,
                                      std::string_view base_path);

/// The time of the write that an active rollback undoes; empty if its files do not say.
std::string RollbackTarget(const Timeline& timeline, const Instant& rollback);

std::string SerializeRestorePlan(std::span<const Instant> writes, const std::string& savepoint);
std::string SerializeRestoreMetadata(std::span<const UndoneWrite> undone, const std::string& time,
                                     std::string_view base_path);

/// The savepoint that an unfinished restore is returning to.
std::optional<std::string> PendingRestoreTarget(const Timeline& timeline);

std::string SerializeSavepoint(const FilesByPartition& files, std::string_view user,
                               std::string_view comment, TimePoint now);

}  // namespace lakelet::hudi
