#pragma once

// The folder that a row is written to.

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "hudi/keys/key_text.h"
#include "hudi/keys/partitioning.h"

namespace lakelet::hudi {

/// Immutable and thread-safe.
class PartitionPaths {
 public:
  /// `existing` returns the table's folders. It is called here, and only if the table's settings
  /// leave the spelling open. Throws Error (kUnsupported) if we cannot place rows as Java would.
  PartitionPaths(const TableState& table, const arrow::Schema& schema,
                 const std::function<std::vector<std::string>()>& existing);

  /// `columns()[i].In(rows)` gives the values that PathOf() takes.
  [[nodiscard]] const std::vector<PartitionColumn>& columns() const {
    return partitioning_.columns();
  }

  /// The folder, relative to the base path, for one value of each column; empty for an
  /// unpartitioned table. Meant to be called once for each distinct combination. Several may share
  /// a folder. Throws Error (kInvalid) for a value whose folder would be outside the table, hidden
  /// from readers, or read back as another value. As in Hive, an empty string is filed as null.
  [[nodiscard]] std::string PathOf(std::span<const Value> values) const;

  /// The top-level columns that CheckStored() needs. Empty unless folders are named after a time,
  /// whose zone and unit the table may not record.
  [[nodiscard]] std::vector<std::string> ColumnsToCheck() const;

  /// Throws Error (kUnsupported) if we would put `row`, one stored row, elsewhere than in its
  /// `folder`. Writing would then double its key.
  void CheckStored(std::string_view folder, const arrow::RecordBatch& row) const;

 private:
  void LearnFrom(const std::vector<std::string>& folders, bool knows_hive_style);
  [[nodiscard]] std::string Spell(const PartitionColumn& column, const Value& value) const;
  void CheckReadsBack(const std::string& path, std::span<const Value> values) const;

  std::string table_;
  Partitioning partitioning_;
  bool hive_style_ = false;
  bool url_encoded_ = false;
  bool slash_dates_ = false;
  std::string null_text_;
  /// Empty for Spark SQL's spelling of a TIMESTAMP.
  std::optional<TimestampSpelling> timestamps_;
  /// The folders there are, by their unescaped parts, where a value has had several spellings.
  std::map<std::vector<std::string>, std::string> existing_;
};

}  // namespace lakelet::hudi
