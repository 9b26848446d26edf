#pragma once

#include <memory>
#include <string>
#include <vector>

#include "storage/storage.h"
#include "table/snapshot.h"

namespace lakelet::sql {

/// ORC files beneath `folder`, with the columns of the first. Each folder on the way to them that
/// is called `name=value` adds a string column.
SnapshotPtr OrcSnapshot(const std::shared_ptr<Storage>& storage, const std::string& folder,
                        const std::vector<std::string>& files);

}  // namespace lakelet::sql
