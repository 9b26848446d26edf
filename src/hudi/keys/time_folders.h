#pragma once

// The timestamp key generator, which names a folder after a time that a column holds.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/options.h"
#include "base/value.h"
#include "hudi/keys/time_pattern.h"
#include "table/time_zone.h"

namespace lakelet::hudi {

class TimeFolders {
 public:
  /// Takes the `hoodie.keygen.timebased.*` settings, under their older names too. Throws Error,
  /// naming the setting, for one that is missing or that we cannot follow.
  explicit TimeFolders(const Options& options);

  /// Before escaping. Null is filed under the start of 1970. Throws Error, naming the column, for
  /// a value that is no time in the configured form.
  [[nodiscard]] std::string TextOf(const Value& value, const arrow::Field& field) const;

  /// What can be said of the values whose folder is called `text`.
  [[nodiscard]] ColumnRange RangeOf(std::string_view text, const arrow::DataType& type) const;

 private:
  [[nodiscard]] std::string Print(int64_t utc_ms, const TimeZone& fallback) const;
  [[nodiscard]] std::string FromString(std::string_view text, const arrow::Field& field) const;

  /// Of the numbers in the column; 0 where it holds text.
  int64_t unit_ns_ = 0;
  bool logical_timestamps_ = false;
  std::vector<TimePattern> inputs_;
  TimePattern output_;
  std::optional<TimeZone> input_zone_;
  std::optional<TimeZone> output_zone_;
};

}  // namespace lakelet::hudi
