#pragma once

#include <optional>

#include "table/file_source.h"

namespace lakelet {

/// The field that a file holds for a column of the table: the column as it was when the file was
/// written. Null if it was added later.
FieldPtr WrittenField(const FileLayout& layout, int column);

/// The position among a file's columns of the one that holds a column of the table.
std::optional<int> StoredColumn(const FileLayout& layout, int column, const arrow::Schema& stored);

/// Whether the column's stored values are the table's as they stand, provided that the stored type
/// is the table's too.
bool KeepsMeaning(const FileLayout& layout, int column);

/// Whether `layout.evolve` changes the values of a primitive column, so that their statistics are
/// void.
bool IsEvolved(const FileLayout& layout, int column);

/// A stored column's values as the table's column.
ArrayPtr ToTableColumn(const FileLayout& layout, int column, ArrayPtr values,
                       const FieldPtr& stored);

}  // namespace lakelet
