#pragma once

// Primitive values as Paimon's Java code prints them. Timestamps are shown in UTC.

#include <string>

#include "base/value.h"

namespace lakelet::paimon {

/// As a cast to STRING gives it. The value is not null.
std::string CastText(const Value& value, const arrow::Field& field);

/// As toString() of Java's internal value gives it: dates and times of day are numbers, and
/// timestamps have a `T`. The value is not null.
std::string InternalText(const Value& value, const arrow::Field& field);

}  // namespace lakelet::paimon
