#include <algorithm>
#include <utility>

#include <arrow/type.h>

#include "base/error.h"
#include "base/text.h"
#include "hudi/definition/definition.h"
#include "hudi/definition/properties.h"
#include "hudi/definition/settings.h"
#include "hudi/keys/index.h"
#include "hudi/keys/partition_paths.h"
#include "hudi/schema/meta_columns.h"
#include "hudi/schema/schema_tree.h"

namespace lakelet::hudi {
namespace {

using arrow::Type;

/// The session's settings that say how a table is laid out.
Options LayoutSettings(const Options& settings) {
  Options layout;
  for (const auto& [key, value] : settings) {
    const PropertyRole role = RoleOf(CanonicalName(key));
    const bool is_index = key == kIndexTypeKey || key.starts_with("hoodie.bucket.index.") ||
                          key.ends_with(".index.update.partition.path");
    if (key.starts_with("hoodie.") &&
        (is_index || (role != PropertyRole::kFree && role != PropertyRole::kInternal))) {
      layout.emplace(key, value);
    }
  }
  return CanonicalProperties(layout);
}

Options CheckedProperties(const Options& given, const Options& settings) {
  Options properties = Overlay(LayoutSettings(settings), CanonicalProperties(given));
  if (auto fields = properties.extract(std::string(kPartitionFieldsKey))) {
    properties.emplace(kPartitionFieldsSetting, fields.mapped());
  }
  for (const char* name : {"hoodie.table.name", "hoodie.database.name"}) properties.erase(name);
  for (auto& [name, value] : properties) {
    if (RoleOf(name) == PropertyRole::kInternal) {
      Fail(ErrorKind::kInvalid, "the property {} is Hudi's own and cannot be set", name);
    }
    if (EqualsIgnoreCase(name, "primary-key") || EqualsIgnoreCase(name, "primary_key")) {
      Fail(ErrorKind::kInvalid, "a Hudi table's key is set with {}, not {}", kKeyProperty, name);
    }
    CheckSetting(name, value);
    value = NormalValue(name, value);
  }
  if (!GetBoolOption(properties, "hoodie.populate.meta.fields", true) ||
      GetBoolOption(properties, kDropPartitionColumnsKey, false)) {
    Fail(ErrorKind::kUnsupported,
         "new tables keep all their columns: hoodie.populate.meta.fields "
         "must be true, and {} false",
         kDropPartitionColumnsKey);
  }
  const std::string type = ToLower(GetOption(properties, kTypeProperty, "cow"));
  const bool is_mor = type == "mor" || type == "merge_on_read";
  if (!is_mor && type != "cow" && type != "copy_on_write") {
    Fail(ErrorKind::kInvalid, "type must be 'cow' or 'mor', not '{}'",
         GetOption(properties, kTypeProperty));
  }
  properties[std::string(kTypeProperty)] = is_mor ? "mor" : "cow";
  return properties;
}

/// The fields as the schema spells them.
std::vector<std::string> Resolve(const arrow::Schema& schema, const std::vector<std::string>& names,
                                 std::string_view role) {
  std::vector<std::string> resolved;
  for (const std::string& name : names) {
    const auto field = FindNamedField(schema, name);
    if (!field) {
      Fail(ErrorKind::kInvalid, "{} names {}, which is not one of the columns: {}", role, name,
           Join(schema.field_names(), ", "));
    }
    if (!HasKeyText(*field->field().type())) {
      Fail(ErrorKind::kInvalid, "{} cannot name {}, which has the type {}", role, name,
           SqlTypeName(field->field()));
    }
    if (std::ranges::count(resolved, field->name) > 0)
      Fail(ErrorKind::kInvalid, "{} names {} twice", role, name);
    resolved.push_back(field->name);
  }
  return resolved;
}

std::vector<std::string> ResolveProperty(TableDefinition& definition, std::string_view property) {
  auto names =
      Resolve(*definition.schema, SplitList(GetOption(definition.properties, property)), property);
  definition.properties.erase(std::string(property));
  if (!names.empty()) definition.properties.emplace(property, Join(names, ","));
  return names;
}

/// The partition columns may also come from a property, where each may have a `:TYPE` after it.
void ResolvePartitioning(TableDefinition& definition) {
  const arrow::Schema& schema = *definition.schema;
  definition.partition_columns = Resolve(schema, definition.partition_columns, "PARTITIONED BY");
  const auto setting = definition.properties.extract(std::string(kPartitionFieldsSetting));
  std::vector<std::string> items = SplitList(setting ? setting.mapped() : "");
  if (items.empty()) return;
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const std::string& item : items) names.push_back(item.substr(0, item.find(':')));
  names = Resolve(schema, names, kPartitionFieldsSetting);
  if (definition.partition_columns.empty()) definition.partition_columns = names;
  if (names != definition.partition_columns) {
    Fail(ErrorKind::kInvalid, "{}={} differs from PARTITIONED BY ({})", kPartitionFieldsSetting,
         setting.mapped(), Join(definition.partition_columns, ", "));
  }
  if (setting.mapped().find(':') == std::string::npos) return;
  for (size_t i = 0; i < items.size(); ++i) items[i].replace(0, names[i].size(), names[i]);
  definition.properties.emplace(kPartitionFieldsSetting, Join(items, ","));
  definition.properties.emplace(kKeyGeneratorClassKey, KeyGeneratorClass(KeyGenerator::kCustom));
}

void CheckColumns(const TableDefinition& definition) {
  const arrow::Schema& schema = *definition.schema;
  for (const FieldPtr& field : schema.fields()) {
    if (IsMetaColumn(field->name())) {
      Fail(ErrorKind::kInvalid, "the name {} is taken by one of Hudi's own columns", field->name());
    }
    if (field->name() == "_hoodie_is_deleted" && field->type()->id() != Type::BOOL) {
      Fail(ErrorKind::kInvalid, "column _hoodie_is_deleted must be BOOLEAN");
    }
  }
  const auto is_partition = [&](const std::string& name) {
    return std::ranges::count(definition.partition_columns, name) > 0;
  };
  if (std::ranges::all_of(schema.field_names(), is_partition)) {
    Fail(ErrorKind::kInvalid, "table {} needs a column that is not a partition column",
         definition.name);
  }
}

void MovePartitionColumnsLast(TableDefinition& definition) {
  arrow::FieldVector fields = definition.schema->fields();
  for (const std::string& name : definition.partition_columns) {
    const auto column = std::ranges::find(fields, name, &arrow::Field::name);
    if (column != fields.end()) std::rotate(column, column + 1, fields.end());
  }
  definition.schema = arrow::schema(std::move(fields));
}

/// Finds now what would fail the first write, or Spark's first read.
void CheckPlacement(const TableState& table, const arrow::Schema& schema) {
  const TableConfig& config = table.config;
  const KeyGenerator generator = KeyGeneratorOf(table);
  const size_t partitions = config.partition_fields.size();
  const bool takes_one =
      generator == KeyGenerator::kSimple || generator == KeyGenerator::kTimestamp;
  const bool takes_none =
      generator == KeyGenerator::kNonPartitioned || generator == KeyGenerator::kGlobalDelete;
  if ((takes_one && (partitions != 1 || config.key_fields.size() > 1)) ||
      (takes_none && partitions > 0)) {
    Fail(ErrorKind::kInvalid, "{} cannot serve {} key and {} partition columns",
         KeyGeneratorClass(generator), config.key_fields.size(), partitions);
  }
  (void)ParseIndex(config.properties, config.key_fields);
  const PartitionPaths paths(table, schema, [] { return std::vector<std::string>(); });
  for (const PartitionColumn& column : paths.columns()) {
    const arrow::DataType& type = *column.field().type();
    const bool is_local_time = type.id() == Type::TIMESTAMP && !IsInstant(type);
    if (column.source == PartitionColumn::Source::kValue &&
        (is_local_time || type.id() == Type::BINARY)) {
      Fail(ErrorKind::kInvalid,
           "cannot partition by {}: Spark cannot read a {} from a folder's name", column.name,
           SqlTypeName(column.field()));
    }
  }
}

}  // namespace

TableDefinition DefineTable(const Environment& environment, TableDefinition definition) {
  if (!definition.schema || definition.schema->num_fields() == 0) {
    Fail(ErrorKind::kInvalid, "table {} needs at least one column", definition.name);
  }
  definition.properties = CheckedProperties(definition.properties, environment.settings);
  if (auto comment = definition.properties.extract("comment");
      comment && definition.comment.empty()) {
    definition.comment = comment.mapped();
  }
  definition.schema = TreeToArrow(TreeFromArrow(definition.schema->fields(), definition.name));
  definition.key_columns = ResolveProperty(definition, kKeyProperty);
  definition.ordering_columns = ResolveProperty(definition, kOrderingProperty);
  ResolvePartitioning(definition);
  CheckColumns(definition);
  MovePartitionColumnsLast(definition);
  const TableState table =
      EmptyTable(environment, definition.location, NewTableProperties(definition));
  CheckPlacement(table, *definition.schema);
  return definition;
}

TableDefinition DescribeTable(const TableState& table, const TableSchema& schema) {
  const TableConfig& config = table.config;
  const auto spelled = [&](std::vector<std::string> names) {
    for (std::string& name : names) {
      if (const auto field = FindNamedField(*schema.columns, name)) name = field->name;
    }
    return names;
  };
  // A partition field inside a struct is no column, so only the property can name it.
  std::vector<std::string> partition_columns = spelled(config.partition_fields);
  Options properties = UserProperties(config);
  if (std::ranges::any_of(partition_columns, [&](const auto& name) {
        return schema.columns->GetFieldIndex(name) < 0;
      })) {
    properties.emplace(kPartitionFieldsSetting, Join(std::exchange(partition_columns, {}), ","));
  }
  return {.database = config.database,
          .name = config.name,
          .location = table.base_path,
          .schema = schema.columns,
          .partition_columns = std::move(partition_columns),
          .properties = std::move(properties),
          .comment = GetOption(config.properties, kTableCommentKey),
          .key_columns = spelled(config.key_fields),
          .ordering_columns = spelled(config.ordering_fields)};
}

}  // namespace lakelet::hudi
