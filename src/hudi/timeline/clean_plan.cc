#include "hudi/timeline/clean_plan.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "hudi/timeline/records.h"
#include "storage/path.h"

namespace lakelet::hudi {
namespace {

using nlohmann::json;

constexpr std::string_view kOursKey = "lakelet.immediate";
constexpr std::string_view kSavepointsKey = "savepointed_timestamps";

json ExtraMetadata(const CleanPlan& plan) {
  json extra = json::object();
  if (plan.is_ours) extra[kOursKey] = "true";
  if (!plan.savepoints.empty()) extra[kSavepointsKey] = Join(plan.savepoints, ",");
  return extra;
}

}  // namespace

int64_t CleanPlan::FileCount() const {
  int64_t count = 0;
  for (const auto& [partition, names] : files) count += std::ssize(names);
  return count;
}

CleanPlan ReadCleanPlan(const Timeline& timeline, const Instant& clean) {
  const json& record = timeline.RecordOf(clean, InstantState::kRequested);
  CleanPlan plan;
  plan.policy = TextMember(record, "policy");
  const json& earliest = Member(record, "earliestInstantToRetain");
  plan.earliest_retained = TextMember(earliest, "timestamp");
  plan.earliest_action = ParseAction(TextMember(earliest, "action")).value_or(Action::kCommit);
  plan.last_commit = TextMember(record, "lastCompletedCommitTimestamp");
  const json& names = Member(record, "filesToBeDeletedPerPartition");
  for (const auto& partition : names.items()) {
    plan.files[partition.key()] = TextsMember(names, partition.key());
  }
  for (const auto& partition : Member(record, "filePathsToBeDeletedPerPartition").items()) {
    for (const json& file : partition.value()) {
      // The source files of a bootstrap lie outside the table, and are left alone.
      if (Member(file, "isBootstrapBaseFile") == true) continue;
      plan.files[partition.key()].emplace_back(BaseName(TextMember(file, "filePath")));
    }
  }
  plan.dropped_partitions = TextsMember(record, "partitionsToBeDeleted");
  plan.is_ours = Member(record, "extraMetadata").contains(kOursKey);
  plan.savepoints = SplitList(TextMember(Member(record, "extraMetadata"), kSavepointsKey));
  return plan;
}

std::string SerializeCleanPlan(const CleanPlan& plan, std::string_view base_path) {
  json files = json::object();
  for (const auto& [partition, names] : plan.files) {
    json& paths = files[partition] = json::array();
    for (const std::string& name : names) {
      paths.push_back({{"filePath", JoinPath(JoinPath(base_path, partition), name)},
                       {"isBootstrapBaseFile", false}});
    }
  }
  json record = {{"lastCompletedCommitTimestamp", plan.last_commit},
                 {"policy", plan.policy},
                 {"filesToBeDeletedPerPartition", json::object()},
                 {"version", 2},
                 {"filePathsToBeDeletedPerPartition", std::move(files)},
                 {"partitionsToBeDeleted", plan.dropped_partitions},
                 {"extraMetadata", ExtraMetadata(plan)}};
  if (!plan.earliest_retained.empty()) {
    record["earliestInstantToRetain"] = {{"timestamp", plan.earliest_retained},
                                         {"action", ActionName(plan.earliest_action)},
                                         {"state", StateName(InstantState::kCompleted)}};
  }
  return SerializeRecord("HoodieCleanerPlan", record);
}

std::string SerializeCleanMetadata(const CleanPlan& plan, const std::string& time,
                                   int64_t duration_ms) {
  json partitions = json::object();
  for (const auto& [partition, names] : plan.files) {
    partitions[partition] = {
        {"partitionPath", partition},
        {"policy", plan.policy},
        {"deletePathPatterns", names},
        {"successDeleteFiles", names},
        {"isPartitionDeleted", std::ranges::count(plan.dropped_partitions, partition) > 0}};
  }
  return SerializeRecord("HoodieCleanMetadata", {{"startCleanTime", time},
                                                 {"timeTakenInMillis", duration_ms},
                                                 {"totalFilesDeleted", plan.FileCount()},
                                                 {"earliestCommitToRetain", plan.earliest_retained},
                                                 {"lastCompletedCommitTimestamp", plan.last_commit},
                                                 {"partitionMetadata", std::move(partitions)},
                                                 {"version", 2},
                                                 {"bootstrapPartitionMetadata", json::object()},
                                                 {"extraMetadata", ExtraMetadata(plan)}});
}

std::string EarliestRetained(const Timeline& timeline, const Instant& clean) {
  if (!clean.completed()) return ReadCleanPlan(timeline, clean).earliest_retained;
  return TextMember(timeline.RecordOf(clean, clean.state), "earliestCommitToRetain");
}

}  // namespace lakelet::hudi
