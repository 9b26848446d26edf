#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include <arrow/type.h>
#include <arrow/util/utf8.h>
#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "hudi/schema/schema_tree.h"

namespace lakelet::hudi {
namespace {

using arrow::Type;
using avro::Kind;

/// Java takes any letter. These are the Latin, Greek, Cyrillic, Japanese, Chinese and Korean ones.
bool IsLetter(char16_t c) {
  constexpr auto kLetters = std::to_array<std::pair<char16_t, char16_t>>({{'A', 'Z'},
                                                                          {'_', '_'},
                                                                          {'a', 'z'},
                                                                          {0xC0, 0xD6},
                                                                          {0xD8, 0xF6},
                                                                          {0xF8, 0x24F},
                                                                          {0x391, 0x3A1},
                                                                          {0x3A3, 0x3CE},
                                                                          {0x400, 0x481},
                                                                          {0x3041, 0x3096},
                                                                          {0x30A1, 0x30FA},
                                                                          {0x30FC, 0x30FE},
                                                                          {0x4E00, 0x9FA5},
                                                                          {0xAC00, 0xD7A3}});
  return std::ranges::any_of(kLetters,
                             [&](auto range) { return c >= range.first && c <= range.second; });
}

std::string TimestampName(const arrow::TimestampType& type) {
  return fmt::format("{}timestamp-{}", type.timezone().empty() ? "local-" : "",
                     type.unit() == arrow::TimeUnit::MILLI ? "millis" : "micros");
}

std::optional<avro::Schema> StoredType(const arrow::DataType& type) {
  const auto plain = [](Kind kind, std::string logical_type = "") {
    return avro::Schema{.kind = kind, .logical_type = std::move(logical_type)};
  };
  switch (type.id()) {
    case Type::BOOL:
      return plain(Kind::kBoolean);
    case Type::INT8:
    case Type::INT16:
    case Type::INT32:
      return plain(Kind::kInt);
    case Type::INT64:
      return plain(Kind::kLong);
    case Type::FLOAT:
      return plain(Kind::kFloat);
    case Type::DOUBLE:
      return plain(Kind::kDouble);
    case Type::STRING:
      return plain(Kind::kString);
    case Type::BINARY:
    case Type::FIXED_SIZE_BINARY:
      return plain(Kind::kBytes);
    case Type::DATE32:
      return plain(Kind::kInt, "date");
    case Type::TIMESTAMP:
      return plain(Kind::kLong, TimestampName(static_cast<const arrow::TimestampType&>(type)));
    case Type::DECIMAL128: {
      const auto& decimal = static_cast<const arrow::DecimalType&>(type);
      return DecimalType(decimal.precision(), decimal.scale());
    }
    case Type::LIST:
      return plain(Kind::kArray);
    case Type::MAP:
      if (type.field(0)->type()->field(0)->type()->id() != Type::STRING) return std::nullopt;
      return plain(Kind::kMap);
    case Type::STRUCT:
      if (type.num_fields() == 0) return std::nullopt;
      return plain(Kind::kRecord);
    default:
      return std::nullopt;
  }
}

std::vector<SchemaNode> Members(const arrow::FieldVector& fields, const std::string& prefix);

SchemaNode Convert(const arrow::Field& field, const std::string& name, const std::string& path) {
  const arrow::DataType& type = *field.type();
  const auto stored = StoredType(type);
  if (!stored) {
    Fail(ErrorKind::kInvalid, "column {} has the type {}, which a Hudi table cannot hold{}", path,
         SqlTypeName(field), type.id() == Type::MAP ? ": the keys of a map must be strings" : "");
  }
  SchemaNode node{.name = name,
                  .nullable = field.nullable(),
                  .comment = FieldProperty(field, kCommentKey).value_or(""),
                  .type = *stored};
  const auto declared = FieldProperty(field, kDeclaredTypeKey);
  if (declared == "VARIANT") {
    node.type.logical_type = "variant";
    for (const char* part : {"metadata", "value"}) {
      node.children.push_back(
          {.name = part, .nullable = false, .type = avro::Schema{.kind = Kind::kBytes}});
    }
    return node;
  }
  if (declared || type.id() == Type::INT8 || type.id() == Type::INT16) {
    node.properties.emplace(kDeclaredTypeKey, SqlTypeName(field));
  }
  if (type.id() == Type::STRUCT) node.children = Members(type.fields(), path + ".");
  if (type.id() == Type::LIST)
    node.children = {Convert(*type.field(0), "element", path + ".element")};
  if (type.id() == Type::MAP) {
    const arrow::DataType& entry = *type.field(0)->type();
    node.children = {Convert(*entry.field(0), "key", path + ".key"),
                     Convert(*entry.field(1), "value", path + ".value")};
  }
  return node;
}

std::vector<SchemaNode> Members(const arrow::FieldVector& fields, const std::string& prefix) {
  std::vector<SchemaNode> members;
  std::set<std::string> names;
  for (const FieldPtr& field : fields) {
    CheckFieldName(field->name());
    if (!names.insert(ToLower(field->name())).second) {
      Fail(ErrorKind::kInvalid, "column {}{} is there twice", prefix, field->name());
    }
    members.push_back(Convert(*field, field->name(), prefix + field->name()));
  }
  return members;
}

}  // namespace

void CheckFieldName(std::string_view name) {
  const std::u16string letters = arrow::util::UTF8StringToUTF16(name).ValueOr(u"");
  const auto fits = [](char16_t c) { return IsLetter(c) || (c >= '0' && c <= '9'); };
  if (letters.empty() || !IsLetter(letters[0]) || !std::ranges::all_of(letters, fits)) {
    Fail(ErrorKind::kInvalid,
         "{} cannot name a column of a Hudi table: use letters, digits and underscores, and no "
         "digit first",
         QuoteName(name));
  }
}

avro::Schema DecimalType(int precision, int scale) {
  return {
      .kind = Kind::kFixed,
      .logical_type = "decimal",
      .properties = {{"precision", std::to_string(precision)}, {"scale", std::to_string(scale)}},
      .size_bytes = static_cast<size_t>(arrow::DecimalType::DecimalSize(precision))};
}

SchemaNode TreeFromArrow(const arrow::Field& field) { return Members({field.Copy()}, "")[0]; }

SchemaNode TreeFromArrow(const arrow::FieldVector& columns, std::string_view table_name) {
  std::string name;
  for (const char c : table_name) {
    const auto byte = static_cast<unsigned char>(c);
    const bool fits = c == '_' || (name.empty() ? std::isalpha(byte) : std::isalnum(byte)) != 0;
    name += fits ? std::string(1, c) : "__";
  }
  // With bare braces, GCC 12 would destroy `type` twice when Members() throws.
  return {.nullable = false,
          .type = avro::Schema{.kind = Kind::kRecord,
                               .name = fmt::format("hoodie.{0}.{0}_record", name)},
          .children = Members(columns, "")};
}

}  // namespace lakelet::hudi
