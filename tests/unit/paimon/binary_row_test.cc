#include "paimon/meta/binary_row.h"

#include <arrow/array.h>
#include <arrow/type.h>
#include <gtest/gtest.h>

#include "paimon/meta/live_files.h"
#include "paimon/meta/paths.h"
#include "paimon/read/data_file.h"
#include "support/corpus.h"
#include "support/errors.h"

namespace lakelet::paimon {
namespace {

using namespace std::string_literals;  // NOLINT(google-build-using-namespace)

arrow::FieldVector Fields(const std::vector<TypePtr>& types) {
  arrow::FieldVector fields;
  for (const TypePtr& type : types) fields.push_back(arrow::field("f", type));
  return fields;
}

TEST(BinaryRow, PutsShortTextInItsSlotAndLongTextAfterTheSlots) {
  const std::vector<Value> values = {int64_t{-2}, "abc"s, "abcdefghi"s, Value()};
  EXPECT_EQ(
      EncodeRow(values, Fields({arrow::int16(), arrow::utf8(), arrow::utf8(), arrow::int64()})),
      "\0\0\0\4"
      "\0\x08\0\0\0\0\0\0"
      "\xFE\xFF\0\0\0\0\0\0"
      "abc\0\0\0\0\x83"
      "\x09\0\0\0\x28\0\0\0"
      "\0\0\0\0\0\0\0\0"
      "abcdefghi\0\0\0\0\0\0\0"s);
  EXPECT_EQ(EmptyRow(), std::string(12, '\0'));
  EXPECT_EQ(EncodeRow({}, {}), EmptyRow());
}

TEST(BinaryRow, ReadsBackEveryTypeAndHashesColumnsAlike) {
  const std::vector<std::pair<TypePtr, Value>> cases = {
      {arrow::boolean(), true},
      {arrow::int8(), int64_t{-128}},
      {arrow::int32(), int64_t{-1}},
      {arrow::int64(), INT64_MIN},
      {arrow::float32(), 0.5},
      {arrow::float64(), -1e300},
      {arrow::date32(), int64_t{-5}},
      {arrow::decimal128(18, 2), Int128{-7}},
      {arrow::decimal128(38, 2), -(Int128{1} << 100)},
      {arrow::timestamp(arrow::TimeUnit::MILLI), int64_t{-1}},
      {arrow::timestamp(arrow::TimeUnit::MICRO), int64_t{-1}},
      {arrow::timestamp(arrow::TimeUnit::NANO), int64_t{1'000'001}},
      {arrow::utf8(), ""s},
      {arrow::binary(), "12345678"s}};
  for (const auto& [type, present] : cases) {
    for (const Value& value : {present, Value()}) {
      const BinaryRow row = EncodeRow({&value, 1}, Fields({type}));
      EXPECT_TRUE(DecodeField(row, 0, *type) == value) << type->ToString();
      EXPECT_EQ(HashRows(std::vector{RepeatValue(value, type, 3)->Slice(1)}, 2),
                std::vector(2, RowHash(row)))
          << type->ToString();
    }
  }
}

TEST(BinaryRow, RefusesEveryRowThatIsCutShort) {
  const arrow::FieldVector fields = Fields({arrow::utf8()});
  const BinaryRow row = EncodeRow(std::vector<Value>{"12345678"s}, fields);
  for (size_t size = 0; size < row.size(); ++size) {
    EXPECT_TRUE(testing::FailsWith(ErrorKind::kCorrupt, "binary row",
                                   [&] { return DecodeRow(row.substr(0, size), fields); }));
  }
}

void CheckAgainstJava(const TableState& table, const ManifestEntry& entry) {
  const auto schema = LoadSchema(table, entry.file.schema_id);
  const auto expect_same = [&](const BinaryRow& row, const std::vector<int>& columns) {
    const arrow::FieldVector fields = FieldsAt(*schema, columns);
    EXPECT_EQ(EncodeRow(DecodeRow(row, fields), fields), row);
  };
  expect_same(entry.partition, PartitionColumns(*schema));
  expect_same(entry.file.min_key, KeyColumns(*schema));
  if (GetIntOption(table.options(), "bucket", -1) <= 0) return;
  const auto keys =
      OpenDataFile(table, table.schema.columns, entry)->Read(0, BucketColumns(table.schema));
  for (const int32_t hash : HashRows(keys, keys[0]->length()))
    EXPECT_EQ(BucketOfHash(hash, entry.total_buckets), entry.bucket);
}

TEST(BinaryRow, AndManifestsMatchWhatJavaWrote) {
  if (!std::filesystem::exists(testing::CorpusFolder())) GTEST_SKIP() << "no corpus";
  for (const char* name :
       {"avro_append_multiple", "orc_pk_table_with_total_buckets", "parquet_pk_09",
        "parquet_pk_changelog_input", "parquet_append_date_partition", "parquet_pk_global_index",
        "parquet_append_with_btree_with_partition"}) {
    SCOPED_TRACE(name);
    const testing::TempFolder folder;
    const TableState table =
        LoadTable(DefaultEnvironment(), testing::UnpackTable("paimon", name, folder));
    const SnapshotInfo snapshot = table.latest.value_or(SnapshotInfo());
    const std::vector<ManifestEntry> files = LiveFiles(table, snapshot);
    for (const ManifestEntry& entry : files) CheckAgainstJava(table, entry);

    const auto store = [&](const std::string& bytes) {
      table.storage().Put(ManifestPath(table, "copy"), bytes, Durability::kProcessCrash);
      return bytes;
    };
    std::string written = store(SerializeManifest(files));
    EXPECT_EQ(SerializeManifest(ReadManifest(table, "copy")), written);
    written = store(SerializeManifestList(DataManifests(table, snapshot)));
    EXPECT_EQ(SerializeManifestList(ReadManifestList(table, "copy")), written);
    written = store(SerializeIndexManifest(ReadIndexManifest(table, snapshot.index_manifest)));
    EXPECT_EQ(SerializeIndexManifest(ReadIndexManifest(table, "copy")), written);
    EXPECT_TRUE(ParseSchemaFile(SerializeSchema(table.schema), "")
                    .columns->Equals(*table.schema.columns, /*check_metadata=*/true));
  }
}

}  // namespace
}  // namespace lakelet::paimon
