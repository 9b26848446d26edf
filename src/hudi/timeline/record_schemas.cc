#include <map>
#include <mutex>
#include <set>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "hudi/timeline/records.h"

namespace lakelet::hudi {
namespace {

using nlohmann::json;

/// Each type's fields as `name:type`, where `T?` may be null, `[T]` is an array and `{T}` a map.
/// Avro matches fields and union branches by name, so Java reads these as its own schemas.
const std::map<std::string_view, std::string_view>& Definitions() {
  static const std::map<std::string_view, std::string_view> kDefinitions = {
      {"HoodieWriteStat",
       "fileId:string? path:string? prevCommit:string? numWrites:long? numDeletes:long? "
       "numUpdateWrites:long? totalWriteBytes:long? totalWriteErrors:long? partitionPath:string? "
       "totalLogRecords:long? totalLogFiles:long? totalUpdatedRecordsCompacted:long? "
       "numInserts:long? totalLogBlocks:long? totalCorruptLogBlock:long? totalRollbackBlocks:long? "
       "fileSizeInBytes:long? logVersion:int? logOffset:long? baseFile:string? logFiles:[string]? "
       "cdcStats:{long}? prevBaseFile:string? totalLogFilesCompacted:long? "
       "totalLogSizeCompacted:long?"},
      {"HoodieCommitMetadata",
       "partitionToWriteStats:{[HoodieWriteStat]}? compacted:boolean? extraMetadata:{string}? "
       "version:int? operationType:string?"},
      {"HoodieReplaceCommitMetadata",
       "partitionToWriteStats:{[HoodieWriteStat]}? compacted:boolean? extraMetadata:{string}? "
       "version:int? operationType:string? partitionToReplaceFileIds:{[string]}?"},
      {"HoodieCompactionOperation",
       "baseInstantTime:string? deltaFilePaths:[string]? dataFilePath:string? fileId:string? "
       "partitionPath:string? metrics:{double}? bootstrapFilePath:string?"},
      {"HoodieCompactionPlan",
       "operations:[HoodieCompactionOperation]? extraMetadata:{string}? version:int?"},
      {"HoodieSliceInfo",
       "dataFilePath:string? deltaFilePaths:[string]? fileId:string? partitionPath:string? "
       "bootstrapFilePath:string? version:int?"},
      {"HoodieClusteringGroup",
       "slices:[HoodieSliceInfo]? metrics:{double}? numOutputFileGroups:int? "
       "extraMetadata:{string}? version:int?"},
      {"HoodieClusteringStrategy",
       "strategyClassName:string? strategyParams:{string}? version:int?"},
      {"HoodieClusteringPlan",
       "inputGroups:[HoodieClusteringGroup]? strategy:HoodieClusteringStrategy? "
       "extraMetadata:{string}? version:int? preserveHoodieMetadata:boolean?"},
      {"HoodieRequestedReplaceMetadata",
       "operationType:string? clusteringPlan:HoodieClusteringPlan? extraMetadata:{string}? "
       "version:int?"},
      {"HoodieActionInstant", "timestamp:string action:string state:string"},
      {"HoodieCleanFileInfo", "filePath:string? isBootstrapBaseFile:boolean?"},
      {"HoodieCleanerPlan",
       "earliestInstantToRetain:HoodieActionInstant? lastCompletedCommitTimestamp:string "
       "policy:string filesToBeDeletedPerPartition:{[string]}? version:int? "
       "filePathsToBeDeletedPerPartition:{[HoodieCleanFileInfo]}? partitionsToBeDeleted:[string]? "
       "extraMetadata:{string}?"},
      {"HoodieCleanPartitionMetadata",
       "partitionPath:string policy:string deletePathPatterns:[string] "
       "successDeleteFiles:[string] failedDeleteFiles:[string] isPartitionDeleted:boolean?"},
      {"HoodieCleanMetadata",
       "startCleanTime:string timeTakenInMillis:long totalFilesDeleted:int "
       "earliestCommitToRetain:string lastCompletedCommitTimestamp:string "
       "partitionMetadata:{HoodieCleanPartitionMetadata} version:int? "
       "bootstrapPartitionMetadata:{HoodieCleanPartitionMetadata}? extraMetadata:{string}?"},
      {"HoodieInstantInfo", "commitTime:string action:string"},
      {"HoodieRollbackRequest",
       "partitionPath:string fileId:string? latestBaseInstant:string? filesToBeDeleted:[string] "
       "logBlocksToBeDeleted:{long}?"},
      {"HoodieRollbackPlan",
       "instantToRollback:HoodieInstantInfo? RollbackRequests:[HoodieRollbackRequest]? "
       "version:int?"},
      {"HoodieRollbackPartitionMetadata",
       "partitionPath:string successDeleteFiles:[string] failedDeleteFiles:[string] "
       "rollbackLogFiles:{long}? logFilesFromFailedCommit:{long}?"},
      {"HoodieRollbackMetadata",
       "startRollbackTime:string timeTakenInMillis:long totalFilesDeleted:int "
       "commitsRollback:[string] partitionMetadata:{HoodieRollbackPartitionMetadata} version:int? "
       "instantsRollback:[HoodieInstantInfo]"},
      {"HoodieRestorePlan",
       "instantsToRollback:[HoodieInstantInfo] version:int? savepointToRestoreTimestamp:string?"},
      {"HoodieRestoreMetadata",
       "startRestoreTime:string timeTakenInMillis:long instantsToRollback:[string] "
       "hoodieRestoreMetadata:{[HoodieRollbackMetadata?]} version:int? "
       "restoreInstantInfo:[HoodieInstantInfo]"},
      {"HoodieSavepointPartitionMetadata", "partitionPath:string savepointDataFile:[string]"},
      {"HoodieSavepointMetadata",
       "savepointedBy:string savepointedAt:long comments:string "
       "partitionMetadata:{HoodieSavepointPartitionMetadata} version:int?"},
      {"HoodieArchivedMetaEntry",
       "hoodieCommitMetadata:HoodieCommitMetadata? hoodieCleanMetadata:HoodieCleanMetadata? "
       "hoodieRollbackMetadata:HoodieRollbackMetadata? commitTime:string? actionType:string? "
       "version:int? hoodieCompactionPlan:HoodieCompactionPlan? "
       "hoodieCleanerPlan:HoodieCleanerPlan? actionState:string? "
       "hoodieReplaceCommitMetadata:HoodieReplaceCommitMetadata? "
       "hoodieRequestedReplaceMetadata:HoodieRequestedReplaceMetadata? "
       "stateTransitionTime:string?"},
      {"HoodieLSMTimelineInstant",
       "instantTime:string? completionTime:string? action:string? metadata:bytes? plan:bytes? "
       "version:int"},
  };
  return kDefinitions;
}

json Expand(std::string_view type, std::set<std::string_view>& defined);

json ExpandField(std::string_view field, std::set<std::string_view>& defined) {
  const size_t colon = field.find(':');
  const std::string_view type = field.substr(colon + 1);
  json expanded = {{"name", field.substr(0, colon)}, {"type", Expand(type, defined)}};
  // Defaults let us archive records from releases that lacked a field.
  if (type.ends_with('?')) expanded["default"] = nullptr;
  if (type.ends_with(']')) expanded["default"] = json::array();
  if (type == "string") expanded["default"] = "";
  return expanded;
}

json Expand(std::string_view type, std::set<std::string_view>& defined) {
  if (type.ends_with('?')) {
    return json::array({"null", Expand(type.substr(0, type.size() - 1), defined)});
  }
  const std::string_view inner = type.substr(1, type.size() - 2);
  if (type.starts_with('[')) return {{"type", "array"}, {"items", Expand(inner, defined)}};
  // Without the hint Java reads text as Utf8 objects, and fails where it casts them to strings.
  if (type.starts_with('{'))
    return {{"type", "map"}, {"values", Expand(inner, defined)}, {"avro.java.string", "String"}};
  if (type == "string") return {{"type", "string"}, {"avro.java.string", "String"}};
  const auto definition = Definitions().find(type);
  if (definition == Definitions().end() || !defined.insert(type).second) return type;
  json fields = json::array();
  for (const std::string_view field : SplitText(definition->second, ' ')) {
    fields.push_back(ExpandField(field, defined));
  }
  return {{"type", "record"},
          {"name", type},
          {"namespace", "org.apache.hudi.avro.model"},
          {"fields", std::move(fields)}};
}

}  // namespace

const std::string& TimelineSchema(std::string_view type) {
  static std::mutex mutex;
  static std::map<std::string, std::string, std::less<>> schemas;
  const std::scoped_lock lock(mutex);
  std::string& schema = schemas[std::string(type)];
  if (std::set<std::string_view> defined; schema.empty()) schema = Expand(type, defined).dump();
  return schema;
}

}  // namespace lakelet::hudi
