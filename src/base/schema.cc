#include "base/schema.h"

#include <algorithm>
#include <cctype>

#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>
#include <fmt/format.h>

#include "base/text.h"

namespace lakelet {

std::optional<std::string> FieldProperty(const arrow::Field& field, std::string_view key) {
  const auto metadata = field.metadata();
  const int index = metadata ? metadata->FindKey(key) : -1;
  if (index < 0) return std::nullopt;
  return metadata->value(index);
}

FieldPtr WithFieldProperty(const FieldPtr& field, std::string_view key, std::string value) {
  return field->WithMergedMetadata(
      arrow::key_value_metadata({std::string(key)}, {std::move(value)}));
}

std::optional<int> FindField(const arrow::FieldVector& fields, std::string_view name) {
  auto found = std::ranges::find(fields, name, &arrow::Field::name);
  if (found == fields.end()) {
    found = std::ranges::find_if(
        fields, [&](const FieldPtr& field) { return EqualsIgnoreCase(field->name(), name); });
  }
  if (found == fields.end()) return std::nullopt;
  return static_cast<int>(found - fields.begin());
}

std::string SqlTypeName(const arrow::Field& field) {
  if (auto declared = FieldProperty(field, kDeclaredTypeKey)) return *declared;
  const arrow::DataType& type = *field.type();
  switch (type.id()) {
    case arrow::Type::NA:
      return "VOID";
    case arrow::Type::BOOL:
      return "BOOLEAN";
    case arrow::Type::INT8:
      return "TINYINT";
    case arrow::Type::INT16:
      return "SMALLINT";
    case arrow::Type::INT32:
      return "INT";
    case arrow::Type::INT64:
      return "BIGINT";
    case arrow::Type::FIXED_SIZE_BINARY:
      return "BINARY";
    case arrow::Type::DATE32:
      return "DATE";
    case arrow::Type::TIME32:
    case arrow::Type::TIME64:
      return "TIME";
    case arrow::Type::DECIMAL128: {
      const auto& decimal = static_cast<const arrow::DecimalType&>(type);
      return fmt::format("DECIMAL({},{})", decimal.precision(), decimal.scale());
    }
    case arrow::Type::TIMESTAMP:
      return static_cast<const arrow::TimestampType&>(type).timezone().empty() ? "TIMESTAMP_NTZ"
                                                                               : "TIMESTAMP";
    case arrow::Type::LIST:
      return fmt::format("ARRAY<{}>", SqlTypeName(*type.field(0)));
    case arrow::Type::MAP: {
      const auto& map = static_cast<const arrow::MapType&>(type);
      return fmt::format("MAP<{}, {}>", SqlTypeName(*map.key_field()),
                         SqlTypeName(*map.item_field()));
    }
    case arrow::Type::STRUCT: {
      std::vector<std::string> members;
      for (const FieldPtr& member : type.fields()) {
        members.push_back(fmt::format("{}: {}", QuoteName(member->name()), SqlTypeName(*member)));
      }
      return fmt::format("STRUCT<{}>", Join(members, ", "));
    }
    default:
      return ToUpper(type.ToString());
  }
}

std::string QuoteName(std::string_view name) {
  const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (!name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
      std::ranges::all_of(name, is_word)) {
    return std::string(name);
  }
  std::string quoted = "`";
  for (const char c : name) quoted.append(c == '`' ? 2 : 1, c);
  return quoted + "`";
}

}  // namespace lakelet
