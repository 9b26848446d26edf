#pragma once

#include <memory>

#include "hudi/table_state.h"
#include "hudi/view/file_listing.h"

namespace lakelet::hudi {

/// Lists from the metadata table where that can be trusted and saves work, and otherwise from
/// storage, also if the metadata table turns out damaged or is replaced meanwhile.
std::shared_ptr<const FileListing> MetadataListing(const TableState& table);

}  // namespace lakelet::hudi
