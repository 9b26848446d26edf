#pragma once

#include "hudi/table_state.h"
#include "table/table_change.h"

namespace lakelet::hudi {

/// Applies the change to `stored`, a copy of the table's hoodie.properties. Throws Error, naming
/// the property, for one that the table's files depend on.
void ChangeStoredProperties(const TableState& table, const ChangeProperties& change,
                            Options& stored);

}  // namespace lakelet::hudi
