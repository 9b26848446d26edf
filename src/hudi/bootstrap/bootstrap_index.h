#pragma once

// A metadata-only bootstrap adopts existing files without rewriting them. For each it writes a
// skeleton, a base file of only the meta columns, and notes the source file in an index.

#include <string>
#include <string_view>

#include "hudi/table_state.h"

namespace lakelet::hudi {

/// The instant in the name of every skeleton.
inline constexpr std::string_view kBootstrapInstant = "00000000000001";

/// The path of the source file behind a file group's skeleton. It lies under
/// `hoodie.bootstrap.base.path`, which a session may set if the sources have moved.
/// Throws Error (kCorrupt) if the index lacks the group.
std::string FindBootstrapSource(const TableState& table, std::string_view partition,
                                std::string_view file_id);

}  // namespace lakelet::hudi
