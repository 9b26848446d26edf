#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "hudi/read/slice_reader.h"
#include "table/snapshot.h"

namespace lakelet::hudi {

/// The type of a row's image: a struct of the columns of `schema` that are not meta columns.
TypePtr ImageType(const arrow::Schema& schema);

/// The live rows of one state of a file group. Holds their keys, and reads the rest on demand.
class SliceRows {
 public:
  /// A position in rows(), or none.
  using Index = std::optional<size_t>;

  struct Row {
    std::string_view key;
    std::string_view commit_time;
    size_t group = 0;
    int64_t row_in_group = 0;
  };

  /// `parts` have the columns of `schema.visible`. There are none if the file group did not exist.
  SliceRows(const TableSchema& schema, const std::vector<SplitPart>& parts);

  [[nodiscard]] std::span<const Row> rows() const { return rows_; }

  /// A column of ImageType with these rows, in this order, and a null for each that is none.
  [[nodiscard]] ArrayPtr Images(std::span<const Index> wanted) const;

 private:
  struct Group {
    RowSourcePtr source;
    int number = 0;
    std::vector<ArrayPtr> meta_columns;  ///< What `rows_` borrows from.
  };

  TypePtr image_type_;
  std::vector<int> image_columns_;
  std::vector<Group> groups_;
  std::vector<Row> rows_;
};

/// The rows of the base file that a commit wrote. Throws Error (kNotFound) if it has been cleaned.
SliceRows RowsOfBaseFile(const SliceReader& reader, const WriteStat& stat);

}  // namespace lakelet::hudi
