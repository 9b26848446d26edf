#pragma once

// A RowAddress travels through a query as one HUGEINT.

#include <duckdb/common/hugeint.hpp>

#include "table/snapshot.h"

namespace lakelet::sql {

inline duckdb::hugeint_t PackAddress(const RowAddress& address) {
  return {static_cast<int64_t>((uint64_t{address.split} << 32) | address.part),
          static_cast<uint64_t>(address.row)};
}

inline RowAddress UnpackAddress(duckdb::hugeint_t packed) {
  return {static_cast<uint32_t>(packed.upper >> 32), static_cast<uint32_t>(packed.upper),
          static_cast<int64_t>(packed.lower)};
}

}  // namespace lakelet::sql
