#include "codec/orc/orc_file.h"

#include <array>

#include <arrow/adapters/orc/adapter.h>
#include <arrow/array.h>
#include <arrow/io/memory.h>
#include <arrow/json/from_string.h>
#include <arrow/table.h>

#include "base/arrow_status.h"
#include "support/errors.h"

namespace lakelet {
namespace {

TEST(OrcFile, ReadsColumnsInTheOrderAskedFor) {
  const auto point = arrow::struct_({{"x", arrow::int32()}, {"y", arrow::utf8()}});
  const arrow::ArrayVector columns = {
      Unwrap(arrow::json::ArrayFromJSONString(point, R"([[1, "a"], null])")),
      Unwrap(arrow::json::ArrayFromJSONString(arrow::int64(), "[null, 7]")),
      Unwrap(arrow::json::ArrayFromJSONString(arrow::utf8(), R"(["b", ""])"))};
  const auto schema =
      arrow::schema({{"point", point}, {"n", arrow::int64()}, {"s", arrow::utf8()}});
  const auto out = Unwrap(arrow::io::BufferOutputStream::Create());
  const auto writer = Unwrap(arrow::adapters::orc::ORCFileWriter::Open(out.get()));
  Check(writer->Write(*arrow::Table::Make(schema, columns)));
  Check(writer->Close());

  const auto file =
      OpenOrcFile(std::make_shared<arrow::io::BufferReader>(Unwrap(out->Finish())), "a.orc");
  EXPECT_EQ(file->GroupSizes(), std::vector<int64_t>{2});
  const auto read = file->Read(0, std::array{2, 0});
  EXPECT_TRUE(read[0]->Equals(columns[2]));
  EXPECT_TRUE(read[1]->Equals(columns[0]));
}

TEST(OrcFile, NamesADamagedFile) {
  EXPECT_TRUE(testing::FailsWith(ErrorKind::kCorrupt, "a.orc", [] {
    OpenOrcFile(arrow::io::BufferReader::FromString("no ORC file"), "a.orc");
  }));
}

}  // namespace
}  // namespace lakelet
