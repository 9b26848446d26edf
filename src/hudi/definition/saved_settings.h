#pragma once

// Hudi 0.15's CREATE TABLE .. LOCATION rewrites hoodie.properties without the entries that it does
// not know, a global index's among them. So those have a copy in a file that Java leaves alone.

#include <string_view>

#include "hudi/table_state.h"

namespace lakelet::hudi {

/// In hoodie.properties for as long as that has lost none of the saved entries.
inline constexpr std::string_view kSettingsSavedKey = "lakelet.settings.saved";

/// Saves the settings among a table's properties, and returns what hoodie.properties is to hold:
/// `properties`, with kSettingsSavedKey and the entries that Java has dropped. Needs the lock.
[[nodiscard]] Options SaveSettings(const TableState& table, Options properties);

/// Puts dropped entries back, taking the lock. Returns whether it had to; `table` is then stale.
[[nodiscard]] bool RestoreSettings(const TableState& table);

}  // namespace lakelet::hudi
