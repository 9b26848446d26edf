#pragma once

// Kernels are plain functions on one row's values, which rules call by the names in
// binding/kernels.cc. A NULL argument gives NULL without a call, and so does an empty optional
// result. Throwing Error (kInvalid) fails the query unless it is inside TRY; other kinds always do.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lakelet::sql {

__extension__ using Int128 = __int128;

struct Date {
  int32_t days;
};

/// A reading of the clock in no particular zone.
struct LocalTime {
  int64_t micros;
};

struct Bytes {
  std::string_view data;
};

using TextList = std::vector<std::optional<std::string_view>>;

}  // namespace lakelet::sql
