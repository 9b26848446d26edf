#include "paimon/write/definition.h"

#include <algorithm>

#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "base/error.h"
#include "base/text.h"
#include "paimon/maintenance/retention.h"
#include "paimon/meta/types.h"
#include "paimon/write/file_stats.h"
#include "paimon/write/settings.h"

namespace lakelet::paimon {
namespace {

bool Has(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

/// The columns as the schema spells them.
std::vector<std::string> Resolve(const arrow::Schema& columns,
                                 const std::vector<std::string>& names, std::string_view role) {
  std::vector<std::string> resolved;
  for (const std::string& name : names) {
    const auto column = FindField(columns.fields(), name);
    if (!column)
      Fail(ErrorKind::kInvalid, "{} names {}, which is not one of the columns: {}", role, name,
           Join(columns.field_names(), ", "));
    const arrow::Field& field = *columns.field(*column);
    if (arrow::is_nested(field.type()->id()))
      Fail(ErrorKind::kInvalid, "{} cannot name {}, which has the type {}", role, name,
           SqlTypeName(field));
    if (Has(resolved, field.name())) Fail(ErrorKind::kInvalid, "{} names {} twice", role, name);
    resolved.push_back(field.name());
  }
  return resolved;
}

std::vector<std::string> NamedBy(const TableSchema& schema, std::string_view option) {
  return Resolve(*schema.columns, SplitList(GetOption(schema.options, option)), option);
}

void Require(bool holds, std::string_view rule) {
  if (!holds) Fail(ErrorKind::kInvalid, "{}", rule);
}

void CheckNames(const TableSchema& schema) {
  for (const std::string& name : schema.columns->field_names()) {
    if (name.starts_with(kKeyPrefix) || name == kSequenceNumber || name == kValueKind ||
        name == kRowId || name == "_LEVEL" || name == "rowkind") {
      Fail(ErrorKind::kInvalid, "the name {} is taken by one of Paimon's own columns", name);
    }
  }
  for (const auto& [key, value] : schema.options) {
    constexpr std::string_view kFields = "fields.";
    const size_t last_dot = key.rfind('.');
    if (!key.starts_with(kFields) || last_dot < kFields.size()) continue;
    for (const std::string& name :
         SplitList(key.substr(kFields.size(), last_dot - kFields.size()))) {
      if (name.find('.') == std::string::npos && schema.columns->GetFieldIndex(name) < 0) {
        Fail(ErrorKind::kInvalid, "the option '{}' names {}, which is not one of the columns", key,
             name);
      }
    }
  }
}

void CheckBuckets(const TableSchema& schema, const WriteSettings& settings) {
  const std::vector<std::string> bucket_key = NamedBy(schema, "bucket-key");
  Require(bucket_key.empty() || settings.mode == BucketMode::kFixed,
          "'bucket-key' needs a number of buckets in 'bucket'");
  Require(!bucket_key.empty() || settings.keyed || settings.mode != BucketMode::kFixed,
          "a table with 'bucket' needs a 'primary-key' or a 'bucket-key'");
  for (const std::string& name : bucket_key) {
    Require(!Has(schema.partition_keys, name), "'bucket-key' cannot name a partition column");
    Require(!settings.keyed || Has(schema.primary_keys, name),
            "'bucket-key' must be a part of the primary key");
  }
}

void CheckMerging(const TableSchema& schema, const WriteSettings& settings) {
  const std::vector<std::string> sequence = NamedBy(schema, "sequence.field");
  const std::vector<std::string> kind = NamedBy(schema, "rowkind.field");
  const bool is_first_row = settings.engine == MergeEngine::kFirstRow;
  const bool key_has_partition =
      std::ranges::all_of(schema.partition_keys,
                          [&](const std::string& name) { return Has(schema.primary_keys, name); });
  Require(settings.keyed || settings.changelog == ChangelogProducer::kNone,
          "'changelog-producer' needs a primary key");
  Require(settings.keyed || !schema.options.contains("full-compaction.delta-commits") ||
              settings.mode == BucketMode::kFixed,
          "'full-compaction.delta-commits' needs a primary key or fixed buckets");
  Require(!settings.keyed || !KeyColumns(schema).empty(),
          "the primary key needs a column that is not a partition column");
  Require(sequence.empty() || !is_first_row,
          "the first-row merge engine takes no 'sequence.field'");
  Require(sequence.empty() || !settings.keyed || key_has_partition,
          "'sequence.field' needs a primary key that includes the partition columns");
  Require(!is_first_row || !settings.vectors,
          "the first-row merge engine takes no deletion vectors");
  Require(!is_first_row || settings.changelog != ChangelogProducer::kInput,
          "the first-row merge engine takes only the lookup changelog");
  Require(settings.changelog != ChangelogProducer::kLookup ||
              !schema.options.contains("full-compaction.delta-commits"),
          "'full-compaction.delta-commits' does not go with the lookup changelog");
  for (const std::string& name : sequence) {
    Require(!schema.options.contains("fields." + name + ".aggregate-function"),
            "'sequence.field' cannot name an aggregated column");
  }
  for (const std::string& name : kind) {
    Require(schema.columns->GetFieldByName(name)->type()->id() == arrow::Type::STRING,
            "'rowkind.field' must name a STRING column");
  }
}

}  // namespace

void CheckSchema(const TableSchema& schema) {
  const WriteSettings settings(schema);
  CheckNames(schema);
  CheckBuckets(schema, settings);
  CheckMerging(schema, settings);
  CheckStatsModes(schema);
  RetentionOf(schema.options);
}

TableSchema NewSchema(const TableDefinition& definition) {
  if (!definition.schema || definition.schema->num_fields() == 0)
    Fail(ErrorKind::kInvalid, "table {} needs at least one column", definition.name);
  TableSchema schema{.columns = definition.schema, .options = definition.properties};
  for (const auto& [key, value] : schema.options) {
    if (EqualsIgnoreCase(key, "primaryKey") || EqualsIgnoreCase(key, "primary_key")) {
      Fail(ErrorKind::kInvalid, "a Paimon table's key is set with 'primary-key', not {}", key);
    }
  }
  schema.primary_keys = NamedBy(schema, "primary-key");
  schema.partition_keys = Resolve(*schema.columns, definition.partition_columns, "PARTITIONED BY");
  if (schema.options.contains("partition")) {
    Require(schema.partition_keys.empty(), "give either 'partition' or PARTITIONED BY");
    schema.partition_keys = NamedBy(schema, "partition");
  }
  schema.comment =
      definition.comment.empty() ? GetOption(schema.options, "comment") : definition.comment;
  for (const char* key : {"primary-key", "partition", "comment"}) schema.options.erase(key);
  // Java matches these names exactly, and does not trim them.
  for (const char* key : {"bucket-key", "sequence.field", "rowkind.field"}) {
    if (schema.options.contains(key)) schema.options[key] = Join(NamedBy(schema, key), ",");
  }
  arrow::FieldVector fields = schema.columns->fields();
  for (FieldPtr& field : fields) {
    field = AssignIds(
        field->WithNullable(field->nullable() && !Has(schema.primary_keys, field->name())),
        schema.highest_field_id);
  }
  schema.columns = arrow::schema(fields);
  CheckSchema(schema);
  schema = ParseSchemaFile(SerializeSchema(schema), definition.name);
  RequireWritable(schema);
  return schema;
}

TableDefinition DefineTable(const Environment& /*environment*/, TableDefinition definition) {
  const TableSchema schema = NewSchema(definition);
  const auto names_of = [&](const std::vector<int>& columns) {
    return arrow::Schema(FieldsAt(schema, columns)).field_names();
  };
  definition.schema = schema.columns;
  definition.partition_columns = schema.partition_keys;
  definition.properties = schema.options;
  if (schema.has_primary_key())
    definition.properties["primary-key"] = Join(schema.primary_keys, ",");
  definition.comment = schema.comment;
  definition.key_columns = names_of(KeyColumns(schema));
  definition.ordering_columns = names_of(SequenceColumns(schema));
  return definition;
}

}  // namespace lakelet::paimon
