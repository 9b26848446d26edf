#pragma once

#include <span>
#include <string>
#include <string_view>

#include "table/table.h"

namespace lakelet {

/// Every table format.
std::span<const Format* const> Formats();

/// The format with this name in any letter case, or null.
const Format* FindFormat(std::string_view name);

/// The format of the table in this folder, or null if it holds none.
const Format* DetectFormat(Storage& storage, const std::string& location);

}  // namespace lakelet
