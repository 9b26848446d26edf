// Binders for calls whose shape depends on the number of arguments or on a struct's members.

#include <algorithm>

#include <duckdb/parser/expression/case_expression.hpp>
#include <duckdb/parser/expression/function_expression.hpp>
#include <duckdb/planner/expression.hpp>
#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "sql/dialect/binding/binding.h"
#include "sql/dialect/syntax/edited_query.h"

namespace lakelet::sql {
namespace {

using duckdb::LogicalType;
using duckdb::StructType;
using Id = duckdb::LogicalTypeId;
using Texts = std::vector<std::string>;

Bound PackStruct(Context& context, const Texts& names, BoundList values) {
  duckdb::vector<duckdb::FunctionArgument> members;
  for (const std::string& name : names) {
    members.emplace_back(duckdb::Identifier(name), MakePlaceholder(members.size()));
  }
  return BindBody(context,
                  duckdb::make_uniq<duckdb::FunctionExpression>(duckdb::Identifier("struct_pack"),
                                                                std::move(members)),
                  std::move(values));
}

void ExpectPairs(const std::string& name, const BoundList& arguments) {
  if (arguments.size() % 2 == 0) return;
  Fail(ErrorKind::kInvalid, "{} takes an even number of arguments, not {}", name, arguments.size());
}

BoundList EverySecond(BoundList& arguments, size_t first) {
  BoundList taken;
  for (size_t i = first; i < arguments.size(); i += 2) taken.push_back(std::move(arguments[i]));
  return taken;
}

/// As Spark's typeof spells it.
std::string TypeText(const LogicalType& type) {
  switch (type.id()) {
    case Id::SQLNULL:
      return "void";
    case Id::INTEGER:
      return "int";
    case Id::VARCHAR:
      return "string";
    case Id::BLOB:
      return "binary";
    case Id::TIMESTAMP:
      return "timestamp_ntz";
    case Id::TIMESTAMP_TZ:
      return "timestamp";
    case Id::LIST:
      return fmt::format("array<{}>", TypeText(duckdb::ListType::GetChildType(type)));
    case Id::MAP:
      return fmt::format("map<{},{}>", TypeText(duckdb::MapType::KeyType(type)),
                         TypeText(duckdb::MapType::ValueType(type)));
    case Id::STRUCT: {
      Texts members;
      for (const auto& [name, member] : StructType::GetChildTypes(type)) {
        members.push_back(name + ":" + TypeText(member));
      }
      return fmt::format("struct<{}>", Join(members, ","));
    }
    default:
      return ToLower(type.ToString());
  }
}

/// A VARIANT reaches queries as the two parts of its encoding.
bool IsVariant(const duckdb::LogicalType& type) {
  const auto& members = StructType::GetChildTypes(type);
  const auto has = [&](std::string_view name) {
    return std::ranges::any_of(members, [&](const auto& member) {
      return member.first.GetIdentifierName() == name &&
             member.second.id() == duckdb::LogicalTypeId::BLOB;
    });
  };
  return members.size() == 2 && has("metadata") && has("value");
}

}  // namespace

Bound BindCase(Context& context, const std::string& /*name*/, BoundList& arguments) {
  auto choice = duckdb::make_uniq<duckdb::CaseExpression>();
  std::vector<Bound*> results = {&arguments.at(arguments.size() - 1)};
  for (size_t i = 0; i + 1 < arguments.size(); i += 2) {
    choice->CaseChecksMutable().push_back({MakePlaceholder(i), MakePlaceholder(i + 1)});
    results.push_back(&arguments[i + 1]);
  }
  choice->ElseMutable() = MakePlaceholder(arguments.size() - 1);
  Unify(context, results);
  return BindBody(context, std::move(choice), std::move(arguments));
}

Bound BindNamedStruct(Context& context, const std::string& name, BoundList& arguments) {
  ExpectPairs(name, arguments);
  Texts names;
  for (const Bound& member : EverySecond(arguments, 0)) {
    names.push_back(ConstantText(context, *member, "A name in named_struct"));
  }
  return PackStruct(context, names, EverySecond(arguments, 1));
}

Bound BindMap(Context& context, const std::string& name, BoundList& arguments) {
  ExpectPairs(name, arguments);
  return BindDuck(context, "map",
                  ListOf(BindSpark(context, "array", EverySecond(arguments, 0)),
                         BindSpark(context, "array", EverySecond(arguments, 1))));
}

/// (rows, 'name', ..) gives the members of an array of structs new names.
Bound BindRenameColumns(Context& context, const std::string& /*name*/, BoundList& arguments) {
  const LogicalType row = duckdb::ListType::GetChildType(arguments.at(0)->GetReturnType());
  if (StructType::GetChildCount(row) != arguments.size() - 1) {
    Fail(ErrorKind::kInvalid, "The generator yields {} columns, but {} names are given",
         StructType::GetChildCount(row), arguments.size() - 1);
  }
  Texts members;
  for (size_t i = 1; i < arguments.size(); ++i) {
    members.push_back(fmt::format("{} := struct_extract_at(e, {})",
                                  DuckName(ConstantText(context, *arguments[i], "A name")), i));
  }
  return BindBody(context,
                  fmt::format("list_transform($1, lambda e: struct_pack({}))", Join(members, ", ")),
                  std::move(arguments));
}

Bound BindStack(Context& context, const std::string& /*name*/, BoundList& arguments) {
  const auto count = arguments.size() > 1 ? ConstantOf(context, *arguments[0]) : std::nullopt;
  if (!count || count->IsNull() || count->GetValue<int32_t>() <= 0) {
    Fail(ErrorKind::kInvalid, "stack takes a constant, positive number of rows and then values");
  }
  const auto row_count = count->GetValue<size_t>();
  Texts names;
  while (names.size() * row_count < arguments.size() - 1) {
    names.push_back("col" + std::to_string(names.size()));
  }
  BoundList rows;
  for (size_t next = 1; rows.size() < row_count;) {
    BoundList values;
    for (; values.size() < names.size(); ++next) {
      values.push_back(next < arguments.size() ? std::move(arguments[next])
                                               : MakeConstant(duckdb::Value()));
    }
    rows.push_back(PackStruct(context, names, std::move(values)));
  }
  return BindDuck(context, "list_value", std::move(rows));
}

Bound BindJsonTuple(Context& context, const std::string& /*name*/, BoundList& arguments) {
  if (arguments.size() < 2) Fail(ErrorKind::kInvalid, "json_tuple takes a text and keys");
  Texts members;
  for (size_t i = 1; i < arguments.size(); ++i) {
    members.push_back(fmt::format("c{} := spark.json_member($1, ${})", i - 1, i + 1));
  }
  return BindBody(context, fmt::format("[struct_pack({})]", Join(members, ", ")),
                  std::move(arguments));
}

Bound BindStructText(Context& context, const std::string& name, BoundList& arguments) {
  const bool is_json = name == "struct_json";
  if (IsVariant(arguments.at(0)->GetReturnType())) {
    return BindSpark(context, is_json ? "variant_json" : "variant_text", std::move(arguments));
  }
  Texts members;
  for (const auto& member : StructType::GetChildTypes(arguments.at(0)->GetReturnType())) {
    const std::string value = fmt::format("struct_extract_at($1, {})", members.size() + 1);
    members.push_back(is_json ? fmt::format("spark.json_of({}) || ':' || spark.json_of({})",
                                            DuckString(member.first.GetIdentifierName()), value)
                              : fmt::format("coalesce(spark.string_of({}), 'null')", value));
  }
  // concat_ws leaves out NULL, as JSON's members must be.
  return BindBody(
      context,
      fmt::format("CASE WHEN $1 IS NOT NULL THEN '{{' || concat_ws('{}', {}) || '}}' END",
                  is_json ? "," : ", ", members.empty() ? "''" : Join(members, ", ")),
      std::move(arguments));
}

Bound BindStructKey(Context& context, const std::string& /*name*/, BoundList& arguments) {
  Texts keys(StructType::GetChildCount(arguments.at(0)->GetReturnType()));
  for (size_t i = 0; i < keys.size(); ++i) {
    keys[i] = fmt::format("spark.member_key(struct_extract_at($1, {}))", i + 1);
  }
  return BindBody(context,
                  fmt::format("CASE WHEN $1 IS NOT NULL THEN row({}) END", Join(keys, ", ")),
                  std::move(arguments));
}

Bound BindTypeOf(Context& /*context*/, const std::string& /*name*/, BoundList& arguments) {
  return arguments.size() == 1 ? MakeConstant(TypeText(arguments[0]->GetReturnType())) : nullptr;
}

}  // namespace lakelet::sql
