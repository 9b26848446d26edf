#include "paimon/alter/type_change.h"

#include <algorithm>
#include <array>

#include "paimon/meta/types.h"

namespace lakelet::paimon {
namespace {

enum class Family : uint8_t { kBoolean, kNumber, kText, kBytes, kDate, kTimestamp };

/// Narrower types come first in each family.
constexpr auto kRoots =
    std::to_array<std::pair<std::string_view, Family>>({{"BOOLEAN", Family::kBoolean},
                                                        {"TINYINT", Family::kNumber},
                                                        {"SMALLINT", Family::kNumber},
                                                        {"INT", Family::kNumber},
                                                        {"BIGINT", Family::kNumber},
                                                        {"DECIMAL", Family::kNumber},
                                                        {"FLOAT", Family::kNumber},
                                                        {"DOUBLE", Family::kNumber},
                                                        {"CHAR", Family::kText},
                                                        {"VARCHAR", Family::kText},
                                                        {"STRING", Family::kText},
                                                        {"BINARY", Family::kBytes},
                                                        {"VARBINARY", Family::kBytes},
                                                        {"BYTES", Family::kBytes},
                                                        {"DATE", Family::kDate},
                                                        {"TIMESTAMP", Family::kTimestamp}});

bool HasCast(Family from, Family to) {
  if (from == to || from == Family::kText || to == Family::kText) return true;
  const auto between = [&](Family a, Family b) {
    return (from == a && to == b) || (from == b && to == a);
  };
  return between(Family::kBoolean, Family::kNumber) || between(Family::kDate, Family::kTimestamp);
}

}  // namespace

bool MayChangeType(const arrow::Field& from, const arrow::Field& to, const Options& options) {
  const auto find = [](const arrow::Field& field) {
    return std::ranges::find(kRoots, TypeRoot(field), [](const auto& root) { return root.first; });
  };
  const auto* source = find(from);
  const auto* target = find(to);
  if (source == kRoots.end() || target == kRoots.end()) return false;
  if (!GetBoolOption(options, "disable-explicit-type-casting", false))
    return HasCast(source->second, target->second);
  return source->second == target->second &&
         (source < target || (source == target && TypeLength(from) <= TypeLength(to)));
}

}  // namespace lakelet::paimon
