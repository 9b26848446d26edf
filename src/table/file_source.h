#pragma once

// Presents a data file in the schema of a snapshot.

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "codec/column_file.h"
#include "table/conform.h"
#include "table/row_source.h"

namespace lakelet {

/// How a file's columns become the snapshot's.
struct FileLayout {
  SchemaPtr table;
  /// The table's schema when the file was written, with field ids. The file's columns are found in
  /// it by name, and followed from there by id. Without it they are matched by name.
  SchemaPtr written;
  /// Columns whose value does not come from the file, by position in `table`.
  std::map<int, Value> constants;
  /// Timestamps that the file labels as microseconds are milliseconds where the table says so.
  bool trust_table_millis = false;
  /// From stored values to those of `written`. Not applied where a file is read directly.
  Conversion restore;
  /// From the types of `written` to those of `table`.
  Conversion evolve;
};

/// `open` is called at most once, on first use. Its errors are made to name `path`.
RowSourcePtr FileSource(std::string path, std::function<std::shared_ptr<ColumnFile>()> open,
                        FileLayout layout);

}  // namespace lakelet
