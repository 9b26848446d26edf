#pragma once

#include "paimon/meta/table_state.h"

namespace lakelet::paimon {

/// Whether readers can cast stored values from the one type to the other. Under
/// `disable-explicit-type-casting`, only to a wider type of the same family.
bool MayChangeType(const arrow::Field& from, const arrow::Field& to, const Options& options);

/// Readers cast straight from a file's type to the newest. Throws Error (kInvalid) if `next` gives
/// a field a type to which there is no cast from one that it had before.
void CheckEarlierTypes(const TableState& table, const TableSchema& next);

}  // namespace lakelet::paimon
