#pragma once

#include "base/options.h"
#include "base/schema.h"

namespace lakelet::paimon {

/// Whether readers can cast stored values from the one type to the other. Under
/// `disable-explicit-type-casting`, only to a wider type of the same family.
bool MayChangeType(const arrow::Field& from, const arrow::Field& to, const Options& options);

}  // namespace lakelet::paimon
