// Spark's result types for arithmetic, rounding, sum and avg.
//
// Spark's decimal results soon have more than 18 digits, where DuckDB needs 128 bits and is several
// times slower. So we compute in DuckDB's narrower type, which fails rather than overflows, and
// then widen to Spark's. That cast is a TRY_CAST, which marks it: further arithmetic and sums take
// the type from it and the value from beneath it.

#include <algorithm>

#include <duckdb/planner/expression/bound_cast_expression.hpp>
#include <duckdb/planner/expression/bound_constant_expression.hpp>
#include <duckdb/planner/expression/bound_function_expression.hpp>

#include "sql/dialect/binding/binding.h"
#include "sql/dialect/kernels/decimals.h"

namespace lakelet::sql {
namespace {

using duckdb::BoundCastExpression;
using duckdb::LogicalType;
using Id = duckdb::LogicalTypeId;

constexpr int kNarrowDigits = 18;
/// With less room than this before the point, the narrow type would fail on everyday amounts.
constexpr int kMinWholeDigits = 12;

DecimalShape ShapeOf(const LogicalType& type) {
  uint8_t precision = 0;
  uint8_t scale = 0;
  type.GetDecimalProperties(precision, scale);
  return {type.id() == Id::BIGINT ? 20 : std::min<int>(precision, kMaxDecimalDigits), scale};
}

/// An integer literal has just the digits that it shows. `3L` is DuckDB's cast of a string.
DecimalShape ShapeOf(const duckdb::Expression& value) {
  const LogicalType& type = value.GetReturnType();
  const duckdb::Expression* literal = &value;
  if (BoundCastExpression::IsCast(value)) {
    const auto& child = BoundCastExpression::Child(value.Cast<duckdb::BoundFunctionExpression>());
    if (IsString(child.GetReturnType())) literal = &child;
  }
  if (!type.IsIntegral() || type.id() == Id::TINYINT ||
      literal->GetExpressionClass() != duckdb::ExpressionClass::BOUND_CONSTANT) {
    return ShapeOf(type);
  }
  const duckdb::Value& number = literal->Cast<duckdb::BoundConstantExpression>().GetValue();
  if (number.IsNull()) return ShapeOf(type);
  const std::string digits = number.ToString();
  return {static_cast<int>(digits.size()) - (digits.starts_with('-') ? 1 : 0), 0};
}

LogicalType TypeOf(DecimalShape shape) {
  return LogicalType::DECIMAL(std::min(shape.precision, kMaxDecimalDigits), shape.scale);
}

Bound Widen(Context& context, Bound value, DecimalShape shape) {
  const bool widens = ShapeOf(value->GetReturnType()).precision < shape.precision;
  return BoundCastExpression::AddCastToType(context, std::move(value), TypeOf(shape), widens);
}

Bound Narrow(Bound value) {
  if (!IsDecimal(value->GetReturnType()) || !BoundCastExpression::IsCast(*value)) return value;
  auto& cast = value->Cast<duckdb::BoundFunctionExpression>();
  const LogicalType source = BoundCastExpression::SourceType(cast);
  const DecimalShape outer = ShapeOf(cast.GetReturnType());
  const bool is_ours = BoundCastExpression::IsTryCast(cast) && IsDecimal(source) &&
                       ShapeOf(source).scale == outer.scale &&
                       ShapeOf(source).precision < outer.precision;
  return is_ours ? std::move(BoundCastExpression::ChildMutable(cast)) : std::move(value);
}

Bound To128Bits(Context& context, Bound value) {
  const int scale = ShapeOf(value->GetReturnType()).scale;
  return DuckCast(context, Narrow(std::move(value)), TypeOf({kMaxDecimalDigits, scale}));
}

Bound Calculate(Context& context, const std::string& operation, Bound left, Bound right,
                DecimalShape result) {
  Bound example = DuckCast(context, MakeConstant(duckdb::Value::INTEGER(0)), TypeOf(result));
  Bound value =
      BindDuck(context, "lakelet_decimal",
               ListOf(To128Bits(context, std::move(left)), To128Bits(context, std::move(right)),
                      std::move(example), MakeConstant(operation)));
  // A NULL operand leaves the call without a type.
  return DuckCast(context, std::move(value), TypeOf(result));
}

Bound BindDecimal(Context& context, const std::string& name, Bound left, Bound right) {
  const DecimalShape exact = ExactResult(name, ShapeOf(*left), ShapeOf(*right));
  const DecimalShape result = WithinMaxDigits(exact);
  if (name.starts_with('/') || name == "%" || result.scale < exact.scale) {
    Bound value = Calculate(context, name, std::move(left), std::move(right), result);
    return name == "//" ? DuckCast(context, std::move(value), LogicalType::BIGINT)
                        : std::move(value);
  }
  const bool is_cramped =
      result.precision > kNarrowDigits && kNarrowDigits - result.scale < kMinWholeDigits;
  left = is_cramped ? To128Bits(context, std::move(left)) : Narrow(std::move(left));
  return Widen(context, BindDuck(context, name, ListOf(std::move(left), Narrow(std::move(right)))),
               result);
}

void CastAll(Context& context, BoundList& arguments, const LogicalType& type) {
  for (Bound& argument : arguments) argument = SparkCast(context, std::move(argument), type);
}

bool IsNonZeroConstant(Context& context, const duckdb::Expression& value) {
  const auto constant = ConstantOf(context, value);
  return constant && !constant->IsNull() && constant->GetValue<double>() != 0;
}

}  // namespace

Bound BindArithmetic(Context& context, const std::string& name, BoundList& arguments) {
  if (arguments.size() != 2) return nullptr;
  const auto type = [&](size_t i) -> const LogicalType& { return arguments[i]->GetReturnType(); };
  for (size_t i = 0; i < 2; ++i) {
    if (IsUntypedNull(type(i)) && (type(1 - i).IsNumeric() || IsUntypedNull(type(1 - i)))) {
      const LogicalType other = type(1 - i).IsNumeric() ? type(1 - i) : LogicalType::DOUBLE;
      arguments[i] = DuckCast(context, std::move(arguments[i]), other);
    }
  }
  if (!type(0).IsNumeric() && !type(1).IsNumeric()) return nullptr;
  if (IsString(type(0)) || IsString(type(1))) {
    Unify(context, {&arguments[0], &arguments[1]});
  }
  if (!type(0).IsNumeric() || !type(1).IsNumeric()) return nullptr;
  const bool floating = IsFloating(type(0)) || IsFloating(type(1));
  if (!floating && (IsDecimal(type(0)) || IsDecimal(type(1)))) {
    return BindDecimal(context, name, std::move(arguments[0]), std::move(arguments[1]));
  }
  LogicalType common = LogicalType::ForceMaxLogicalType(context, type(0), type(1));
  if (common == LogicalType::FLOAT && name != "/" &&
      (type(0).IsIntegral() || type(1).IsIntegral())) {
    RequireAnsi(context, "FLOAT and exact numbers");
  }
  if (name == "/" || (floating && type(0) != type(1))) common = LogicalType::DOUBLE;
  if (name == "//" && !floating) {
    common = LogicalType::ForceMaxLogicalType(context, common, LogicalType::BIGINT);
  }
  CastAll(context, arguments, common);
  // DuckDB's floating-point division by zero is no error.
  if (IsFloating(common) && (name == "/" || name == "%") &&
      !IsNonZeroConstant(context, *arguments[1])) {
    return DuckCast(context,
                    BindDuck(context, name == "/" ? "lakelet_divide" : "lakelet_remainder",
                             std::move(arguments)),
                    common);
  }
  return BindDuck(context, name, std::move(arguments));
}

Bound BindRound(Context& context, const std::string& name, BoundList& arguments) {
  if (arguments.empty() || arguments.size() > 2) return nullptr;
  const bool rounds_half = name.ends_with("round");
  int digits = 0;
  if (arguments.size() == 2) {
    const auto constant = ConstantOf(context, *arguments[1]);
    if (!constant) return nullptr;
    if (constant->IsNull()) return MakeConstant(duckdb::Value(arguments[0]->GetReturnType()));
    digits = std::clamp(constant->GetValue<int32_t>(), -1000, 1000);
  }
  Bound& value = arguments[0];
  if (IsString(value->GetReturnType()) || IsUntypedNull(value->GetReturnType())) {
    value = SparkCast(context, std::move(value), LogicalType::DOUBLE);
  }
  const LogicalType type = value->GetReturnType();
  if (!type.IsNumeric() || (!rounds_half && !IsDecimal(type) && arguments.size() == 1))
    return nullptr;
  if (IsFloating(type) && rounds_half) {
    return DuckCast(context,
                    BindDuck(context, "lakelet_round",
                             ListOf(std::move(value), MakeConstant(duckdb::Value::INTEGER(digits)),
                                    MakeConstant(duckdb::Value::BOOLEAN(name == "bround")))),
                    type);
  }
  if (IsFloating(type)) {
    value = SparkCast(context, std::move(value),
                      TypeOf(type.id() == Id::FLOAT ? DecimalShape{14, 7} : DecimalShape{30, 15}));
  }
  const DecimalShape shape = RoundedResult(ShapeOf(value->GetReturnType()), digits);
  Bound rounded = Calculate(context, name, std::move(value),
                            MakeConstant(duckdb::Value::INTEGER(digits)), shape);
  return type.IsIntegral() && rounds_half ? DuckCast(context, std::move(rounded), type)
                                          : std::move(rounded);
}

Bound BindSumPart(Context& context, const std::string& name, BoundList& arguments) {
  // The last argument has the type of what is summed.
  const LogicalType type = arguments.at(arguments.size() - 1)->GetReturnType();
  Bound& first = arguments[0];
  if (name == "null_like") return MakeConstant(duckdb::Value(type));
  if (name == "summand" && (IsString(type) || IsUntypedNull(type))) {
    return SparkCast(context, std::move(first), LogicalType::DOUBLE);
  }
  if (name == "if_decimal" && !IsDecimal(type))
    return MakeConstant(duckdb::Value(LogicalType::INTEGER));
  if (name == "summand" || name == "if_decimal") return Narrow(std::move(first));
  if (name == "sum_of" && type.IsIntegral() && type.IsSigned() && type.id() != Id::HUGEINT) {
    return DuckCast(context, std::move(first), LogicalType::BIGINT);
  }
  if (!IsDecimal(type)) return std::move(first);
  const auto [precision, scale] = ShapeOf(type);
  if (name == "sum_of") return DuckCast(context, std::move(first), TypeOf({precision + 10, scale}));
  return Calculate(context, "/", std::move(arguments.at(1)), std::move(arguments.at(2)),
                   {precision + 4, std::min(scale + 4, kMaxDecimalDigits)});
}

}  // namespace lakelet::sql
