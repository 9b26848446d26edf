#include "hudi/write/operation.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "hudi/definition/properties.h"
#include "hudi/definition/settings.h"

namespace lakelet::hudi {
namespace {

using Operation = WriteOptions::Operation;

std::string InsertOperation(const TableState& table) {
  for (const std::string_view key :
       {"hoodie.datasource.write.operation", "hoodie.spark.sql.insert.into.operation"}) {
    const std::string value =
        GetOption(table.options, key, GetOption(table.options, StoredName(key)));
    CheckSetting(key, value);
    if (!Trim(value).empty()) return ToUpper(Trim(value));
  }
  return GetBoolOption(table.options, "hoodie.sql.bulk.insert.enable", false) ? "BULK_INSERT"
                                                                              : "UPSERT";
}

}  // namespace

bool Replaces(const WriteOptions& options) {
  return options.operation == Operation::kOverwrite ||
         options.operation == Operation::kDropPartitions;
}

bool ReplacesAll(const WriteOptions& options) {
  return std::ranges::any_of(options.replaced, &PartitionSpec::empty);
}

std::string OperationName(const TableState& table, const WriteOptions& options) {
  if (Replaces(options) && ReplacesAll(options)) return "INSERT_OVERWRITE_TABLE";
  if (options.operation == Operation::kOverwrite) return "INSERT_OVERWRITE";
  if (options.operation == Operation::kDropPartitions) return "DELETE_PARTITION";
  if (options.operation == Operation::kDelete) return "DELETE";
  if (options.operation != Operation::kInsert) return "UPSERT";
  const std::string name = InsertOperation(table);
  return name == "UPSERT" && table.config.key_fields.empty() ? "INSERT" : name;
}

void RequireOnlyNewKeys(const TableState& table, const CommitResult& counts) {
  const int64_t others = counts.updated + counts.deleted + counts.skipped;
  if (others == 0 || table.config.key_fields.empty()) return;
  Fail(ErrorKind::kInvalid,
       "the write operation is set to insert, which only adds rows, but table {} holds each key "
       "once and {} of the rows bring no new key. SET hoodie.datasource.write.operation=upsert",
       table.config.name, others);
}

}  // namespace lakelet::hudi
