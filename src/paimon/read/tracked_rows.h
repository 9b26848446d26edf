#pragma once

// Append tables whose rows have ids. Their hidden columns are `_ROW_ID` and `_SEQUENCE_NUMBER`.

#include "paimon/read/data_file.h"

namespace lakelet::paimon {

/// Opens files that cover one range of row ids. Under data evolution there may be several, and each
/// value comes from the newest file that holds its column. `wanted` ends in the hidden columns.
SplitPart OpenTrackedRows(const TableState& table, const SchemaPtr& wanted,
                          std::vector<ManifestEntry> files, const VectorLocations& vectors);

}  // namespace lakelet::paimon
