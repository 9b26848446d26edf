#include "hudi/keys/partitioning.h"

#include <algorithm>

#include <arrow/type.h>
#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "hudi/keys/key_text.h"
#include "hudi/keys/time_folders.h"
#include "table/java_text.h"
#include "table/path_escape.h"

namespace lakelet::hudi {
namespace {

using arrow::Type;
using Source = PartitionColumn::Source;

/// CustomKeyGenerator's fields are written `ts:TIMESTAMP`. Before version 8 only the writer's
/// settings have that.
Source CustomSource(const TableState& table, std::string_view name) {
  for (const std::string& list : {GetOption(table.config.properties, kPartitionFieldsKey),
                                  GetOption(table.options, kPartitionFieldsSetting)}) {
    for (const std::string& item : SplitList(list)) {
      if (EqualsIgnoreCase(item, fmt::format("{}:SIMPLE", name))) return Source::kValue;
      if (EqualsIgnoreCase(item, fmt::format("{}:TIMESTAMP", name))) return Source::kFormattedTime;
    }
  }
  return Source::kUnknown;
}

Source SourceOf(const TableState& table, std::string_view name) {
  switch (KeyGeneratorOf(table)) {
    case KeyGenerator::kTimestamp:
      return Source::kFormattedTime;
    case KeyGenerator::kCustom:
      return CustomSource(table, name);
    case KeyGenerator::kUserClass:
      return Source::kUnknown;
    default:
      // The first versions did not record their generator.
      return table.config.version < 3 ? Source::kUnknown : Source::kValue;
  }
}

template <typename Held, typename Parsed>
std::optional<Value> AsValue(const std::optional<Parsed>& parsed) {
  if (!parsed) return std::nullopt;
  return Held{*parsed};
}

/// A TIMESTAMP as a number, or as a time on this machine's clock.
std::optional<int64_t> ParseTimestamp(std::string_view text, const arrow::DataType& type) {
  if (const auto number = ParseNumber<int64_t>(text)) return number;
  for (const char* pattern : {"yyyy-MM-dd HH:mm:ss", "yyyy-MM-dd HH:mm:ss.SSSSSS"}) {
    if (const auto time = TimePattern(pattern).Parse(text)) {
      const Int128 ticks =
          Int128{TimeZone::System().ToUtc(time->local_ms)} * TicksPerSecond(type) / 1000;
      if (ticks == static_cast<int64_t>(ticks)) return static_cast<int64_t>(ticks);
    }
  }
  return std::nullopt;
}

std::optional<Value> ParseValue(std::string_view text, const arrow::DataType& type) {
  switch (type.id()) {
    case Type::STRING:
      return std::string(text);
    case Type::BOOL:
      if (!EqualsIgnoreCase(text, "true") && !EqualsIgnoreCase(text, "false")) return std::nullopt;
      return EqualsIgnoreCase(text, "true");
    case Type::INT8:
    case Type::INT16:
    case Type::INT32:
      return AsValue<int64_t>(ParseNumber<int32_t>(text));
    case Type::INT64:
      return AsValue<int64_t>(ParseNumber<int64_t>(text));
    case Type::FLOAT:
      return AsValue<double>(ParseNumber<float>(text));
    case Type::DOUBLE:
      return AsValue<double>(ParseNumber<double>(text));
    case Type::DECIMAL128: {
      const auto& decimal = static_cast<const arrow::DecimalType&>(type);
      return AsValue<Int128>(ParseDecimal(text, decimal.precision(), decimal.scale()));
    }
    case Type::DATE32:
      return AsValue<int64_t>(ParseDate(text));
    case Type::TIMESTAMP:
      return AsValue<int64_t>(ParseTimestamp(text, type));
    default:
      return std::nullopt;
  }
}

/// Hudi 0.8 escaped the bytes of other scripts, and Java now reads each back as a letter.
bool EscapesNonAscii(std::string_view escaped, std::string_view plain) {
  const auto is_high = [](char c) { return static_cast<uint8_t>(c) >= 0x80; };
  return std::ranges::count_if(plain, is_high) != std::ranges::count_if(escaped, is_high);
}

bool NamesTime(const TimeFolders& folders, const Value& value, const arrow::Field& field,
               std::string_view text) {
  try {
    return folders.TextOf(value, field) == text;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kInvalid) throw;
    return false;  // It may be another folder's own text.
  }
}

}  // namespace

Partitioning::Partitioning(const TableState& table, const arrow::Schema& schema)
    : table_(table.base_path),
      slash_dates_(GetBoolOption(table.config.properties, kSlashDatesKey, false)),
      files_lack_values_(GetBoolOption(table.config.properties, kDropPartitionColumnsKey, false)),
      default_may_be_null_(table.config.version < 5) {
  for (const std::string& name : table.config.partition_fields) {
    const auto field = FindNamedField(schema, name);
    if (!field) {
      columns_.clear();
      return;
    }
    PartitionColumn column{*field, -1, SourceOf(table, name)};
    if (field->path.size() == 1) column.position = schema.GetFieldIndex(field->name);
    column.name = name;
    columns_.push_back(std::move(column));
  }
  if (std::ranges::count(columns_, Source::kFormattedTime, &PartitionColumn::source) == 0) return;
  try {
    time_folders_ = std::make_shared<TimeFolders>(Overlay(table.options, table.config.properties));
  } catch (const Error& error) {
    time_folders_problem_ = error.what();  // Reading goes on without pruning.
  }
}

const TimeFolders& Partitioning::time_folders() const {
  if (!time_folders_) Fail(ErrorKind::kUnsupported, "{}: {}", table_, time_folders_problem_);
  return *time_folders_;
}

std::vector<std::string> Partitioning::Split(std::string_view folder) const {
  if (columns_.empty() || folder.empty()) return {};
  const auto levels = SplitText(folder, '/');
  const bool one_each = levels.size() == columns_.size();
  std::vector<std::string> parts;
  for (const std::string_view level : levels) {
    const size_t next = parts.size();
    const bool labelled = next < columns_.size() && level.find('=') == columns_[next].name.size() &&
                          EqualsIgnoreCase(level.substr(0, level.find('=')), columns_[next].name);
    if (labelled) {
      parts.emplace_back(level.substr(columns_[next].name.size() + 1));
    } else if (one_each || parts.empty()) {
      parts.emplace_back(level);
    } else {
      const bool was_dash = slash_dates_ && columns_[next - 1].source == Source::kValue;
      parts.back() += fmt::format("{}{}", was_dash ? '-' : '/', level);
    }
  }
  if (parts.size() != columns_.size()) parts.clear();
  return parts;
}

PartitionValue Partitioning::ReadPart(const PartitionColumn& column, std::string_view text) const {
  const arrow::DataType& type = *column.field().type();
  const std::string plain = UnescapePathPart(text);
  if (!files_lack_values_) {
    if (column.source == Source::kFormattedTime && time_folders_) {
      return {.range = time_folders_->RangeOf(plain, type)};
    }
    if (column.source != Source::kValue || EscapesNonAscii(text, plain) ||
        (default_may_be_null_ && text == kOldNullPartition)) {
      return {};
    }
  }
  const std::optional<Value> value = text == kNullPartition ? Value() : ParseValue(plain, type);
  if (!value) return {};
  if (IsInstant(type) && !files_lack_values_ && !IsNull(*value) && !ParseNumber<int64_t>(plain)) {
    // The folder does not say in which zone it was named, and the files know better.
    const Int128 slack = Int128{2 * kDayMs / 1000} * TicksPerSecond(type);
    const auto bound = [&](Int128 by) {
      return static_cast<int64_t>(
          std::clamp<Int128>(std::get<int64_t>(*value) + by, INT64_MIN, INT64_MAX));
    };
    return {.range = {.min = bound(-slack), .max = bound(slack), .may_be_null = false}};
  }
  if (column.position < 0) return {};
  return {value, ColumnRange::Exactly(*value)};
}

std::vector<PartitionValue> Partitioning::Read(std::string_view folder) const {
  const std::vector<std::string> parts = Split(folder);
  std::vector<PartitionValue> values(columns_.size());
  for (size_t i = 0; i < parts.size(); ++i) values[i] = ReadPart(columns_[i], parts[i]);
  return values;
}

std::string Partitioning::Name(std::string_view folder) const {
  std::vector<std::string> parts = Split(folder);
  if (parts.empty()) return std::string(folder);
  for (size_t i = 0; i < parts.size(); ++i) parts[i] = columns_[i].name + "=" + parts[i];
  return Join(parts, "/");
}

bool Partitioning::Matches(std::string_view folder, const PartitionSpec& spec) const {
  const std::vector<std::string> parts = Split(folder);
  return std::ranges::all_of(spec, [&](const auto& entry) {
    const auto& [name, wanted] = entry;
    const auto column = std::ranges::find_if(
        columns_, [&](const PartitionColumn& c) { return EqualsIgnoreCase(c.name, entry.first); });
    if (column == columns_.end()) {
      Fail(ErrorKind::kInvalid, "{} is not a partition column of {}", name, table_);
    }
    if (parts.empty()) {
      Fail(ErrorKind::kUnsupported, "the folder {} of {} does not tell its value of {}", folder,
           table_, name);
    }
    const std::string text = UnescapePathPart(parts[column - columns_.begin()]);
    if (column->source == Source::kFormattedTime) {
      return wanted == Value(text) || NamesTime(time_folders(), wanted, column->field(), text);
    }
    if (text == kNullPartition) return IsNull(wanted) || wanted == Value(std::string());
    const auto value = ParseValue(text, *column->field().type());
    return value && Compare(*value, wanted) == 0;
  });
}

}  // namespace lakelet::hudi
