#pragma once

// Spark's decimal arithmetic. Operators are `+ - * / % //` and the functions `round`, `bround`,
// `floor` and `ceil`, whose right operand is the number of digits to keep.

#include <string>
#include <string_view>

#include "sql/dialect/kernels/values.h"

namespace lakelet::sql {

inline constexpr int kMaxDecimalDigits = 38;

struct DecimalShape {
  int precision;
  int scale;
};

/// The type that Spark would give the result if decimals had any number of digits.
DecimalShape ExactResult(std::string_view operation, DecimalShape left, DecimalShape right);

/// Gives up digits after the point, down to six, to keep those before it.
DecimalShape WithinMaxDigits(DecimalShape shape);

DecimalShape RoundedResult(DecimalShape shape, int digits);

struct DecimalOperation {
  std::string operation;
  int left_scale;
  int right_scale;
  int precision;
  int scale;

  /// Throws Error (kInvalid) for overflow and division by zero.
  [[nodiscard]] Int128 Apply(Int128 left, Int128 right) const;
};

}  // namespace lakelet::sql
