#pragma once

// Values of a printable result (see sql::SessionOptions) as text.

#include <cstdint>
#include <string>
#include <string_view>

#include <arrow/type_fwd.h>

namespace lakelet::cli {

/// As Hive and `spark-sql` print it: NULL, 1.0E10, ["a",null], {1:"a"}, {"name":1}.
void AppendHiveText(const arrow::Array& array, int64_t row, std::string& out);

void AppendJson(const arrow::Array& array, int64_t row, std::string& out);
void AppendJsonString(std::string_view text, std::string& out);

}  // namespace lakelet::cli
