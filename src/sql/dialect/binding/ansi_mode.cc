#include <algorithm>
#include <array>

#include <duckdb/main/client_config.hpp>
#include <duckdb/planner/expression.hpp>

#include "base/error.h"
#include "sql/dialect/binding/binding.h"

namespace lakelet::sql {
namespace {

using Id = duckdb::LogicalTypeId;

constexpr auto kComparisons = std::to_array<std::string_view>(
    {"equal", "notequal", "lessthan", "greaterthan", "lessthanorequalto", "greaterthanorequalto",
     "distinct_from", "not_distinct_from", "equal_null", "between"});

/// Spark's name of the type that a string takes beside this one; empty if it has none.
std::string TypeForString(const duckdb::LogicalType& other) {
  if (other.id() == Id::TIMESTAMP_TZ) return "TIMESTAMP";
  if (other.id() == Id::TIMESTAMP) return "TIMESTAMP_NTZ";
  if (IsDecimal(other)) return "DOUBLE";
  const bool keeps = other.IsNumeric() || other.id() == Id::DATE || other.id() == Id::BOOLEAN;
  return keeps ? other.ToString() : "";
}

}  // namespace

bool IsAnsi(Context& context) {
  duckdb::Value ansi;
  return !duckdb::ClientConfig::GetConfig(context).GetUserVariable(std::string(kAnsiVariable),
                                                                   ansi) ||
         ansi.GetValue<bool>();
}

void AlignComparison(Context& context, const std::string& name, BoundList& arguments) {
  if (std::ranges::count(kComparisons, name) == 0 || IsAnsi(context)) return;
  const auto is_float = [](const Bound& value) { return value->GetReturnType().id() == Id::FLOAT; };
  if (arguments.size() == 2 && std::ranges::any_of(arguments, is_float)) {
    for (Bound& value : arguments) {
      const duckdb::LogicalType type = value->GetReturnType();
      if (type.IsIntegral()) value = DuckCast(context, std::move(value), Id::FLOAT);
    }
  }
  const auto is_other = [](const Bound& value) { return !IsString(value->GetReturnType()); };
  const auto other = std::ranges::find_if(arguments, is_other);
  if (other == arguments.end()) return;
  // BETWEEN is two comparisons with its subject, which may each want another type for it.
  if (arguments.size() > 2 && other != arguments.begin()) return;
  const std::string type = TypeForString((*other)->GetReturnType());
  for (Bound& value : arguments) {
    if (type.empty() || is_other(value)) continue;
    value = BindSpark(context, "cast", ListOf(std::move(value), MakeConstant(duckdb::Value(type))));
  }
}

void RequireAnsi(Context& context, std::string_view what) {
  if (IsAnsi(context)) return;
  Fail(ErrorKind::kUnsupported,
       "With spark.sql.ansi.enabled=false, mixing {} is not supported here; add a CAST", what);
}

}  // namespace lakelet::sql
