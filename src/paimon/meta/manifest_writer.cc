#include <algorithm>

#include <arrow/type.h>
#include <fmt/format.h>

#include "base/text.h"
#include "codec/avro/binary.h"
#include "codec/avro/container.h"
#include "paimon/meta/manifest.h"

namespace lakelet::paimon {
namespace {

// Each record is written twice below, as a schema and as a list of values in the same order.

std::string Field(std::string_view name, std::string_view type) {
  return fmt::format(R"({{"name":"{}","type":{}}})", name, type);
}

std::string Nullable(std::string_view type) { return fmt::format(R"(["null",{}])", type); }

std::string Optional(std::string_view name, std::string_view type) {
  return fmt::format(R"({{"name":"{}","type":{},"default":null}})", name, Nullable(type));
}

std::string Array(std::string_view items) {
  return fmt::format(R"({{"type":"array","items":{}}})", items);
}

std::string Record(std::string_view suffix, std::initializer_list<std::string> fields) {
  return fmt::format(
      R"({{"type":"record","name":"record{}","namespace":"org.apache.paimon.avro.generated","fields":[{}]}})",
      suffix, Join(fields, ","));
}

constexpr std::string_view kInt = R"("int")";
constexpr std::string_view kLong = R"("long")";
constexpr std::string_view kBytes = R"("bytes")";
constexpr std::string_view kString = R"("string")";

/// Appends values in Avro's encoding, where an optional is a union with null.
struct Encoder {
  std::string out;

  template <typename... Values>
  void Put(const Values&... values) {
    (One(values), ...);
  }

  template <typename T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  void One(T number) {
    avro::AppendLong(out, static_cast<int64_t>(number));
  }

  void One(const std::string& bytes) { avro::AppendBytes(out, bytes); }

  template <typename T>
  void One(const std::optional<T>& value) {
    One(value.has_value());
    if (value) One(*value);
  }

  template <typename T>
  void One(const std::vector<T>& items) {
    if (!items.empty()) One(items.size());
    for (const T& item : items) One(item);
    One(0);
  }

  void One(const Stats& stats);
  void One(const ManifestFile& manifest);
  void One(const DataFile& file);
  void One(const ManifestEntry& entry);
  void One(const VectorRange& range);
  void One(const GlobalIndex& index);
  void One(const IndexEntry& entry);
};

/// The branch of a union with null that holds a value.
constexpr int kPresent = 1;

std::string StatsField(std::string_view parent, std::string_view name) {
  return Field(name, Record(fmt::format("{}_{}", parent, name),
                            {Field("_MIN_VALUES", kBytes), Field("_MAX_VALUES", kBytes),
                             Optional("_NULL_COUNTS", Array(Nullable(kLong)))}));
}

void Encoder::One(const Stats& stats) { Put(stats.min, stats.max, kPresent, stats.null_counts); }

std::string ManifestListSchema() {
  return Record(
      "",
      {Field("_VERSION", kInt), Field("_FILE_NAME", kString), Field("_FILE_SIZE", kLong),
       Field("_NUM_ADDED_FILES", kLong), Field("_NUM_DELETED_FILES", kLong),
       StatsField("", "_PARTITION_STATS"), Field("_SCHEMA_ID", kLong),
       Optional("_MIN_BUCKET", kInt), Optional("_MAX_BUCKET", kInt), Optional("_MIN_LEVEL", kInt),
       Optional("_MAX_LEVEL", kInt), Optional("_MIN_ROW_ID", kLong), Optional("_MAX_ROW_ID", kLong),
       Optional("_TOTAL_BUCKETS", kInt), Optional("_EXTRA_FILES", Array(kString))});
}

void Encoder::One(const ManifestFile& manifest) {
  Put(kManifestVersion, manifest.name, manifest.size_bytes, manifest.added_files,
      manifest.deleted_files, manifest.partition_stats, manifest.schema_id, manifest.min_bucket,
      manifest.max_bucket, manifest.min_level, manifest.max_level, manifest.min_row_id,
      manifest.max_row_id, manifest.total_buckets, manifest.extra_files);
}

std::string DataFileSchema() {
  return Record("__FILE",
                {Field("_FILE_NAME", kString),
                 Field("_FILE_SIZE", kLong),
                 Field("_ROW_COUNT", kLong),
                 Field("_MIN_KEY", kBytes),
                 Field("_MAX_KEY", kBytes),
                 StatsField("__FILE", "_KEY_STATS"),
                 StatsField("__FILE", "_VALUE_STATS"),
                 Field("_MIN_SEQUENCE_NUMBER", kLong),
                 Field("_MAX_SEQUENCE_NUMBER", kLong),
                 Field("_SCHEMA_ID", kLong),
                 Field("_LEVEL", kInt),
                 Field("_EXTRA_FILES", Array(kString)),
                 Optional("_CREATION_TIME", R"({"type":"long","logicalType":"timestamp-millis"})"),
                 Optional("_DELETE_ROW_COUNT", kLong),
                 Optional("_EMBEDDED_FILE_INDEX", kBytes),
                 Optional("_FILE_SOURCE", kInt),
                 Optional("_VALUE_STATS_COLS", Array(kString)),
                 Optional("_EXTERNAL_PATH", kString),
                 Optional("_FIRST_ROW_ID", kLong),
                 Optional("_WRITE_COLS", Array(kString)),
                 Optional("_WRITE_COLS_SEQUENCES", Array(kLong))});
}

void Encoder::One(const DataFile& file) {
  Put(file.name, file.size_bytes, file.rows, file.min_key, file.max_key, file.key_stats,
      file.value_stats, file.min_sequence, file.max_sequence, file.schema_id, file.level,
      file.extra_files, file.created_millis, file.delete_rows, file.embedded_index, file.origin,
      file.stats_columns, file.external_path, file.first_row_id, file.written_columns,
      file.written_sequences);
}

std::string ManifestSchema() {
  return Record("", {Field("_VERSION", kInt), Field("_KIND", kInt), Field("_PARTITION", kBytes),
                     Field("_BUCKET", kInt), Field("_TOTAL_BUCKETS", kInt),
                     Field("_FILE", DataFileSchema())});
}

void Encoder::One(const ManifestEntry& entry) {
  Put(kManifestVersion, entry.kind, entry.partition, entry.bucket, entry.total_buckets, entry.file);
}

std::string VectorRangeSchema() {
  return Nullable(
      Record("__DELETIONS_VECTORS_RANGES", {Field("f0", kString), Field("f1", kInt),
                                            Field("f2", kInt), Optional("_CARDINALITY", kLong)}));
}

void Encoder::One(const VectorRange& range) {
  Put(kPresent, range.data_file, range.offset, range.length, range.cardinality);
}

std::string GlobalIndexSchema() {
  return Record("__GLOBAL_INDEX",
                {Field("_ROW_RANGE_START", kLong), Field("_ROW_RANGE_END", kLong),
                 Field("_INDEX_FIELD_ID", kInt), Optional("_EXTRA_FIELD_IDS", Array(kInt)),
                 Optional("_INDEX_META", kBytes), Optional("_SOURCE_META", kBytes)});
}

void Encoder::One(const GlobalIndex& index) {
  Put(index.first_row, index.last_row, index.field_id, index.extra_field_ids, index.index_meta,
      index.source_meta);
}

std::string IndexManifestSchema() {
  return Record(
      "", {Field("_VERSION", kInt), Field("_KIND", kInt), Field("_PARTITION", kBytes),
           Field("_BUCKET", kInt), Field("_INDEX_TYPE", kString), Field("_FILE_NAME", kString),
           Field("_FILE_SIZE", kLong), Field("_ROW_COUNT", kLong),
           Optional("_DELETIONS_VECTORS_RANGES", Array(VectorRangeSchema())),
           Optional("_EXTERNAL_PATH", kString), Optional("_GLOBAL_INDEX", GlobalIndexSchema())});
}

void Encoder::One(const IndexEntry& entry) {
  Put(kIndexManifestVersion, entry.kind, entry.partition, entry.bucket, entry.type, entry.name,
      entry.size_bytes, entry.rows,
      entry.type == kDeletionVectorIndex ? std::optional(entry.vectors) : std::nullopt,
      entry.external_path, entry.global_index);
}

template <typename Entry>
std::string Serialize(std::string_view schema, std::span<const Entry> entries) {
  Encoder encoder;
  for (const Entry& entry : entries) encoder.One(entry);
  return avro::WrapContainer(schema, std::ssize(entries), encoder.out);
}

void Widen(std::optional<int64_t>& min, std::optional<int64_t>& max, int64_t value) {
  min = std::min(min.value_or(value), value);
  max = std::max(max.value_or(value), value);
}

}  // namespace

std::string SerializeManifestList(std::span<const ManifestFile> manifests) {
  return Serialize(ManifestListSchema(), manifests);
}

std::string SerializeManifest(std::span<const ManifestEntry> entries) {
  return Serialize(ManifestSchema(), entries);
}

std::string SerializeIndexManifest(std::span<const IndexEntry> entries) {
  return Serialize(IndexManifestSchema(), entries);
}

ManifestFile DescribeManifest(const TableSchema& schema, std::string name, int64_t size_bytes,
                              std::span<const ManifestEntry> entries) {
  ManifestFile manifest{.name = std::move(name), .size_bytes = size_bytes};
  const arrow::FieldVector fields = FieldsAt(schema, PartitionColumns(schema));
  std::vector<ColumnStats> columns(fields.size(), {.null_count = 0});
  for (const ManifestEntry& entry : entries) {
    ++(entry.kind == FileKind::kAdd ? manifest.added_files : manifest.deleted_files);
    manifest.schema_id = std::max(manifest.schema_id, entry.file.schema_id);
    Widen(manifest.min_bucket, manifest.max_bucket, entry.bucket);
    Widen(manifest.min_level, manifest.max_level, entry.file.level);
    const std::vector<Value> values = DecodeRow(entry.partition, fields);
    for (size_t i = 0; i < values.size(); ++i) {
      ColumnStats& column = columns[i];
      if (IsNull(values[i])) {
        column.null_count = column.null_count.value_or(0) + 1;
        continue;
      }
      if (IsNull(column.min) || Compare(values[i], column.min) < 0) column.min = values[i];
      if (Compare(values[i], column.max) > 0) column.max = values[i];
    }
  }
  manifest.partition_stats = EncodeStats(columns, fields);
  return manifest;
}

}  // namespace lakelet::paimon
