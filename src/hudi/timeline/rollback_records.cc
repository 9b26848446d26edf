#include "hudi/timeline/rollback_records.h"

#include <set>

#include <nlohmann/json.hpp>

#include "hudi/timeline/records.h"
#include "storage/path.h"

namespace lakelet::hudi {
namespace {

using nlohmann::json;

json InstantInfo(const Instant& instant) {
  return {{"commitTime", instant.time}, {"action", ActionName(instant.action)}};
}

json DeletedPaths(const UndoneWrite& undone, const std::string& partition,
                  std::string_view base_path) {
  json paths = json::array();
  if (!undone.deleted.contains(partition)) return paths;
  for (const std::string& name : undone.deleted.at(partition)) {
    paths.push_back(JoinPath(JoinPath(base_path, partition), name));
  }
  return paths;
}

json RollbackRecord(const UndoneWrite& undone, const std::string& time,
                    std::string_view base_path) {
  json partitions = json::object();
  size_t deleted_count = 0;
  for (const std::string& partition : undone.Partitions()) {
    json logs = json::object();
    if (undone.command_logs.contains(partition)) {
      for (const auto& [name, size_bytes] : undone.command_logs.at(partition)) {
        logs[JoinPath(JoinPath(base_path, partition), name)] = size_bytes;
      }
    }
    const json deleted = DeletedPaths(undone, partition, base_path);
    deleted_count += deleted.size();
    partitions[partition] = {{"partitionPath", partition},
                             {"successDeleteFiles", deleted},
                             {"rollbackLogFiles", std::move(logs)},
                             {"logFilesFromFailedCommit", json::object()}};
  }
  return {{"startRollbackTime", time},
          {"timeTakenInMillis", 0},
          {"totalFilesDeleted", deleted_count},
          {"commitsRollback", json::array({undone.instant.time})},
          {"partitionMetadata", std::move(partitions)},
          {"version", 1},
          {"instantsRollback", json::array({InstantInfo(undone.instant)})}};
}

}  // namespace

std::vector<std::string> UndoneWrite::Partitions() const {
  std::set<std::string> partitions;
  for (const auto& [partition, names] : deleted) partitions.insert(partition);
  for (const auto& [partition, logs] : command_logs) partitions.insert(partition);
  return {partitions.begin(), partitions.end()};
}

std::string SerializeRollbackPlan(const UndoneWrite& undone, std::string_view base_path) {
  json requests = json::array();
  for (const auto& [partition, names] : undone.deleted) {
    requests.push_back({{"partitionPath", partition},
                        {"fileId", ""},
                        {"latestBaseInstant", ""},
                        {"filesToBeDeleted", DeletedPaths(undone, partition, base_path)},
                        {"logBlocksToBeDeleted", json::object()}});
  }
  return SerializeRecord("HoodieRollbackPlan", {{"instantToRollback", InstantInfo(undone.instant)},
                                                {"RollbackRequests", std::move(requests)},
                                                {"version", 1}});
}

std::string SerializeRollbackMetadata(const UndoneWrite& undone, const std::string& time,
                                      std::string_view base_path) {
  return SerializeRecord("HoodieRollbackMetadata", RollbackRecord(undone, time, base_path));
}

std::string RollbackTarget(const Timeline& timeline, const Instant& rollback) {
  if (!rollback.completed()) {
    const json& plan = timeline.RecordOf(rollback, InstantState::kRequested);
    return TextMember(Member(plan, "instantToRollback"), "commitTime");
  }
  const auto targets = TextsMember(timeline.RecordOf(rollback, rollback.state), "commitsRollback");
  return targets.empty() ? "" : targets.front();
}

std::string SerializeRestorePlan(std::span<const Instant> writes, const std::string& savepoint) {
  json infos = json::array();
  for (const Instant& write : writes) infos.push_back(InstantInfo(write));
  return SerializeRecord("HoodieRestorePlan", {{"instantsToRollback", std::move(infos)},
                                               {"version", 2},
                                               {"savepointToRestoreTimestamp", savepoint}});
}

std::string SerializeRestoreMetadata(std::span<const UndoneWrite> undone, const std::string& time,
                                     std::string_view base_path) {
  json record = {{"startRestoreTime", time},
                 {"timeTakenInMillis", 0},
                 {"hoodieRestoreMetadata", json::object()},
                 {"version", 1}};
  for (const UndoneWrite& write : undone) {
    record["instantsToRollback"].push_back(write.instant.time);
    record["restoreInstantInfo"].push_back(InstantInfo(write.instant));
    record["hoodieRestoreMetadata"][write.instant.time].push_back(
        RollbackRecord(write, time, base_path));
  }
  return SerializeRecord("HoodieRestoreMetadata", record);
}

std::optional<std::string> PendingRestoreTarget(const Timeline& timeline) {
  for (const Instant& instant : timeline.instants()) {
    if (instant.action != Action::kRestore || instant.completed()) continue;
    const json& plan = timeline.RecordOf(instant, InstantState::kRequested);
    if (std::string target = TextMember(plan, "savepointToRestoreTimestamp"); !target.empty()) {
      return target;
    }
  }
  return std::nullopt;
}

std::string SerializeSavepoint(const FilesByPartition& files, std::string_view user,
                               std::string_view comment, TimePoint now) {
  json partitions = json::object();
  for (const auto& [partition, names] : files) {
    partitions[partition] = {{"partitionPath", partition}, {"savepointDataFile", names}};
  }
  return SerializeRecord("HoodieSavepointMetadata",
                         {{"savepointedBy", user},
                          {"savepointedAt", now.time_since_epoch().count()},
                          {"comments", comment},
                          {"partitionMetadata", std::move(partitions)},
                          {"version", 1}});
}

}  // namespace lakelet::hudi
