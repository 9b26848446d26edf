#pragma once

#include "paimon/read/file_groups.h"
#include "paimon/read/merge.h"

namespace lakelet::paimon {

/// Opens a group of a primary-key table in RecordSchema(), as Split::Open() does.
std::vector<SplitPart> OpenKeyedGroup(const TableState& table, const FileGroup& group,
                                      const VectorLocations& vectors, const Predicate& filter,
                                      Retractions retractions);

}  // namespace lakelet::paimon
