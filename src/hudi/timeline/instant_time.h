#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "hudi/table_config.h"

namespace lakelet::hudi {

std::string FormatInstantTime(TimePoint time, TimelineZone zone);

/// Empty for what is no date, such as the `00000000000001` of a bootstrap.
std::optional<TimePoint> ParseInstantTime(std::string_view time, TimelineZone zone);

/// The instant time for what a user typed: an instant, `yyyyMMdd`, `yyyy-MM-dd`, or that with
/// `HH:mm:ss[.SSS]`. As in Java, a date and time is taken to be in the timeline's zone.
/// Throws Error (kInvalid) for anything else.
std::string ParsePointInTime(std::string_view text);

}  // namespace lakelet::hudi
