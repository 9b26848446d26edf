#pragma once

#include "base/schema.h"
#include "hudi/table_state.h"

namespace lakelet::hudi {

/// The columns, meta columns included, of a data file that the newest commit with one wrote. Null
/// if the active timeline names none that still exists.
SchemaPtr NewestFileSchema(const TableState& table);

}  // namespace lakelet::hudi
