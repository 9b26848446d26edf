#pragma once

#include <string>
#include <string_view>

namespace lakelet::sql {

/// Throws Error (kUnsupported) if the setting would make Spark's expressions mean something else.
void CheckDialectSetting(std::string_view key, std::string_view value);

/// DuckDB's name for a time zone that Spark accepts, such as `+08:00`.
std::string DuckZoneName(std::string_view zone);

}  // namespace lakelet::sql
