#pragma once

#include "paimon/meta/deletion_vectors.h"
#include "table/snapshot.h"

namespace lakelet::paimon {

/// The end of its name, such as `parquet`.
std::string_view FileFormatOf(const DataFile& file);

RowSet DeletedRows(const TableState& table, const DataFile& file, const VectorLocations& vectors);

/// A data or changelog file in the columns of `wanted`. Columns with ids are followed through
/// schema evolution; others, such as those that RecordSchema() adds, are found by name. A Parquet
/// file gives a ParquetRows.
RowSourcePtr OpenDataFile(const TableState& table, const SchemaPtr& wanted,
                          const ManifestEntry& entry);

/// The same, with the rows that its deletion vector marks as dead.
SplitPart OpenWithVector(const TableState& table, const SchemaPtr& wanted,
                         const ManifestEntry& entry, const VectorLocations& vectors);

}  // namespace lakelet::paimon
