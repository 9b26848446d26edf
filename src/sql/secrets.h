#pragma once

#include <string>
#include <string_view>

namespace lakelet::sql {

/// Whether a setting or property may hold a credential, going by its key and its value.
bool IsSecret(std::string_view key, std::string_view value);

/// The value as it may be printed.
std::string Redacted(std::string_view key, std::string_view value);

}  // namespace lakelet::sql
