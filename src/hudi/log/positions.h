#pragma once

// A block's record positions: a portable 64-bit Roaring bitmap in Base64.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lakelet::hudi {

/// The positions in ascending order. Nothing if the header is damaged or holds more than
/// `max_count`: positions only save work, as the records still have their keys.
std::optional<std::vector<int64_t>> DecodePositions(std::string_view header, int64_t max_count);

/// Throws Error (kInvalid) unless the positions ascend strictly.
std::string EncodePositions(std::span<const int64_t> positions);

}  // namespace lakelet::hudi
