#pragma once

#include <optional>

#include "table/key_index.h"
#include "table/predicate.h"

namespace lakelet {

/// The only values of an integer, time or string column that can satisfy the filter, if it names
/// them. Merging can then leave every other key alone.
std::optional<KeyIndex> NamedKeys(const Predicate& filter, int column);

}  // namespace lakelet
