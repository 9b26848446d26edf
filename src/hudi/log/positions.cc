#include "hudi/log/positions.h"

#include <algorithm>

#include <arrow/result.h>
#include <arrow/util/base64.h>

#include "base/error.h"
#include "table/bitmap.h"

namespace lakelet::hudi {

std::optional<std::vector<int64_t>> DecodePositions(std::string_view header, int64_t max_count) {
  const arrow::Result<std::string> bytes = arrow::util::base64_decode(header);
  if (!bytes.ok()) return std::nullopt;
  auto positions = DecodeBitmap(*bytes, BitmapWidth::k64, max_count);
  if (!positions || positions->empty() || positions->back() < 0) return std::nullopt;
  return positions;
}

std::string EncodePositions(std::span<const int64_t> positions) {
  if (std::ranges::adjacent_find(positions, std::greater_equal()) != positions.end()) {
    Fail(ErrorKind::kInvalid, "The records of a log block must be in the order of their positions");
  }
  return arrow::util::base64_encode(EncodeBitmap(positions, BitmapWidth::k64));
}

}  // namespace lakelet::hudi
