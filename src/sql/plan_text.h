#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lakelet::sql {

/// DuckDB's JSON plan as an indented tree: each operator, then its facts as `name=value`.
/// Unlike DuckDB's boxes it never wraps or shortens a fact, so scripts can search it.
std::vector<std::string> PlanText(std::string_view json);

}  // namespace lakelet::sql
