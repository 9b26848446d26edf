#include "hudi/keys/partition_paths.h"

#include <algorithm>

#include <arrow/type.h>
#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "hudi/keys/time_folders.h"
#include "table/path_escape.h"

namespace lakelet::hudi {
namespace {

using Form = TimestampSpelling::Form;
using Source = PartitionColumn::Source;

constexpr size_t kMaxNameBytes = 255;

bool HoldsInstant(const PartitionColumn& column) {
  return column.source == Source::kValue && IsInstant(*column.field().type());
}

bool NamesTime(const PartitionColumn& column) {
  return column.source == Source::kFormattedTime || HoldsInstant(column);
}

bool IsBlank(const Value& value) { return IsNull(value) || value == Value(std::string()); }

std::vector<std::string> Unescaped(std::vector<std::string> parts) {
  for (std::string& part : parts) part = UnescapePathPart(part);
  return parts;
}

/// Why a folder cannot have this name, or nothing.
std::string_view FaultOfLevel(std::string_view name) {
  if (name.empty() || name == "." || name == "..") return "would not be a folder inside the table";
  if (name.starts_with(kMetaFolder)) return "would be taken for Hudi's own folder";
  if (name.find('\0') != std::string_view::npos) return "holds a NUL character";
  if (name.size() > kMaxNameBytes) return "is too long for a folder's name";
  return "";
}

}  // namespace

PartitionPaths::PartitionPaths(const TableState& table, const arrow::Schema& schema,
                               const std::function<std::vector<std::string>()>& existing)
    : table_(table.base_path), partitioning_(table, schema), null_text_(kNullPartition) {
  RequireStockKeyGenerator(table);
  if (columns().size() != table.config.partition_fields.size()) {
    Fail(ErrorKind::kUnsupported, "cannot write {}: its partition fields ({}) are not all columns",
         table_, Join(table.config.partition_fields, ", "));
  }
  for (const PartitionColumn& column : columns()) {
    if (column.source == Source::kFormattedTime) (void)partitioning_.time_folders();
    if (column.source == Source::kUnknown) {
      Fail(ErrorKind::kUnsupported,
           "cannot write {}: it uses CustomKeyGenerator, so set {} as its other writers do, such "
           "as {}:SIMPLE or {}:TIMESTAMP",
           table_, kPartitionFieldsSetting, column.name, column.name);
    }
    if (!HasKeyText(*column.field().type())) {
      Fail(ErrorKind::kUnsupported, "cannot write {}: its partition field {} has the type {}",
           table_, column.name, SqlTypeName(column.field()));
    }
  }
  // What the table records outranks the session.
  const Options options = Overlay(table.options, table.config.properties);
  hive_style_ = GetBoolOption(options, kHiveStyleKey, false);
  url_encoded_ = GetBoolOption(options, kUrlEncodeKey, false);
  slash_dates_ = GetBoolOption(table.config.properties, kSlashDatesKey, false);
  const bool knows_hive_style = table.config.properties.contains(kHiveStyleKey);
  const bool old = table.config.version < 5;
  if (!columns().empty() &&
      (!knows_hive_style || url_encoded_ || old || std::ranges::any_of(columns(), HoldsInstant))) {
    LearnFrom(existing(), knows_hive_style);
    if (old) null_text_ = kOldNullPartition;
  }
}

void PartitionPaths::LearnFrom(const std::vector<std::string>& folders, bool knows_hive_style) {
  for (const std::string& folder : folders) {
    const std::vector<std::string> parts = Unescaped(partitioning_.Split(folder));
    if (parts.empty()) continue;
    if (!knows_hive_style) hive_style_ = folder.starts_with(columns()[0].name + "=");
    existing_.emplace(parts, folder);
    for (size_t i = 0; i < parts.size(); ++i) {
      if (!HoldsInstant(columns()[i])) continue;
      if (ParseNumber<int64_t>(parts[i])) timestamps_ = {Form::kNumber};
      if (parts[i].find('.') != std::string::npos) timestamps_ = {Form::kMillis};
    }
  }
}

std::string PartitionPaths::Spell(const PartitionColumn& column, const Value& value) const {
  std::string text;
  if (column.source == Source::kFormattedTime) {
    text = partitioning_.time_folders().TextOf(value, column.field());
  } else if (IsBlank(value)) {
    return null_text_;
  } else if (HoldsInstant(column) && !timestamps_) {
    text = KeyText(value, *column.field().type(), {Form::kMillis});
    return EscapePathPart(text.substr(0, text.rfind('.')));
  } else {
    text = KeyText(value, *column.field().type(), timestamps_.value_or(TimestampSpelling()));
    if (slash_dates_ && columns().size() == 1) {
      std::ranges::replace(text, '-', '/');
      return text;
    }
  }
  return url_encoded_ ? EscapePathPart(text) : text;
}

void PartitionPaths::CheckReadsBack(const std::string& path, std::span<const Value> values) const {
  const std::vector<std::string> parts = partitioning_.Split(path);
  for (size_t i = 0; i < values.size(); ++i) {
    const PartitionColumn& column = columns()[i];
    const std::string text = Spell(column, values[i]);
    std::string_view fault;
    const std::string own_levels = hive_style_ ? column.name + "=" + text : text;
    for (const std::string_view level : SplitText(own_levels, '/')) {
      if (fault.empty()) fault = FaultOfLevel(level);
    }
    if (fault.empty() && column.source == Source::kValue && !IsBlank(values[i])) {
      // Spark takes what is before a `=` for the column's name.
      const bool confuses_spark =
          text.find('=', hive_style_ ? text.find('/') : 0) != std::string::npos;
      // Where the levels outnumber the columns, a value with a slash is to blame.
      const bool reads_back = parts.empty()
                                  ? text.find('/') == std::string::npos
                                  : partitioning_.Matches(path, {{column.name, values[i]}});
      if (confuses_spark || !reads_back) fault = "would be read back as another value";
    }
    if (!fault.empty()) {
      Fail(ErrorKind::kInvalid,
           "cannot write the value '{}' to partition column {} of {}: as '{}' it {}",
           IsNull(values[i]) ? "NULL" : KeyText(values[i], *column.field().type(), {Form::kMicros}),
           column.name, table_, path, fault);
    }
  }
}

std::string PartitionPaths::PathOf(std::span<const Value> values) const {
  std::vector<std::string> levels;
  for (size_t i = 0; i < values.size(); ++i) {
    levels.push_back((hive_style_ ? columns()[i].name + "=" : "") + Spell(columns()[i], values[i]));
  }
  const std::string path = Join(levels, "/");
  const auto known = existing_.find(Unescaped(partitioning_.Split(path)));
  // Spark files a time with a fraction under its whole second, and such rows must stay writable.
  if (known == existing_.end() || !std::ranges::any_of(columns(), HoldsInstant)) {
    CheckReadsBack(path, values);
  }
  return known == existing_.end() ? path : known->second;
}

std::vector<std::string> PartitionPaths::ColumnsToCheck() const {
  std::vector<std::string> names;
  for (const PartitionColumn& column : columns()) {
    const std::string& name = column.path[0]->name();
    if (NamesTime(column) && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

void PartitionPaths::CheckStored(std::string_view folder, const arrow::RecordBatch& row) const {
  const std::vector<std::string> parts = Unescaped(partitioning_.Split(folder));
  for (size_t i = 0; i < parts.size(); ++i) {
    const PartitionColumn& column = columns()[i];
    if (!NamesTime(column)) continue;
    const std::string ours = UnescapePathPart(Spell(column, ValueAt(*column.In(row), 0)));
    if (ours == parts[i]) continue;
    Fail(ErrorKind::kUnsupported,
         "cannot write {}: a row in the folder '{}' would be filed under {}={}. Set {} as the "
         "table's other writers have it",
         table_, folder, column.name, ours,
         HoldsInstant(column) ? "the time zone (TZ)"
                              : "hoodie.keygen.timebased.timezone and .timestamp.type");
  }
}

}  // namespace lakelet::hudi
