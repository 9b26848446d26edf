#pragma once

#include <functional>

#include "base/schema.h"

namespace lakelet {

/// A format's own conversion of primitive values, or null to leave them to the usual one.
using Conversion = std::function<ArrayPtr(const ArrayPtr& values, const arrow::Field& from,
                                          const arrow::Field& to)>;

/// Converts a column stored as `from` into exactly the type of `to`, at any depth.
///
/// Struct members are matched by field id where both sides have ids, and otherwise by name in any
/// letter case; those that `from` lacks are null. Primitive types change as schema evolution
/// changes them in Java. Throws Error, naming the column, where there is no such conversion or a
/// value does not fit. Copies nothing when only names or nullability differ.
ArrayPtr Conform(const ArrayPtr& column, const arrow::Field& from, const arrow::Field& to,
                 const Conversion& conversion = nullptr);

/// Throws Error (kInvalid), naming the column, if it holds a null where `field`, or a field inside
/// it, is not nullable. The column has the field's type. What lies under a null does not count.
void CheckNotNull(const ArrayPtr& column, const arrow::Field& field);

}  // namespace lakelet
