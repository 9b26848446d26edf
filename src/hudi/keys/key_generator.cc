#include "hudi/keys/key_generator.h"

#include <algorithm>
#include <array>

#include <arrow/array/array_nested.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "base/arrow_status.h"
#include "base/error.h"
#include "base/text.h"
#include "table/conform.h"

namespace lakelet::hudi {
namespace {

constexpr std::string_view kPackage = "org.apache.hudi.keygen.";

struct StockGenerator {
  std::string_view type;
  std::string_view spark_class;
  std::string_view avro_class;
};

/// In the order of KeyGenerator.
constexpr std::array<StockGenerator, 6> kStock = {{
    {"SIMPLE", "SimpleKeyGenerator", "SimpleAvroKeyGenerator"},
    {"COMPLEX", "ComplexKeyGenerator", "ComplexAvroKeyGenerator"},
    {"NON_PARTITION", "NonpartitionedKeyGenerator", "NonpartitionedAvroKeyGenerator"},
    {"TIMESTAMP", "TimestampBasedKeyGenerator", "TimestampBasedAvroKeyGenerator"},
    {"CUSTOM", "CustomKeyGenerator", "CustomAvroKeyGenerator"},
    {"GLOBAL_DELETE", "GlobalDeleteKeyGenerator", "GlobalAvroDeleteKeyGenerator"},
}};

/// Spark SQL's generators, and those that number the rows of a keyless table, leave keys and
/// folders to another generator. That is the complex one unless the options name it.
bool IsWrapper(std::string_view name) {
  constexpr auto kWrappers = std::to_array<std::string_view>(
      {"SPARK_SQL", "SPARK_SQL_MERGE_INTO", "AUTO_RECORD", "AUTO_RECORD_AVRO",
       "org.apache.spark.sql.hudi.command.SqlKeyGenerator",
       "org.apache.spark.sql.hudi.command.MergeIntoKeyGenerator",
       "org.apache.hudi.keygen.AutoRecordGenWrapperKeyGenerator",
       "org.apache.hudi.keygen.AutoRecordGenWrapperAvroKeyGenerator"});
  return std::ranges::any_of(kWrappers, [&](auto known) { return EqualsIgnoreCase(name, known); });
}

std::string TableKeyGenerator(const TableState& table) {
  const std::string own = NamedKeyGenerator(table.config.properties);
  return own.empty() ? NamedKeyGenerator(table.options) : own;
}

}  // namespace

KeyGenerator ParseKeyGenerator(std::string_view name) {
  if (IsWrapper(name)) return KeyGenerator::kComplex;
  for (size_t i = 0; i < kStock.size(); ++i) {
    const auto is = [&](std::string_view a, std::string_view b) {
      return EqualsIgnoreCase(name, fmt::format("{}{}", a, b));
    };
    if (is(kStock[i].type, "") || is(kStock[i].type, "_AVRO") ||
        is(kPackage, kStock[i].spark_class) || is(kPackage, kStock[i].avro_class)) {
      return static_cast<KeyGenerator>(i);
    }
  }
  return KeyGenerator::kUserClass;
}

std::string KeyGeneratorClass(KeyGenerator generator) {
  return fmt::format("{}{}", kPackage, kStock.at(static_cast<size_t>(generator)).spark_class);
}

std::string_view KeyGeneratorType(KeyGenerator generator) {
  return kStock.at(static_cast<size_t>(generator)).type;
}

std::string NamedKeyGenerator(const Options& options) {
  for (const std::string_view key :
       {kKeyGeneratorClassKey, kKeyGeneratorTypeKey,
        std::string_view("hoodie.datasource.write.keygenerator.class"),
        std::string_view("hoodie.datasource.write.keygenerator.type")}) {
    const std::string name = GetOption(options, key);
    if (IsWrapper(name)) return GetOption(options, "hoodie.sql.origin.keygen.class", name);
    if (!name.empty()) return name;
  }
  return "";
}

KeyGenerator InferKeyGenerator(size_t key_fields, size_t partition_fields) {
  if (partition_fields == 0) return KeyGenerator::kNonPartitioned;
  return key_fields <= 1 && partition_fields == 1 ? KeyGenerator::kSimple : KeyGenerator::kComplex;
}

KeyGenerator KeyGeneratorOf(const TableState& table) {
  const std::string name = TableKeyGenerator(table);
  if (!name.empty()) return ParseKeyGenerator(name);
  return InferKeyGenerator(table.config.key_fields.size(), table.config.partition_fields.size());
}

void RequireStockKeyGenerator(const TableState& table) {
  if (KeyGeneratorOf(table) != KeyGenerator::kUserClass) return;
  Fail(ErrorKind::kUnsupported, "cannot write {}: its key generator {} is not one of Hudi's own",
       table.base_path, TableKeyGenerator(table));
}

bool HasLogicalTimestamps(const Options& options) {
  return GetBoolOption(options, kLogicalTimestampsKey, false);
}

ArrayPtr NamedField::In(const arrow::RecordBatch& rows) const {
  const int position = FindField(rows.schema()->fields(), path[0]->name()).value();
  ArrayPtr values = Conform(rows.column(position), *rows.schema()->field(position), *path[0]);
  for (size_t depth = 1; depth < path.size(); ++depth) {
    const auto& parent = static_cast<const arrow::StructArray&>(*values);
    values =
        Unwrap(parent.GetFlattenedField(parent.struct_type()->GetFieldIndex(path[depth]->name())));
  }
  return values;
}

std::optional<NamedField> FindNamedField(const arrow::Schema& schema, std::string_view name) {
  NamedField found;
  for (const std::string_view part : SplitText(name, '.')) {
    const bool top = found.path.empty();
    if (!top && found.field().type()->id() != arrow::Type::STRUCT) return std::nullopt;
    const arrow::FieldVector& fields = top ? schema.fields() : found.field().type()->fields();
    const auto position = FindField(fields, part);
    if (!position) return std::nullopt;
    found.path.push_back(fields[*position]);
    found.name += (top ? "" : ".") + found.field().name();
  }
  if (found.path.empty()) return std::nullopt;
  return found;
}

}  // namespace lakelet::hudi
