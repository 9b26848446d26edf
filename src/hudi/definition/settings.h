#pragma once

#include <string_view>

namespace lakelet::hudi {

/// Format::CheckSetting.
void CheckSetting(std::string_view key, std::string_view value);

}  // namespace lakelet::hudi
