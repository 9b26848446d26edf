#include "hudi/metadata/file_stats.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include <arrow/array.h>
#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include "base/text.h"
#include "hudi/log/data_block.h"
#include "hudi/log/log_file.h"
#include "hudi/read/base_file.h"
#include "hudi/schema/meta_columns.h"
#include "table/parquet_source.h"

namespace lakelet::hudi {
namespace {

/// `value_at` gives something that `<` orders as Compare() does.
template <typename ValueOfRow>
void FindBounds(const arrow::Array& column, const ValueOfRow& value_at, ColumnStats& stats) {
  int64_t least = -1;
  int64_t greatest = -1;
  for (int64_t row = 0; row < column.length(); ++row) {
    if (column.IsNull(row)) continue;
    const auto value = value_at(row);
    if (least < 0 || value < value_at(least)) least = row;
    if (greatest < 0 || value_at(greatest) < value) greatest = row;
  }
  if (least < 0) return;
  stats.min = ValueAt(column, least);
  stats.max = ValueAt(column, greatest);
}

template <typename Real>
void FindRealBounds(const arrow::Array& column, ColumnStats& stats) {
  const Real* values = column.data()->GetValues<Real>(1);
  const auto nan_last = [&](int64_t row) {
    return std::isnan(values[row]) ? std::pair(true, Real()) : std::pair(false, values[row]);
  };
  FindBounds(column, nan_last, stats);
}

void Measure(const arrow::Array& column, ColumnStats& stats) {
  stats.nulls = column.null_count();
  if (column.type_id() == arrow::Type::DOUBLE) {
    FindRealBounds<double>(column, stats);
  } else if (column.type_id() == arrow::Type::FLOAT) {
    FindRealBounds<float>(column, stats);
  } else if (column.type_id() == arrow::Type::STRING) {
    const auto& strings = static_cast<const arrow::StringArray&>(column);
    FindBounds(column, [&](int64_t row) { return strings.GetView(row); }, stats);
  } else {
    FindBounds(column, [&](int64_t row) { return ValueAt(column, row); }, stats);
  }
}

ColumnStats GroupStats(const RowSource& source, int group, int64_t rows, int column) {
  const ColumnRange range = source.Range(group, column);
  ColumnStats stats{.min = range.min, .max = range.max, .rows = rows};
  std::optional<int64_t> nulls;
  const auto* parquet = dynamic_cast<const ParquetRows*>(&source);
  if (const auto encoded = parquet != nullptr ? parquet->Encoded(group, column) : std::nullopt) {
    const auto row_group = encoded->metadata->RowGroup(group);
    const auto chunk = row_group->ColumnChunk(encoded->first_leaf);
    stats.size_bytes = chunk->total_compressed_size();
    stats.uncompressed_bytes = chunk->total_uncompressed_size();
    const auto footer = chunk->is_stats_set() ? chunk->encoded_statistics() : nullptr;
    if (footer && footer->has_null_count) nulls = footer->null_count;
  }
  if (nulls && (*nulls == rows || (!IsNull(stats.min) && !IsNull(stats.max)))) {
    stats.nulls = *nulls;
  } else {
    Measure(*source.Read(group, std::array{column})[0], stats);
  }
  return stats;
}

void AddRows(const RowSource& source, const IndexedColumns& columns, FileStats& stats) {
  const std::vector<int64_t> sizes = source.GroupSizes();
  for (int group = 0; group < std::ssize(sizes); ++group) {
    if (sizes[group] == 0) continue;
    stats.resize(columns.size());
    for (size_t i = 0; i < columns.size(); ++i) {
      stats[i].Add(GroupStats(source, group, sizes[group], columns.positions[i]));
    }
  }
}

FileLayout LayoutAt(const IndexedColumns& columns, std::string_view instant) {
  return {.table = columns.schema.stored,
          .written = columns.schema.WrittenAt(instant),
          .trust_table_millis = true};
}

}  // namespace

const arrow::Field& IndexedColumns::operator[](size_t i) const {
  return *schema.stored->field(positions[i]);
}

std::vector<std::string> IndexedColumns::Names() const {
  std::vector<std::string> names;
  names.reserve(size());
  for (size_t i = 0; i < size(); ++i) names.push_back((*this)[i].name());
  return names;
}

IndexedColumns ChooseIndexedColumns(const TableState& table, const IndexDefinitions& definitions) {
  const auto version_of = [&](MetadataIndex index) {
    return definitions.contains(index) ? definitions.at(index).version
                                       : DefaultStatsVersion(table.config);
  };
  IndexedColumns columns{.schema = LoadSchema(table),
                         .file_version = version_of(MetadataIndex::kColumnStats),
                         .partition_version = version_of(MetadataIndex::kPartitionStats)};
  // Hudi 0.x has no definitions, and its readers take every column for indexed.
  const bool takes_all = table.config.version < 8;
  std::vector<std::string> named =
      SplitList(GetOption(table.options, "hoodie.metadata.index.column.stats.column.list"));
  const bool takes_first = named.empty();
  if (const auto found = definitions.find(MetadataIndex::kColumnStats);
      found != definitions.end()) {
    named.insert(named.end(), found->second.columns.begin(), found->second.columns.end());
  }
  int64_t room =
      GetIntOption(table.options, "hoodie.metadata.index.column.stats.max.columns.to.index", 32);

  for (int position = 0; position < columns.schema.stored->num_fields(); ++position) {
    const arrow::Field& field = *columns.schema.stored->field(position);
    const bool is_meta = position < columns.schema.MetaColumnCount();
    if (!CanIndex(*field.type(), takes_all ? StatsVersion::kV2 : columns.file_version) ||
        (is_meta && !table.config.populates_meta_fields)) {
      continue;
    }
    const bool is_named = std::ranges::count(named, field.name()) > 0;
    const bool always = position == kCommitTimeColumn || position == kRecordKeyColumn ||
                        position == kPartitionPathColumn;
    const bool among_first = !is_meta && takes_first && room-- > 0;
    if (takes_all || is_named || always || among_first) {
      columns.positions.push_back(position);
    }
  }
  return columns;
}

FileStats BaseFileStats(const TableState& table, const IndexedColumns& columns,
                        const std::string& partition, const BaseFile& file) {
  FileStats stats;
  AddRows(*BaseFileSource(table, partition, file, LayoutAt(columns, file.instant)), columns, stats);
  return stats;
}

FileStats LogFileStats(const TableState& table, const IndexedColumns& columns,
                       const LogFile& file) {
  FileStats stats;
  for (const LogBlock& block : ListBlocks(table.storage(), file.path)) {
    if (block.is_torn || block.type == BlockType::kCommand || block.type == BlockType::kDelete) {
      continue;
    }
    AddRows(*BlockSource(block, LayoutAt(columns, block.instant())), columns, stats);
  }
  // As in Java, which gives sizes only for base files.
  for (ColumnStats& column : stats) column.size_bytes = column.uncompressed_bytes = 0;
  return stats;
}

}  // namespace lakelet::hudi
