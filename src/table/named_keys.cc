#include "table/named_keys.h"

#include <arrow/type_fwd.h>

namespace lakelet {

std::optional<KeyIndex> NamedKeys(const Predicate& filter, int column) {
  if (filter.kind == Predicate::Kind::kAnd) {
    for (const Predicate& child : filter.children) {
      if (auto keys = NamedKeys(child, column)) return keys;
    }
  }
  if (filter.kind != Predicate::Kind::kIn || filter.column != column) return std::nullopt;
  const bool integers = std::holds_alternative<int64_t>(filter.values.at(0));
  KeyIndex keys;
  keys.Add(ArrayOfValues(filter.values, integers ? arrow::int64() : arrow::binary()));
  return keys;
}

}  // namespace lakelet
