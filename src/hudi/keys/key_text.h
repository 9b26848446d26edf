#pragma once

// A field's value as Java's key generators print it into keys and folder names.

#include <cstdint>
#include <string>

#include "base/value.h"
#include "table/time_zone.h"

namespace lakelet::hudi {

/// Spark's record writer prints a TIMESTAMP as the stored number. Its row writer, and both under
/// the consistent-logical-timestamp option, print a java.sql.Timestamp in the JVM's zone.
struct TimestampSpelling {
  enum class Form : uint8_t {
    kNumber,
    kMillis,  ///< `2016-12-29 09:54:00.0`, cut to milliseconds.
    kMicros,
  };

  Form form = Form::kNumber;
  TimeZone zone = TimeZone::System();
};

/// Whether KeyText() can print values of this type.
bool HasKeyText(const arrow::DataType& type);

/// Whether the type is TIMESTAMP, and not TIMESTAMP_NTZ.
bool IsInstant(const arrow::DataType& type);

/// `value` is not null.
std::string KeyText(const Value& value, const arrow::DataType& type,
                    const TimestampSpelling& timestamps);

}  // namespace lakelet::hudi
