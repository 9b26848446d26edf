#include "hudi/schema/meta_columns.h"

#include <algorithm>

#include "base/text.h"

namespace lakelet::hudi {

bool IsMetaColumn(std::string_view name) {
  const auto is = [&](std::string_view meta) { return EqualsIgnoreCase(name, meta); };
  return name.starts_with('_') && (is(kOperationColumn) || std::ranges::any_of(kMetaColumns, is));
}

}  // namespace lakelet::hudi
