#include "hudi/read/merge_policy.h"

#include <algorithm>
#include <array>

#include <arrow/array.h>
#include <arrow/record_batch.h>

#include "base/error.h"
#include "base/text.h"
#include "hudi/schema/meta_columns.h"

namespace lakelet::hudi {
namespace {

constexpr std::string_view kMergeProperty = "hoodie.record.merge.property.";

/// A stock payload class, in the terms that version 9 stores in its place.
struct Payload {
  std::string_view name;
  bool event_time = false;
  std::string_view partial_mode;
  std::string_view delete_field;
  std::string_view delete_marker;
  std::string_view ordering_fields;
  bool older_wins_ties = false;
};

constexpr std::array<Payload, 7> kPayloads = {{
    {"HoodieAvroPayload"},
    {"OverwriteNonDefaultsWithLatestAvroPayload", false, "IGNORE_DEFAULTS"},
    {"PartialUpdateAvroPayload", true, "IGNORE_DEFAULTS"},
    {"AWSDmsAvroPayload", false, "", "Op", "D"},
    {"PostgresDebeziumAvroPayload", true, "FILL_UNAVAILABLE", "_change_operation_type", "d",
     "_event_lsn"},
    {"MySqlDebeziumAvroPayload", true, "", "_change_operation_type", "d",
     "_event_bin_file,_event_pos"},
    {.name = "FirstValueAvroPayload", .event_time = true, .older_wins_ties = true},
}};

Payload PayloadOf(const TableState& table) {
  const TableConfig& config = table.config;
  if (config.merge_mode != MergeMode::kCustom) {
    return {.event_time = config.merge_mode == MergeMode::kEventTime};
  }
  const std::string strategy = GetOption(config.properties, "hoodie.record.merge.strategy.id");
  const bool by_payload =
      config.version < 8 || strategy.empty() || strategy == "00000000-0000-0000-0000-000000000000";
  const std::string_view name = config.payload_class;
  const auto* found =
      std::ranges::find(kPayloads, name.substr(name.rfind('.') + 1), &Payload::name);
  if (by_payload && found != kPayloads.end() && name.starts_with("org.apache.hudi.")) return *found;
  Fail(ErrorKind::kUnsupported, "table {} merges rows with the custom {} {}, which needs a JVM",
       table.base_path, by_payload ? "payload class" : "merge strategy",
       by_payload ? config.payload_class : strategy);
}

IsUnset GapsOf(const TableState& table, const Payload& payload) {
  const std::string mode = ToUpper(
      GetOption(table.config.properties, "hoodie.table.partial.update.mode", payload.partial_mode));
  if (mode.empty() || mode == "NONE" || mode == "KEEP_VALUES") return nullptr;
  if (mode == "IGNORE_DEFAULTS") {
    return [](int, const arrow::Array& values, int64_t row) { return values.IsNull(row); };
  }
  if (mode != "FILL_UNAVAILABLE") {
    Fail(ErrorKind::kUnsupported, "table {} has the unknown partial update mode {}",
         table.base_path, mode);
  }
  const std::string unavailable =
      GetOption(table.config.properties,
                std::string(kMergeProperty) + "hoodie.write.partial.update.unavailable.value",
                "__debezium_unavailable_value");
  return [unavailable](int, const arrow::Array& values, int64_t row) {
    return arrow::is_binary_like(values.type_id()) && values.IsValid(row) &&
           static_cast<const arrow::BinaryArray&>(values).GetView(row) == unavailable;
  };
}

}  // namespace

std::vector<TypePtr> MergePolicy::OrderingTypes() const {
  std::vector<TypePtr> types;
  types.reserve(ordering.size());
  for (const NamedField& field : ordering) types.push_back(field.field().type());
  return types;
}

RowSet MergePolicy::DeletesIn(const arrow::RecordBatch& rows) const {
  RowSet deletes;
  for (const DeleteMarker& marker : delete_markers) {
    const ArrayPtr values = rows.GetColumnByName(marker.column);
    for (int64_t row = 0; row < rows.num_rows(); ++row) {
      if (ValueAt(*values, row) == marker.value) deletes.Add(row);
    }
  }
  return deletes;
}

Ordering OrderingIn(std::span<const NamedField> fields, const arrow::RecordBatch& rows) {
  std::vector<ArrayPtr> columns;
  for (const NamedField& field : fields) columns.push_back(field.In(rows));
  return Ordering(std::move(columns));
}

MergePolicy LoadMergePolicy(const TableState& table, const SchemaPtr& schema) {
  const Payload payload = PayloadOf(table);
  MergePolicy policy{.older_wins_ties = payload.older_wins_ties,
                     .is_unset = GapsOf(table, payload)};
  const std::vector<std::string> ordering = payload.ordering_fields.empty()
                                                ? table.config.ordering_fields
                                                : SplitList(payload.ordering_fields);
  for (const std::string& name : ordering) {
    // Old writers record their default, `ts`, whether or not there is such a column.
    auto field = FindNamedField(*schema, name);
    if (!field && !payload.ordering_fields.empty()) {
      Fail(ErrorKind::kUnsupported, "table {} lacks the column {} that {} orders by",
           table.base_path, name, payload.name);
    }
    if (field && payload.event_time) policy.ordering.push_back(*std::move(field));
  }

  const auto mark = [&](std::string_view column, const Value& value) {
    if (const auto position = FindField(schema->fields(), column)) {
      policy.delete_markers.push_back({schema->field(*position)->name(), value});
    }
  };
  const auto setting = [&](const std::string& key, std::string_view fallback) {
    return GetOption(table.options, std::string(kMergeProperty) + key,
                     GetOption(table.options, key, fallback));
  };
  mark("_hoodie_is_deleted", true);
  mark(kOperationColumn, "D");
  mark(kOperationColumn, "-U");
  const std::string field = setting("hoodie.payload.delete.field", payload.delete_field);
  const std::string marker = setting("hoodie.payload.delete.marker", payload.delete_marker);
  // Java compares the value's text.
  mark(field, marker);
  if (marker == "true" || marker == "false") mark(field, marker == "true");
  if (const auto number = ParseNumber<int64_t>(marker)) mark(field, *number);
  return policy;
}

}  // namespace lakelet::hudi
