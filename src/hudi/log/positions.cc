#include "hudi/log/positions.h"

#include <algorithm>
#include <memory>

#include <arrow/result.h>
#include <arrow/util/base64.h>
#include <roaring/roaring64.h>

#include "base/error.h"

namespace lakelet::hudi {
namespace {

using namespace roaring::api;  // NOLINT(google-build-using-namespace): a C interface.
using Bitmap = std::unique_ptr<roaring64_bitmap_t, decltype(&roaring64_bitmap_free)>;

}  // namespace

std::optional<std::vector<int64_t>> DecodePositions(std::string_view header, int64_t max_count) {
  const arrow::Result<std::string> bytes = arrow::util::base64_decode(header);
  if (!bytes.ok()) return std::nullopt;
  const Bitmap bitmap(roaring64_bitmap_portable_deserialize_safe(bytes->data(), bytes->size()),
                      roaring64_bitmap_free);
  if (!bitmap || !roaring64_bitmap_internal_validate(bitmap.get(), nullptr)) return std::nullopt;
  const uint64_t count = roaring64_bitmap_get_cardinality(bitmap.get());
  if (count == 0 || std::cmp_greater(count, max_count) ||
      roaring64_bitmap_maximum(bitmap.get()) > INT64_MAX) {
    return std::nullopt;
  }
  std::vector<int64_t> positions(count);
  roaring64_bitmap_to_uint64_array(bitmap.get(), reinterpret_cast<uint64_t*>(positions.data()));
  return positions;
}

std::string EncodePositions(std::span<const int64_t> positions) {
  if (std::ranges::adjacent_find(positions, std::greater_equal()) != positions.end()) {
    Fail(ErrorKind::kInvalid, "The records of a log block must be in the order of their positions");
  }
  const Bitmap bitmap(roaring64_bitmap_of_ptr(positions.size(),
                                              reinterpret_cast<const uint64_t*>(positions.data())),
                      roaring64_bitmap_free);
  roaring64_bitmap_run_optimize(bitmap.get());
  std::string bytes(roaring64_bitmap_portable_size_in_bytes(bitmap.get()), '\0');
  roaring64_bitmap_portable_serialize(bitmap.get(), bytes.data());
  return arrow::util::base64_encode(bytes);
}

}  // namespace lakelet::hudi
