#pragma once

#include "base/schema.h"

namespace lakelet::hudi {

/// Each row of a struct column as a JSON object, or null. As in Spark's change feed, a date is its
/// days since 1970, a timestamp its microseconds, and binary its Base64. Decimals are numbers.
ArrayPtr RowsAsJson(const arrow::Array& rows);

}  // namespace lakelet::hudi
