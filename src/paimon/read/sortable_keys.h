#pragma once

#include <span>

#include "base/schema.h"

namespace lakelet::paimon {

/// Whether a key with these fields is its own sortable form: one integer, time, string or binary.
bool IsPlainKey(const arrow::FieldVector& fields);

/// One key for each row, as table/key_index.h takes them, that sorts as Paimon sorts the columns.
ArrayPtr SortableKeys(std::span<const ArrayPtr> columns, const arrow::FieldVector& fields);

}  // namespace lakelet::paimon
