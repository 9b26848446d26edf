#pragma once

#include <utility>

#include <arrow/result.h>
#include <arrow/status.h>

namespace lakelet {

/// Throws the Error that corresponds to a failed Arrow status.
[[noreturn]] void ThrowStatus(const arrow::Status& status);

inline void Check(const arrow::Status& status) {
  if (!status.ok()) ThrowStatus(status);
}

template <typename T>
T Unwrap(arrow::Result<T> result) {
  Check(result.status());
  return std::move(result).ValueUnsafe();
}

}  // namespace lakelet
