#include "table/data_file_writer.h"

#include <arrow/array.h>
#include <arrow/array/concatenate.h>
#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/json/from_string.h>
#include <gtest/gtest.h>

#include "base/arrow_status.h"
#include "table/parquet_source.h"

namespace lakelet {
namespace {

class DataFileWriterTest : public ::testing::Test {
 protected:
  template <typename Fill>
  ParquetRows Write(const Fill& fill) {
    const auto out = Unwrap(arrow::io::BufferOutputStream::Create());
    DataFileWriter writer(environment_, shape_, *out);
    fill(writer);
    writer.Finish({});
    return {"file", std::make_shared<arrow::io::BufferReader>(Unwrap(out->Finish())),
            FileLayout{.table = schema_}};
  }

  ParquetRows Patch(const RowSource* old, const char* rows, std::vector<FilePatch::Edit> edits,
                    std::vector<RowRef> added) {
    RowPool pool(schema_);
    pool.Add(Columns(rows));
    return Write([&](DataFileWriter& writer) { writer.AppendPatched(old, {&pool, edits, added}); });
  }

  /// Two row groups of two rows.
  ParquetRows Original() {
    return Patch(nullptr, R"([[1, "a", [1]], [2, null, []], [3, "c", null], [4, "d", [4, null]]])",
                 {}, {{0, 0}, {0, 1}, {0, 2}, {0, 3}});
  }

  std::vector<ArrayPtr> Columns(const char* rows) {
    const auto all =
        Unwrap(arrow::json::ArrayFromJSONString(arrow::struct_(schema_->fields()), rows));
    return static_cast<const arrow::StructArray&>(*all).fields();
  }

  void ExpectRows(const RowSource& file, const char* rows) {
    for (int column = 0; column < schema_->num_fields(); ++column) {
      arrow::ArrayVector groups(file.GroupSizes().size());
      for (int i = 0; i < std::ssize(groups); ++i) groups[i] = file.Read(i, {&column, 1})[0];
      EXPECT_EQ(Unwrap(arrow::Concatenate(groups))->ToString(), Columns(rows)[column]->ToString());
    }
  }

  Environment environment_ = DefaultEnvironment();
  SchemaPtr schema_ =
      arrow::schema({{"id", arrow::int64()},
                     {"name", arrow::utf8()},
                     {"tags", arrow::list(arrow::field("element", arrow::int32()))}});
  FileShape shape_{ColumnEncoder(schema_, {}), {0, 1, 2}, 2};
};

TEST_F(DataFileWriterTest, ReplacesRemovesAndAddsRows) {
  const ParquetRows old = Original();
  ExpectRows(
      Patch(&old, R"([[2, "new", [2]], [5, "e", []]])", {{1, RowRef{0, 0}}, {2, {}}}, {{0, 1}}),
      R"([[1, "a", [1]], [2, "new", [2]], [4, "d", [4, null]], [5, "e", []]])");
}

TEST_F(DataFileWriterTest, DropsARowGroupThatLosesAllItsRows) {
  const ParquetRows old = Original();
  EXPECT_EQ(Patch(&old, "[]", {{0, {}}, {1, {}}}, {}).GroupSizes(), std::vector<int64_t>{2});
}

TEST_F(DataFileWriterTest, CopiesTheColumnsThatDoNotChange) {
  const ParquetRows old = Original();
  // From here on, a column that is encoded again loses its statistics.
  shape_.encoder = ColumnEncoder(schema_, {.without_statistics = {"id", "name"}});
  const ParquetRows next = Patch(&old, R"([[1, "z", [1]]])", {{0, RowRef{0, 0}}}, {});
  EXPECT_TRUE(IsNull(next.Range(0, 1).min));
  EXPECT_EQ(next.Range(0, 0).max, Value(int64_t{2}));
  EXPECT_EQ(next.Range(1, 1).min, Value("c"));
  ExpectRows(next, R"([[1, "z", [1]], [2, null, []], [3, "c", null], [4, "d", [4, null]]])");
}

}  // namespace
}  // namespace lakelet
