#pragma once

#include "paimon/meta/table_state.h"
#include "table/table_change.h"

namespace lakelet::paimon {

/// Applies SET and UNSET TBLPROPERTIES to `schema`, which is to follow that of `table`. Throws
/// Error (kInvalid), naming the option, if the table's files would be misread afterwards.
void ChangeOptions(const TableState& table, const ChangeProperties& change, TableSchema& schema);

/// The options, with the column's new name wherever a key or a value has the old one.
Options WithColumnRenamed(const Options& options, const std::string& old_name,
                          const std::string& new_name);

}  // namespace lakelet::paimon
