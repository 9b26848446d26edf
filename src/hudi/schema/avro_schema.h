#pragma once

// Avro schemas as Spark's Hudi writes them.

#include <span>
#include <string>
#include <string_view>

#include "base/schema.h"

namespace lakelet::hudi {

/// `hoodie.t.t_record`, the full name of the record that holds table `t`'s rows.
std::string RecordName(std::string_view table_name);

/// Declared types go into the property "lakelet.type" and comments into `doc`. Throws Error
/// (kInvalid), naming the column, for a name or a type that Avro has no place for.
std::string ToAvroSchema(const arrow::FieldVector& columns, std::string_view record_name);

/// The record with exactly these meta columns in front, in place of any that it had.
std::string WithMetaColumns(std::string_view avro, std::span<const std::string_view> names);

/// The size of the Avro `fixed` that holds a decimal.
int DecimalBytes(int precision);

}  // namespace lakelet::hudi
