#include <arrow/type.h>

#include "base/error.h"
#include "base/text.h"
#include "hudi/definition/definition.h"
#include "hudi/definition/properties.h"
#include "hudi/definition/saved_settings.h"
#include "hudi/keys/partitioning.h"
#include "hudi/schema/schema_tree.h"

namespace lakelet::hudi {
namespace {

constexpr int kDefaultVersion = 6;
constexpr std::string_view kEventTimeStrategy = "eeb8d96f-b1e4-49fd-bbf8-28ac514178e5";
constexpr std::string_view kCommitTimeStrategy = "ce9acb64-bde0-424c-9b91-f6ebba25356d";

MergeMode MergeModeOf(const TableDefinition& definition) {
  const std::string named = GetOption(definition.properties, kMergeModeProperty);
  const std::string payload = GetOption(definition.properties, kPayloadProperty);
  const auto of_payload = PlainPayloadMode(payload);
  if (of_payload && !named.empty() && named != MergeModeName(*of_payload)) {
    Fail(ErrorKind::kInvalid, "{}={} contradicts {}={}", kMergeModeProperty, named,
         kPayloadProperty, payload);
  }
  const bool by_commit = definition.ordering_columns.empty() ||
                         of_payload == MergeMode::kCommitTime ||
                         named == MergeModeName(MergeMode::kCommitTime);
  return by_commit ? MergeMode::kCommitTime : MergeMode::kEventTime;
}

void AddMerging(const TableDefinition& definition, int version, Options& stored) {
  const std::vector<std::string>& ordering = definition.ordering_columns;
  if (ordering.size() > 1 && version < 9) {
    Fail(ErrorKind::kInvalid, "several ordering fields ({}) need '{}' = '9'", Join(ordering, ", "),
         kVersionProperty);
  }
  if (!ordering.empty()) {
    stored.emplace(version < 9 ? "hoodie.table.precombine.field" : "hoodie.table.ordering.fields",
                   Join(ordering, ","));
  }
  const MergeMode mode = MergeModeOf(definition);
  const bool by_event = mode == MergeMode::kEventTime;
  if (version < 9) {
    stored.emplace("hoodie.compaction.payload.class",
                   by_event ? "org.apache.hudi.common.model.DefaultHoodieRecordPayload"
                            : "org.apache.hudi.common.model.OverwriteWithLatestAvroPayload");
  }
  if (version >= 8) stored.emplace("hoodie.record.merge.mode", MergeModeName(mode));
  if (version == 8)
    stored.emplace("hoodie.record.merge.strategy.id",
                   by_event ? kEventTimeStrategy : kCommitTimeStrategy);
  // Hudi 0.15 knows one strategy, which leaves the decision to the payload class.
  if (version < 8) stored.emplace("hoodie.compaction.record.merger.strategy", kEventTimeStrategy);
}

/// Java's releases disagree on the complex generator's key of one field. These entries reach every
/// Spark writer of the table, and make all that can write this version spell it alike.
void SettleComplexKeys(int version, Options& stored) {
  stored.emplace("hoodie.write.complex.keygen.validation.enable", "false");
  if (version >= 8) return;
  // Hudi 0.15 writes only `1`, and version 9 holds only `id:1`, so an upgrade would double keys.
  stored.emplace(kPlainComplexKeysKey, "true");
  stored.emplace(kVersionProperty, std::to_string(version));
  stored.emplace("hoodie.write.auto.upgrade", "false");
}

void AddKeys(const TableDefinition& definition, int version, Options& stored) {
  const std::vector<std::string>& keys = definition.key_columns;
  const std::string partitions = Join(definition.partition_columns, ",");
  const std::string named = GetOption(definition.properties, kKeyGeneratorClassKey);
  const KeyGenerator generator =
      named.empty() ? InferKeyGenerator(keys.size(), definition.partition_columns.size())
                    : ParseKeyGenerator(named);
  if (version < 8) {
    stored.emplace(kKeyGeneratorClassKey, KeyGeneratorClass(generator));
  } else {
    stored.emplace(kKeyGeneratorTypeKey, KeyGeneratorType(generator));
  }
  if (!keys.empty()) stored.emplace("hoodie.table.recordkey.fields", Join(keys, ","));
  if (!partitions.empty()) {
    stored.emplace(
        kPartitionFieldsKey,
        version < 8 ? partitions : GetOption(stored, kPartitionFieldsSetting, partitions));
  }
  if (generator == KeyGenerator::kComplex && keys.size() == 1 && version < 9)
    SettleComplexKeys(version, stored);
  const bool slash_dates = GetBoolOption(stored, kSlashDatesKey, false);
  stored.emplace(kHiveStyleKey, slash_dates ? "false" : "true");
  if (GetBoolOption(stored, kHiveStyleKey, true) && slash_dates) {
    Fail(ErrorKind::kInvalid, "{} and {} cannot both be true", kHiveStyleKey, kSlashDatesKey);
  }
  stored.emplace(kUrlEncodeKey, "false");
  stored.emplace(kDropPartitionColumnsKey, "false");
}

}  // namespace

Options NewTableProperties(const TableDefinition& definition) {
  const auto version =
      static_cast<int>(GetIntOption(definition.properties, kVersionProperty, kDefaultVersion));
  const bool is_mor = GetOption(definition.properties, kTypeProperty) == "mor";
  Options stored = {
      {"hoodie.table.name", definition.name},
      {"hoodie.database.name", definition.database.empty() ? "default" : definition.database},
      {"hoodie.table.type", is_mor ? "MERGE_ON_READ" : "COPY_ON_WRITE"},
      {"hoodie.table.version", std::to_string(version)},
      {"hoodie.timeline.layout.version", version < 8 ? "1" : "2"},
      {"hoodie.archivelog.folder", "archived"},
  };
  stored.emplace(kCreateSchemaKey,
                 TreeToAvro(TreeFromArrow(definition.schema->fields(), definition.name)));
  stored.emplace(kCreatedKey, "true");
  stored.emplace(kSettingsSavedKey, "true");
  if (!definition.comment.empty()) stored.emplace(kTableCommentKey, definition.comment);
  if (version >= 8) {
    stored.emplace("hoodie.table.initial.version", std::to_string(version));
    stored.emplace("hoodie.timeline.path", "timeline");
    stored.emplace("hoodie.timeline.history.path", "history");
  }
  if (version >= 9) stored.emplace("hoodie.table.format", "native");
  for (const auto& [name, value] : definition.properties) {
    if (RoleOf(name) != PropertyRole::kTranslated) stored.emplace(StoredName(name), value);
  }
  AddMerging(definition, version, stored);
  AddKeys(definition, version, stored);
  return stored;
}

}  // namespace lakelet::hudi
