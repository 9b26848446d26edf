// The vector functions whose result type is that of an argument:
//   lakelet_convert(value, type, 'end of the error message' or NULL)
//   lakelet_decimal(left, right, type, 'operator')

#include <duckdb/common/exception/conversion_exception.hpp>
#include <duckdb/common/vector/flat_vector.hpp>
#include <duckdb/common/vector/vector_iterator.hpp>
#include <duckdb/common/vector/vector_writer.hpp>
#include <duckdb/common/vector_operations/vector_operations.hpp>
#include <duckdb/execution/expression_executor_state.hpp>
#include <duckdb/function/scalar_function.hpp>
#include <duckdb/main/client_context.hpp>
#include <duckdb/main/extension/extension_loader.hpp>
#include <duckdb/planner/expression.hpp>

#include "sql/dialect/binding/binding.h"
#include "sql/dialect/binding/vectors.h"
#include "sql/dialect/kernels/datetimes.h"
#include "sql/dialect/kernels/decimals.h"
#include "sql/dialect/kernels/numbers.h"

namespace lakelet::sql {
namespace {

using duckdb::DataChunk;
using duckdb::LogicalType;
using duckdb::Vector;
using Id = duckdb::LogicalTypeId;

/// DuckDB's cast, with NULL for what does not convert.
void TryCast(Context& context, Vector& source, Vector& result, size_t count) {
  std::string ignored;
  duckdb::VectorOperations::TryCast(context, source, result, count, &ignored);
}

template <auto Kernel>
void CastThroughText(Context& context, const Vector& source, Vector& result, size_t count) {
  Vector text(LogicalType::VARCHAR, count);
  MapVectors(Kernel, count, text, source);
  TryCast(context, text, result, count);
}

void ParseStrings(Context& context, Vector& source, Vector& result, size_t count) {
  const LogicalType& target = result.GetType();
  if (target.IsIntegral()) return CastThroughText<IntegerDigits>(context, source, result, count);
  switch (target.id()) {
    case Id::DECIMAL:
      return CastThroughText<DecimalDigits>(context, source, result, count);
    case Id::FLOAT:
      return MapVectors(ParseFloat, count, result, source);
    case Id::DOUBLE:
      return MapVectors(ParseDouble, count, result, source);
    case Id::BOOLEAN:
      return MapVectors(ParseBoolean, count, result, source);
    case Id::DATE:
      return MapVectors(ParseDate, count, result, source);
    case Id::TIMESTAMP:
      return MapVectors(ParseLocalTime, count, result, source);
    default:
      return TryCast(context, source, result, count);
  }
}

void Convert(DataChunk& arguments, duckdb::ExpressionState& state, Vector& result) {
  Context& context = state.GetContext();
  Vector& source = arguments.data[0];
  const size_t count = arguments.size();
  if (IsString(source.GetType())) {
    ParseStrings(context, source, result, count);
  } else if (IsFloating(source.GetType()) && IsDecimal(result.GetType())) {
    // Spark rounds the shortest digits, not the binary fraction: 1.005 becomes 1.01.
    Vector doubles(LogicalType::DOUBLE, count);
    TryCast(context, source, doubles, count);
    CastThroughText<DoubleText>(context, doubles, result, count);
  } else {
    TryCast(context, source, result, count);
  }
  duckdb::FlatVector::SetSize(result, duckdb::count_t(count));
  const auto converted = result.Validity();
  if (converted.CannotHaveNull() || count == 0 || arguments.GetValue(2, 0).IsNull()) return;
  const auto given = source.Validity();
  for (size_t row = 0; row < count; ++row) {
    if (converted.IsValid(row) || !given.IsValid(row)) continue;
    throw duckdb::ConversionException("The value '%s' %s", source.GetValue(row).ToString(),
                                      arguments.GetValue(2, 0).ToString());
  }
}

void Calculate(DataChunk& arguments, duckdb::ExpressionState& state, Vector& result) {
  using duckdb::DecimalType;
  const size_t count = arguments.size();
  if (count == 0) return;
  const DecimalOperation operation{
      arguments.GetValue(3, 0).ToString(), DecimalType::GetScale(arguments.data[0].GetType()),
      DecimalType::GetScale(arguments.data[1].GetType()), DecimalType::GetWidth(result.GetType()),
      DecimalType::GetScale(result.GetType())};
  Vector wide(LogicalType::DECIMAL(kMaxDecimalDigits, operation.scale), count);
  MapRows<Int128, Int128, Int128>(
      [&](Int128 left, Int128 right) { return operation.Apply(left, right); }, count, wide,
      arguments.data[0], arguments.data[1]);
  duckdb::VectorOperations::Cast(state.GetContext(), wide, result, count);
}

duckdb::unique_ptr<duckdb::FunctionData> TakeResultType(duckdb::BindScalarFunctionInput& input) {
  const BoundList& arguments = input.GetArguments();
  input.GetBoundFunction().SetReturnType(arguments[arguments.size() - 2]->GetReturnType());
  return nullptr;
}

duckdb::unique_ptr<duckdb::FunctionData> BindCalculation(duckdb::BindScalarFunctionInput& input) {
  for (size_t i = 0; i < 3; ++i) {
    const LogicalType& type = input.GetArguments()[i]->GetReturnType();
    if (!IsDecimal(type) || (i < 2 && type.InternalType() != duckdb::PhysicalType::INT128)) {
      throw duckdb::BinderException("lakelet_decimal takes 128-bit decimals");
    }
  }
  return TakeResultType(input);
}

void Register(Context& context, const char* name, size_t values, duckdb::scalar_function_t execute,
              duckdb::bind_scalar_function_t bind, duckdb::FunctionNullHandling null_handling) {
  duckdb::vector<LogicalType> parameters(values + 1, LogicalType::ANY);
  parameters.emplace_back(LogicalType::VARCHAR);
  duckdb::ScalarFunction function(name, std::move(parameters), LogicalType::ANY, std::move(execute),
                                  bind);
  function.SetNullHandling(null_handling);
  function.SetFallible();
  duckdb::ExtensionLoader(*context.db, "lakelet").RegisterFunction(std::move(function));
}

}  // namespace

void RegisterConversions(Context& context) {
  Register(context, "lakelet_convert", 1, Convert, TakeResultType,
           duckdb::FunctionNullHandling::SPECIAL_HANDLING);
  Register(context, "lakelet_decimal", 2, Calculate, BindCalculation,
           duckdb::FunctionNullHandling::DEFAULT_NULL_HANDLING);
}

}  // namespace lakelet::sql
