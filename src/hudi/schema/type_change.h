#pragma once

#include <cstdint>

#include "base/schema.h"

namespace lakelet::hudi {

/// What it takes to read old files once a column has another type.
enum class TypeChange : uint8_t {
  kRefused,
  /// Nothing is converted: only the declared type changes, if anything.
  kRelabel,
  /// Every Hudi reader converts the values.
  kPromotion,
  /// Only readers that follow the schema history do.
  kNeedsHistory,
};

/// Both fields are as a table's schema holds them.
TypeChange ClassifyTypeChange(const arrow::Field& from, const arrow::Field& to);

}  // namespace lakelet::hudi
