#include "paimon/meta/table_schema.h"

#include <algorithm>
#include <array>

#include <arrow/type.h>

#include "base/text.h"
#include "paimon/meta/json_file.h"
#include "paimon/meta/types.h"

namespace lakelet::paimon {
namespace {

constexpr int kVersion = 3;

std::vector<int> ColumnsOfOption(const TableSchema& schema, std::string_view key) {
  return ColumnsNamed(schema, SplitList(GetOption(schema.options, key)));
}

}  // namespace

TableSchema ParseSchemaFile(std::string_view text, std::string_view path) {
  return ReadJsonFile(text, path, [](const Json& json) {
    const int version = Member<int>(json, "version").value_or(1);
    if (version > kVersion)
      Fail(ErrorKind::kUnsupported, "schema version {} is not supported", version);
    arrow::FieldVector fields;
    for (const Json& field : json.at("fields")) fields.push_back(ParseField(field));
    TableSchema schema{.id = json.at("id").get<int64_t>(),
                       .columns = arrow::schema(fields),
                       .highest_field_id = json.at("highestFieldId").get<int>(),
                       .partition_keys = json.at("partitionKeys").get<std::vector<std::string>>(),
                       .primary_keys = json.at("primaryKeys").get<std::vector<std::string>>(),
                       .comment = Member<std::string>(json, "comment").value_or(""),
                       .time_millis = Member<int64_t>(json, "timeMillis").value_or(0)};
    for (const auto& [key, value] : json.at("options").items()) {
      schema.options[key] = value.is_string() ? value.get<std::string>() : value.dump();
    }
    // The defaults changed in Paimon 0.8 and 0.9.
    if (version <= 1) schema.options.try_emplace("bucket", "1");
    if (version <= 2) schema.options.try_emplace("file.format", "orc");
    if (schema.has_primary_key() && KeyColumns(schema).empty()) {
      Fail(ErrorKind::kCorrupt, "its primary key has only partition columns");
    }
    return schema;
  });
}

std::string SerializeSchema(const TableSchema& schema) {
  Json fields = Json::array();
  for (const FieldPtr& field : schema.columns->fields()) fields.push_back(FieldJson(*field));
  Json json = {{"version", kVersion},
               {"id", schema.id},
               {"fields", fields},
               {"highestFieldId", schema.highest_field_id},
               {"partitionKeys", schema.partition_keys},
               {"primaryKeys", schema.primary_keys},
               {"options", schema.options}};
  if (!schema.comment.empty()) json["comment"] = schema.comment;
  json["timeMillis"] = schema.time_millis;
  return JsonFileText(json);
}

std::vector<int> ColumnsNamed(const TableSchema& schema, std::span<const std::string> names) {
  std::vector<int> columns;
  for (const std::string& name : names) {
    const auto column = FindField(schema.columns->fields(), name);
    if (!column) Fail(ErrorKind::kInvalid, "the table has no column {}", name);
    columns.push_back(*column);
  }
  return columns;
}

std::vector<int> PartitionColumns(const TableSchema& schema) {
  return ColumnsNamed(schema, schema.partition_keys);
}

std::vector<int> KeyColumns(const TableSchema& schema) {
  std::vector<int> columns = ColumnsNamed(schema, schema.primary_keys);
  for (const int column : PartitionColumns(schema)) std::erase(columns, column);
  return columns;
}

std::vector<int> BucketColumns(const TableSchema& schema) {
  std::vector<int> columns = ColumnsOfOption(schema, "bucket-key");
  return columns.empty() ? KeyColumns(schema) : columns;
}

std::vector<int> SequenceColumns(const TableSchema& schema) {
  return ColumnsOfOption(schema, "sequence.field");
}

arrow::FieldVector FieldsAt(const TableSchema& schema, std::span<const int> columns) {
  arrow::FieldVector fields;
  for (const int column : columns) fields.push_back(schema.columns->field(column));
  return fields;
}

std::string_view RowKindText(RowKind kind) {
  constexpr std::array<std::string_view, 4> kTexts = {"+I", "-U", "+U", "-D"};
  const auto index = static_cast<uint8_t>(kind);
  if (index >= kTexts.size()) Fail(ErrorKind::kCorrupt, "{} is no row kind", index);
  return kTexts.at(index);
}

SchemaPtr RecordSchema(const TableSchema& schema) {
  arrow::FieldVector fields = schema.columns->fields();
  fields.push_back(arrow::field(std::string(kSequenceNumber), arrow::int64(), false));
  fields.push_back(arrow::field(std::string(kValueKind), arrow::int8(), false));
  return arrow::schema(fields);
}

}  // namespace lakelet::paimon
