#pragma once

// A delete as Java holds it, which both encodings of a delete block store.

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "base/value.h"

namespace lakelet::hudi {

/// The class of an ordering value. The values are its branches in the Avro encoding.
enum class JavaType : uint8_t {
  kNull = 0,
  kBoolean = 1,
  kInteger = 2,
  kLong = 3,
  kFloat = 4,
  kDouble = 5,
  kBytes = 6,
  kString = 7,
  kDate = 8,        ///< Days.
  kDecimal = 9,     ///< The bytes of a big-endian two's-complement integer.
  kTime = 10,       ///< Microseconds.
  kTimestamp = 11,  ///< Microseconds.
};

struct JavaValue {
  JavaType type = JavaType::kNull;
  Value value;
  int32_t scale = 0;  ///< Of a decimal.
};

struct StoredDelete {
  std::string_view key;
  /// One value for each ordering field. A delete without any holds the integer 0, or null.
  std::span<const JavaValue> ordering;
};

/// The argument is valid only during the call.
using DeleteVisitor = std::function<void(const StoredDelete&)>;
/// Gives the delete at a position. The result is valid until the next call.
using DeleteAt = std::function<StoredDelete(int64_t)>;

}  // namespace lakelet::hudi
