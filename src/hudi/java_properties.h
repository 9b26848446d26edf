#pragma once

// The text of java.util.Properties. Keys and values are UTF-8 on our side.

#include <string>
#include <string_view>

#include "base/options.h"

namespace lakelet::hudi {

/// Throws Error (kCorrupt), naming `path`, for a malformed escape.
Options ParseJavaProperties(std::string_view text, std::string_view path);

std::string FormatJavaProperties(const Options& properties);

}  // namespace lakelet::hudi
