#include "sql/dialect/kernels/decimals.h"

#include <algorithm>
#include <bit>

#include <arrow/util/basic_decimal.h>

#include "base/error.h"

namespace lakelet::sql {
namespace {

using Wide = arrow::BasicDecimal256;

constexpr int kMinScale = 6;

Wide Widen(Int128 value) { return Wide(std::bit_cast<arrow::BasicDecimal128>(value)); }

const Wide& PowerOfTen(int exponent) {
  return Wide::GetScaleMultiplier(std::min(exponent, Wide::kMaxPrecision));
}

/// Rounds as the function `mode` does; `//` truncates, and other operators round half up.
Wide Quotient(const Wide& dividend, const Wide& divisor, std::string_view mode) {
  Wide quotient;
  Wide remainder;
  if (dividend.Divide(divisor, &quotient, &remainder) == arrow::DecimalStatus::kDivideByZero) {
    Fail(ErrorKind::kInvalid, "Division by zero");
  }
  if (mode == "%") return remainder;
  const bool negative = dividend.IsNegative() != divisor.IsNegative();
  const Wide twice = Wide::Abs(remainder) + Wide::Abs(remainder);
  bool away = twice >= Wide::Abs(divisor);
  if (mode == "//" || remainder == 0) {
    away = false;
  } else if (mode == "floor" || mode == "ceil") {
    away = negative == (mode == "floor");
  } else if (mode == "bround" && twice == Wide::Abs(divisor)) {
    away = (quotient.low_bits() & 1U) != 0;
  }
  return away ? quotient + Wide(negative ? -1 : 1) : quotient;
}

}  // namespace

DecimalShape ExactResult(std::string_view operation, DecimalShape left, DecimalShape right) {
  const int left_whole = left.precision - left.scale;
  const int right_whole = right.precision - right.scale;
  const int scale = std::max(left.scale, right.scale);
  if (operation == "*") return {left.precision + right.precision + 1, left.scale + right.scale};
  if (operation == "%") return {std::min(left_whole, right_whole) + scale, scale};
  if (operation == "//") return {kMaxDecimalDigits, 0};
  if (operation != "/") return {std::max(left_whole, right_whole) + scale + 1, scale};
  const int quotient_scale = std::max(kMinScale, left.scale + right.precision + 1);
  return {left_whole + right.scale + quotient_scale, quotient_scale};
}

DecimalShape WithinMaxDigits(DecimalShape shape) {
  if (shape.precision <= kMaxDecimalDigits) return shape;
  const int room = kMaxDecimalDigits - (shape.precision - shape.scale);
  return {kMaxDecimalDigits, std::max(room, std::min(shape.scale, kMinScale))};
}

DecimalShape RoundedResult(DecimalShape shape, int digits) {
  const int whole = shape.precision - shape.scale + 1;
  const int scale = std::clamp(digits, 0, shape.scale);
  return {std::min(std::max(whole + scale, 1 - digits), kMaxDecimalDigits), scale};
}

Int128 DecimalOperation::Apply(Int128 left, Int128 right) const {
  const auto overflow = [&] {
    Fail(ErrorKind::kInvalid, "The result of {} does not fit DECIMAL({},{})", operation, precision,
         scale);
  };
  const auto shifted = [&](const Wide& value, int by) {
    if (by <= 0) return Quotient(value, PowerOfTen(-by), operation == "%" ? "round" : operation);
    if (Wide::Abs(value) >= PowerOfTen(std::max(Wide::kMaxPrecision - by, 0))) overflow();
    return value * PowerOfTen(by);
  };
  const int common = std::max(left_scale, right_scale);
  const auto aligned = [&](Int128 value, int from) {
    return Widen(value) * PowerOfTen(common - from);
  };
  Wide result;
  if (operation == "/") {
    result =
        Quotient(shifted(Widen(left), scale - left_scale + right_scale), Widen(right), operation);
  } else if (operation == "//" || operation == "%") {
    result = Quotient(aligned(left, left_scale), aligned(right, right_scale), operation);
  } else if (operation == "*") {
    result = shifted(Widen(left) * Widen(right), scale - left_scale - right_scale);
  } else if (operation == "+" || operation == "-") {
    result =
        shifted(aligned(left, left_scale) + aligned(operation == "+" ? right : -right, right_scale),
                scale - common);
  } else {
    const int kept = std::clamp(static_cast<int>(right), -kMaxDecimalDigits - 1, left_scale);
    result = shifted(shifted(Widen(left), kept - left_scale), scale - kept);
  }
  if (!result.FitsInPrecision(precision)) overflow();
  const auto words = result.little_endian_array();
  return std::bit_cast<Int128>(std::array<uint64_t, 2>{words[0], words[1]});
}

}  // namespace lakelet::sql
