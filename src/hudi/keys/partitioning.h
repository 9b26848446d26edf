#pragma once

// What a partition's folder says about its rows.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"
#include "hudi/keys/key_generator.h"
#include "table/transaction.h"

namespace lakelet::hudi {

class TimeFolders;

inline constexpr std::string_view kNullPartition = "__HIVE_DEFAULT_PARTITION__";
/// Before table version 5.
inline constexpr std::string_view kOldNullPartition = "default";

inline constexpr std::string_view kHiveStyleKey = "hoodie.datasource.write.hive_style_partitioning";
inline constexpr std::string_view kUrlEncodeKey = "hoodie.datasource.write.partitionpath.urlencode";
inline constexpr std::string_view kSlashDatesKey =
    "hoodie.datasource.write.slash.separated.date.partitioning";
inline constexpr std::string_view kDropPartitionColumnsKey =
    "hoodie.datasource.write.drop.partition.columns";
inline constexpr std::string_view kPartitionFieldsKey = "hoodie.table.partition.fields";
inline constexpr std::string_view kPartitionFieldsSetting =
    "hoodie.datasource.write.partitionpath.field";

struct PartitionColumn : NamedField {
  /// What a folder's name is made of.
  enum class Source : uint8_t {
    kValue,
    kFormattedTime,  ///< The timestamp generator's rendering of the value.
    kUnknown,
  };

  /// In the schema that Partitioning was given; -1 for a field inside a struct.
  int position = -1;
  Source source = Source::kValue;
};

/// A folder's knowledge of one partition column.
struct PartitionValue {
  /// The value of every row, to be shown in place of what the files hold, as Spark does. Empty
  /// where the folder does not tell it exactly, so that it comes from the data files.
  std::optional<Value> value;
  /// Safe for pruning in either case.
  ColumnRange range;
};

/// Immutable and thread-safe. Works for any table, whatever its key generator.
class Partitioning {
 public:
  Partitioning(const TableState& table, const arrow::Schema& schema);

  /// Empty for an unpartitioned table, and where `schema` lacks a partition field.
  [[nodiscard]] const std::vector<PartitionColumn>& columns() const { return columns_; }

  /// One entry for each of columns().
  [[nodiscard]] std::vector<PartitionValue> Read(std::string_view folder) const;

  /// `a=1/b=x`, whether or not the folders are in Hive's style.
  [[nodiscard]] std::string Name(std::string_view folder) const;

  /// Whether the folder is where rows with these values go. Under a timestamp generator a string
  /// may also be the folder's own text. Throws Error (kInvalid) for a column that is not ours.
  [[nodiscard]] bool Matches(std::string_view folder, const PartitionSpec& spec) const;

  /// Each column's part of the folder, still escaped. Empty if it does not divide that way.
  [[nodiscard]] std::vector<std::string> Split(std::string_view folder) const;

  /// Throws Error (kUnsupported) if the timestamp generator's settings are missing or beyond us.
  [[nodiscard]] const TimeFolders& time_folders() const;

 private:
  [[nodiscard]] PartitionValue ReadPart(const PartitionColumn& column, std::string_view text) const;

  std::string table_;
  std::vector<PartitionColumn> columns_;
  std::shared_ptr<const TimeFolders> time_folders_;
  std::string time_folders_problem_;
  bool slash_dates_ = false;
  bool files_lack_values_ = false;
  bool default_may_be_null_ = false;
};

}  // namespace lakelet::hudi
