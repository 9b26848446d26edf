#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <duckdb/planner/expression.hpp>
#include <fmt/format.h>

#include "base/error.h"
#include "base/schema.h"
#include "base/text.h"
#include "sql/dialect/binding/binding.h"
#include "sql/dialect/syntax/edited_query.h"
#include "sql/dialect/type_parser.h"

namespace lakelet::sql {
namespace {

using arrow::Type;

/// DuckDB's json_type() of the values that Spark reads as this type.
std::string_view JsonTypesOf(const arrow::Field& field) {
  const Type::type id = field.type()->id();
  if (arrow::is_integer(id)) return "'BIGINT', 'UBIGINT'";
  if (arrow::is_floating(id)) return "'BIGINT', 'UBIGINT', 'DOUBLE'";
  if (id == Type::DECIMAL128) return "'BIGINT', 'UBIGINT', 'DOUBLE', 'VARCHAR'";
  if (id == Type::TIMESTAMP) return "'BIGINT', 'UBIGINT', 'VARCHAR'";
  if (id == Type::DATE32) return "'VARCHAR'";
  if (id == Type::BOOL) return "'BOOLEAN'";
  if (id == Type::LIST) return "'ARRAY'";
  if (id == Type::MAP || id == Type::STRUCT) return "'OBJECT'";
  Fail(ErrorKind::kUnsupported, "from_json cannot read a {}", SqlTypeName(field));
}

std::string Read(const std::string& json, const arrow::Field& field, bool in_collection);

std::string ReadMembers(const std::string& json, const arrow::Field& field, bool in_collection) {
  std::vector<std::string> members;
  for (const FieldPtr& member : field.type()->fields()) {
    const std::string path = DuckString("$.\"" + member->name() + "\"");
    members.push_back(
        fmt::format("{} := {}", DuckName(member->name()),
                    Read(fmt::format("json_extract({}, {})", json, path), *member, in_collection)));
  }
  return fmt::format("struct_pack({})", Join(members, ", "));
}

/// SQL that reads the JSON value `json`. One of another type is NULL. Inside an array or a map it
/// is an error, because what Spark keeps of such a collection depends on where its parser stopped.
std::string Read(const std::string& json, const arrow::Field& field, bool in_collection) {
  const arrow::DataType& type = *field.type();
  const std::string text = fmt::format("json_extract_string({}, '$')", json);
  if (type.id() == Type::STRING) return text;
  std::string value;
  if (type.id() == Type::STRUCT) {
    value = ReadMembers(json, field, in_collection);
  } else if (type.id() == Type::LIST) {
    value = fmt::format("list_transform(json_extract({}, '$[*]'), lambda e: {})", json,
                        Read("e", *type.field(0), true));
  } else if (type.id() == Type::MAP) {
    value =
        fmt::format("map(json_keys({0}), list_transform(json_extract({0}, '$.*'), lambda e: {1}))",
                    json, Read("e", *static_cast<const arrow::MapType&>(type).item_field(), true));
  } else {
    value = fmt::format("spark.{}({}, '{}')", in_collection ? "cast" : "try_cast", text,
                        SqlTypeName(field));
  }
  if (type.id() == Type::TIMESTAMP) {
    value = fmt::format(
        "CASE WHEN json_type({}) = 'VARCHAR' THEN {} ELSE error('from_json reads timestamps from "
        "strings only') END",
        json, value);
  }
  return fmt::format(
      "CASE WHEN json_type({0}) IN ({1}) THEN {2} WHEN {3} AND json_type({0}) <> 'NULL' "
      "THEN error('from_json: ' || {0} || {4}) END",
      json, JsonTypesOf(field), value, in_collection, DuckString(" is no " + SqlTypeName(field)));
}

}  // namespace

Bound BindFromJson(Context& context, const std::string& /*name*/, BoundList& arguments) {
  if (arguments.size() != 2)
    Fail(ErrorKind::kUnsupported, "from_json takes a text and a schema, and no options");
  const std::string schema = ConstantText(context, *arguments[1], "The schema of from_json");
  const std::vector<Token> tokens = Tokenize(schema);
  // DuckDB's from_json has its schema in JSON.
  if (!tokens[0].IsName()) return nullptr;
  const FieldPtr field = ParseType(tokens[1].Is("<") ? schema : "STRUCT<" + schema + ">", "");
  const std::string json = "spark.parsed_json($1)";
  if (field->type()->id() == Type::STRUCT) {
    // A malformed text gives a struct of NULLs.
    return BindBody(
        context,
        fmt::format("CASE WHEN trim($1) <> '' THEN {} END", ReadMembers(json, *field, false)),
        std::move(arguments));
  }
  return BindBody(context, Read(json, *field, true), std::move(arguments));
}

}  // namespace lakelet::sql
