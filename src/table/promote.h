#pragma once

#include "base/schema.h"

namespace lakelet {

/// Converts a column of primitive values to another primitive type, as Hudi's schema evolution
/// computes it. Returns null if there is no such conversion, and throws Error (kInvalid) for a
/// value that does not fit.
ArrayPtr Promote(const ArrayPtr& column, const TypePtr& type);

}  // namespace lakelet
