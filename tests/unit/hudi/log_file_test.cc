#include "hudi/log/log_file.h"

#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>
#include <gmock/gmock.h>

#include "base/arrow_status.h"
#include "base/bytes.h"
#include "hudi/log/data_block.h"
#include "hudi/log/log_writer.h"
#include "storage/local_storage.h"
#include "support/errors.h"
#include "support/temp_folder.h"

namespace lakelet::hudi {
namespace {

using ::testing::ElementsAre;
using testing::FailsWith;

template <typename Write>
std::string BytesOf(const Write& write) {
  const auto out = Unwrap(arrow::io::BufferOutputStream::Create());
  write(*out);
  return Unwrap(out->Finish())->ToString();
}

std::string Block(const NewBlock& block, const std::string& content) {
  return BytesOf([&](auto& out) { AppendBlock(out, block, content); });
}

std::string Data(const std::string& instant, const std::string& content = "") {
  return Block({.instant = instant}, content.empty() ? instant : content);
}

std::string Rollback(const std::string& instant, const std::string& target) {
  return BytesOf([&](auto& out) { AppendRollbackBlock(out, instant, target); });
}

/// We write no log compactions, so this turns a schema header into the list of inputs.
std::string Compacted(const std::string& instant, const std::string& inputs) {
  std::string block = Block({.instant = instant, .schema_json = inputs}, instant);
  block[block.find(inputs) - sizeof(int32_t) - 1] =
      static_cast<char>(BlockHeader::kCompactedInstants);
  return block;
}

class LogFile : public ::testing::Test {
 protected:
  /// The instant "failed" and those after "t5" are invisible.
  std::vector<LogBlock> Live(const std::vector<std::string>& files) {
    std::vector<std::string> paths;
    for (const std::string& bytes : files) {
      paths.push_back(folder_ / ("log." + std::to_string(paths.size() + 1)));
      storage_->Put(paths.back(), bytes, Durability::kProcessCrash);
    }
    return LiveBlocks(*storage_, paths, [](std::string_view instant) {
      return instant != "failed" && instant <= "t5";
    });
  }

  std::vector<std::string> Contents(const std::vector<std::string>& files) {
    std::vector<std::string> contents;
    for (const LogBlock& block : Live(files)) contents.push_back(block.ReadContent()->ToString());
    return contents;
  }

 private:
  testing::TempFolder folder_;
  std::shared_ptr<Storage> storage_ = LocalStorage();
};

TEST_F(LogFile, AnEmptyFileDoesNotEndTheSlice) {
  EXPECT_THAT(Contents({Data("t1"), "", Data("t3")}), ElementsAre("t1", "t3"));
}

TEST_F(LogFile, ANewerBlockDoesNotEndTheScan) {
  EXPECT_THAT(Contents({Data("t2"), Rollback("t6", "t2") + Data("t7"), Data("t5")}),
              ElementsAre("t5"));
}

TEST_F(LogFile, ARollbackCancelsOnlyWhatPrecedesIt) {
  EXPECT_THAT(Contents({Data("t2", "first") + Rollback("t3", "t2") + Data("t2", "again")}),
              ElementsAre("again"));
}

TEST_F(LogFile, ATearIsFoundWhereverItIs) {
  const std::string failed = Data("failed", "a payload with #HUDI# inside" + std::string(90, 'x'));
  // One of these leaves out exactly as many bytes as the next block has.
  for (size_t size = 0; size < failed.size(); ++size) {
    const std::string torn = failed.substr(0, size);
    EXPECT_THAT(Contents({Data("t1") + torn + Data("t2") + Data("t3"), torn, Data("t4") + torn}),
                ElementsAre("t1", "t2", "t3", "t4"))
        << size;
  }
}

TEST_F(LogFile, ALongTearIsSkipped) {
  for (size_t size = 16'370; size < 16'390; ++size) {
    EXPECT_THAT(Contents({Data("failed", std::string(20'000, 'x')).substr(0, size) + Data("t1")}),
                ElementsAre("t1"));
  }
}

TEST_F(LogFile, ATornBlockOfACommitIsAnErrorUnlessItWasWrittenAgain) {
  const std::string torn = Data("t2").substr(0, Data("t2").size() - 9);
  for (const std::string& damaged :
       {torn, Data("t2") + torn, Data("t1") + "?" + Data("t2").substr(1)}) {
    EXPECT_TRUE(
        FailsWith(ErrorKind::kCorrupt, "log.2", [&] { return Live({Data("t1"), damaged}); }));
  }
  EXPECT_THAT(Contents({torn + Data("t2")}), ElementsAre("t2"));
  EXPECT_THAT(Contents({Data("t2"), torn}), ElementsAre("t2"));
  EXPECT_THAT(Contents({torn, Rollback("t3", "t2")}), ElementsAre());
}

TEST_F(LogFile, RefusesWhatIsNoLog) {
  EXPECT_TRUE(FailsWith(ErrorKind::kCorrupt, "log.1", [&] { return Live({"PAR1 and more"}); }));
  EXPECT_TRUE(FailsWith(ErrorKind::kCorrupt, "no commit", [&] { return Live({Data("")}); }));
  EXPECT_TRUE(FailsWith(ErrorKind::kUnsupported, "type 42", [&] {
    return Live({Block({.type = BlockType{42}, .instant = "t1"}, "")});
  }));
}

TEST_F(LogFile, ACompactionTakesThePlaceOfItsInputs) {
  const std::string inputs = Data("t0") + Data("t1") + Data("t2");
  EXPECT_THAT(Contents({inputs, Compacted("t3", "t0,t1")}), ElementsAre("t3", "t2"));
  EXPECT_THAT(Contents({inputs, Compacted("t3", "t0,t1"), Data("t4"), Compacted("t5", "t3,t2")}),
              ElementsAre("t5", "t4"));
  EXPECT_THAT(Contents({inputs, Compacted("failed", "t0,t1")}), ElementsAre("t0", "t1", "t2"));
}

TEST_F(LogFile, PositionsCountOnlyForTheirBaseFile) {
  NewBlock block{.table_version = 8,
                 .instant = "t2",
                 .is_partial = true,
                 .positions = {0, 1, 70'000, int64_t{1} << 33},
                 .base_instant = "t1"};
  const LogBlock read = Live({Block(block, "rows")}).at(0);
  EXPECT_TRUE(read.IsPartial());
  EXPECT_EQ(read.Positions("t1"), block.positions);
  EXPECT_EQ(read.Positions("t0"), std::nullopt);

  block.table_version = 6;
  EXPECT_TRUE(FailsWith(ErrorKind::kUnsupported, "partial", [&] { return Block(block, "rows"); }));
  block.is_partial = false;
  EXPECT_EQ(Live({Block(block, "rows")}).at(0).headers.size(), 1);
}

TEST_F(LogFile, AvroRecordsComeBackOrNameTheirFile) {
  const NewBlock block{
      .instant = "t1",
      .schema_json = R"({"type":"record","name":"R","fields":[{"name":"id","type":"long"}]})"};
  const SchemaPtr schema = arrow::schema({{"id", arrow::int64()}});
  const ArrayPtr ids = Unwrap(arrow::json::ArrayFromJSONString(arrow::int64(), "[4,-300]"));
  const std::string content = AvroBlockContent(
      block.schema_json, std::vector{arrow::RecordBatch::Make(schema, 2, {ids})}, 9);
  const auto read = [&](const std::string& bytes) {
    return BlockSource(Live({Block(block, bytes)}).at(0), {schema})->Read(0, std::vector{0})[0];
  };
  EXPECT_TRUE(read(content)->Equals(ids));
  for (size_t size = 0; size < content.size(); ++size) {
    EXPECT_TRUE(
        FailsWith(ErrorKind::kCorrupt, "log.1", [&] { return read(content.substr(0, size)); }));
  }
}

}  // namespace
}  // namespace lakelet::hudi
