#pragma once

#include "paimon/meta/table_state.h"
#include "table/table.h"

namespace lakelet::paimon {

/// The table as it was at `options.as_of`, if that is set: `latest` is the snapshot of that tag, id
/// or time, and `schema` is that snapshot's. Throws Error (kNotFound) for history that is gone.
TableState TableAsOf(TableState table, const ReadOptions& options);

}  // namespace lakelet::paimon
