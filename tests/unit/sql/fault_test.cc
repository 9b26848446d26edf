// Strikes each storage call of each kind of commit in turn. The table must then hold the old state
// or the new, as the statement reported, and must take further writes.

#include <array>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <tuple>
#include <vector>

#include <arrow/record_batch.h>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/error.h"
#include "sql/session.h"
#include "support/faulty_storage.h"
#include "support/temp_folder.h"

namespace lakelet::sql {
namespace {

using testing::Fault;

constexpr std::string_view kNoTable = "no table";

struct Scenario {
  std::string name;
  /// The TBLPROPERTIES beyond the key.
  std::string properties;
  /// Runs once the table has been created and filled. Nothing is set up for an empty `statement`,
  /// which stands for the creation itself.
  std::vector<std::string> preparation;
  std::string statement;
  std::string format = "hudi";
  /// The first of the TBLPROPERTIES.
  std::string key = "primaryKey = 'id'";
};

void PrintTo(const Scenario& scenario, std::ostream* out) { *out << scenario.name; }

std::vector<Scenario> Scenarios() {
  const std::string cow6 = "type = 'cow'";
  const std::string mor6 = "type = 'mor'";
  const std::string version9 = ", 'hoodie.write.table.version' = '9'";
  const std::string cow9 = cow6 + version9;
  const std::string mor9 = mor6 + version9;
  const std::string metadata = ", 'hoodie.metadata.enable' = 'true'";
  const std::string short_history =
      ", 'hoodie.clean.automatic' = 'false', 'hoodie.archive.automatic' = 'false'"
      ", 'hoodie.cleaner.commits.retained' = '1'"
      ", 'hoodie.keep.min.commits' = '2', 'hoodie.keep.max.commits' = '3'";

  const std::string upsert = "INSERT INTO t VALUES (1, 11, 'a'), (4, 40, 'b'), (5, 50, 'c')";
  const std::string update = "UPDATE t SET amount = amount + 1 WHERE id = 1";
  const std::string merge =
      "MERGE INTO t USING (SELECT * FROM (VALUES (1, 0, 'a'), (3, 31, 'b'), (4, 40, 'b'))"
      " AS v(id, amount, part)) AS s ON t.id = s.id WHEN MATCHED AND s.amount = 0 THEN DELETE"
      " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";
  const std::string move = "UPDATE t SET part = 'b' WHERE id = 1";
  const std::string overwrite = "INSERT OVERWRITE t VALUES (7, 70, 'a')";
  const std::string compact = "RUN COMPACTION ON t";
  const std::string cluster = "CALL run_clustering(table => 't', order => 'amount')";
  const std::string clean = "RUN CLEAN ON t";
  const std::string archive = "RUN ARCHIVELOG ON t";
  const std::vector<std::string> history(4, update);
  const std::vector<std::string> cleaned_history = {update, update, update, update, clean};

  const auto paimon = [](const std::string& name, std::string key, std::string properties,
                         std::string statement) {
    return Scenario{"Paimon" + name, std::move(properties), {}, std::move(statement),
                    "paimon",        std::move(key)};
  };
  const std::string keyed = "'primary-key' = 'id,part'";
  const std::string crossing = "'primary-key' = 'id'";
  const std::string unkeyed = "'bucket-key' = 'id'";
  const std::string fixed = "'bucket' = '1'";
  const std::string dynamic = "'dynamic-bucket.target-row-num' = '2'";
  const std::string vectors = fixed + ", 'deletion-vectors.enabled' = 'true'";
  const std::string changelog = fixed + ", 'changelog-producer' = ";
  Scenario paimon_batch = paimon("UpsertWithBatchId", keyed, fixed, upsert);
  paimon_batch.preparation = {"SET lakelet.batch.id=job"};

  return {
      paimon("Create", keyed, dynamic, ""),
      paimon("UpsertDynamic", keyed, dynamic, upsert),
      paimon("UpsertAcrossPartitions", crossing, dynamic, "INSERT INTO t VALUES (1, 11, 'b')"),
      paimon("UpdateWithFullCompaction", keyed, changelog + "'full-compaction'", update),
      paimon("MergeWithVectors", keyed, vectors + ", 'changelog-producer' = 'lookup'", merge),
      paimon("MovePartialUpdate", keyed, fixed + ", 'merge-engine' = 'partial-update'", move),
      paimon("UpdateAppend", unkeyed, fixed, update),
      paimon("UpdateAppendWithVectors", unkeyed, vectors, update),
      paimon("Overwrite", keyed, dynamic, overwrite),
      paimon("DropTable", keyed, fixed, "DROP TABLE t"),
      paimon_batch,
      {"CreateV6", cow6, {}, ""},
      {"CreateV9WithMetadata", mor9 + metadata, {}, ""},
      {"UpsertCowV6", cow6, {}, upsert},
      {"UpsertMorV6", mor6, {update}, upsert},
      {"UpsertMorV9", mor9, {update}, upsert},
      {"UpsertCowV6WithMetadata", cow6 + metadata, {}, upsert},
      {"UpsertMorV9WithMetadata", mor9 + metadata, {}, upsert},
      {"UpsertWithBatchId", mor6, {"SET lakelet.batch.id=job"}, upsert},
      {"DeleteCowV9", cow9, {}, "DELETE FROM t WHERE id > 1"},
      {"MoveMorV6", mor6, {}, move},
      {"MergeMorV9", mor9, {}, merge},
      {"OverwriteCowV6", cow6, {}, overwrite},
      {"OverwriteMorV9", mor9, {update}, overwrite},
      {"DropPartition", cow6, {}, "ALTER TABLE t DROP PARTITION (part = 'a')"},
      {"Truncate", mor9, {}, "TRUNCATE TABLE t"},
      {"AddColumn", cow9, {}, "ALTER TABLE t ADD COLUMNS (extra INT)"},
      {"RenameColumn",
       mor6,
       {"SET hoodie.schema.on.read.enable=true"},
       "ALTER TABLE t RENAME COLUMN amount TO total"},
      {"CompactV6", mor6, {update}, compact},
      {"CompactV9WithMetadata", mor9 + metadata, {update}, compact},
      {"ClusterCowV6", cow6, {}, cluster},
      {"ClusterMorV9", mor9, {update}, cluster},
      {"CleanV6", cow6 + short_history, history, clean},
      {"CleanV9WithMetadata", cow9 + short_history + metadata, history, clean},
      {"ArchiveV6", cow6 + short_history, cleaned_history, archive},
      {"ArchiveV9", cow9 + short_history, cleaned_history, archive},
      {"DropTable", mor6, {}, "DROP TABLE t"},
  };
}

/// The system's clock, which heartbeats' file times follow, plus the time that a test skips.
class SkippingClock final : public Clock {
 public:
  [[nodiscard]] TimePoint Now() const override { return system_->Now() + skipped_.load(); }
  void Sleep(std::chrono::milliseconds duration) override { system_->Sleep(duration); }
  void SetSkipped(std::chrono::milliseconds duration) { skipped_ = duration; }

 private:
  std::shared_ptr<Clock> system_ = SystemClock();
  std::atomic<std::chrono::milliseconds> skipped_{};
};

class FaultTest : public ::testing::TestWithParam<std::tuple<Scenario, Fault>> {
 protected:
  FaultTest() : session_(FaultyEnvironment(), {.warehouse = folder_ / "warehouse"}) {}

  /// Sets the table up, saves the warehouse, and returns the statement to strike.
  std::string Prepare(const Scenario& scenario) {
    const std::string create = fmt::format(
        "CREATE TABLE t USING {} PARTITIONED BY (part) TBLPROPERTIES ({}, {}) AS"
        " SELECT * FROM (VALUES (1, 10, 'a'), (2, 20, 'a'), (3, 30, 'b')) AS v(id, amount, part)",
        scenario.format, scenario.key, scenario.properties);
    std::filesystem::create_directories(folder_ / "warehouse");
    // The history is made in the past, so that cleaning and archival may take it.
    clock_->SetSkipped(-std::chrono::hours(3));
    if (!scenario.statement.empty()) Run(create);
    for (const std::string& statement : scenario.preparation) Run(statement);
    Copy("warehouse", "saved");
    return scenario.statement.empty() ? create : scenario.statement;
  }

  void Restore() {
    clock_->SetSkipped({});
    Copy("saved", "warehouse");
  }

  void LetHeartbeatsExpire() { clock_->SetSkipped(std::chrono::minutes(30)); }

  std::string Run(std::string_view statement) {
    std::string text;
    if (const Result result = session_.Execute(statement); result.rows) {
      while (const BatchPtr batch = result.rows->Next()) text += batch->ToString();
    }
    return text;
  }

  /// The table's columns and rows, apart from the row of ExpectWritable().
  std::string State() {
    if (Run("SHOW TABLES").find("\"t\"") == std::string::npos) return std::string(kNoTable);
    return Run("SELECT * FROM t WHERE id <> 99 ORDER BY id");
  }

  void ExpectWritable() {
    const Result result = session_.Execute("INSERT INTO t (id, part) VALUES (99, 'b')");
    ASSERT_TRUE(result.commit);
    EXPECT_EQ(Run("SELECT id FROM t WHERE id = 99"), Run("SELECT 99 AS id"));
  }

  std::optional<Error> RunCatching(std::string_view statement) {
    try {
      Run(statement);
      return std::nullopt;
    } catch (const Error& error) {
      return error;
    }
  }

  testing::FaultyStorage& storage() { return *storage_; }

 private:
  Environment FaultyEnvironment() {
    Environment environment = DefaultEnvironment();
    environment.storage = storage_;
    environment.clock = clock_;
    return environment;
  }

  void Copy(std::string_view from, std::string_view to) {
    std::filesystem::remove_all(folder_ / to);
    std::filesystem::copy(folder_ / from, folder_ / to, std::filesystem::copy_options::recursive);
  }

  testing::TempFolder folder_;
  std::shared_ptr<testing::FaultyStorage> storage_ = std::make_shared<testing::FaultyStorage>();
  std::shared_ptr<SkippingClock> clock_ = std::make_shared<SkippingClock>();
  Session session_;
};

TEST_P(FaultTest, LeavesTheOldStateOrTheNew) {
  const auto& [scenario, fault] = GetParam();
  const std::string statement = Prepare(scenario);
  Restore();
  const std::string old_state = State();
  Run(statement);
  const std::string new_state = State();

  // A drop that cannot delete every file says so, although the table is gone.
  const bool drops = new_state == kNoTable;

  int calls = 0;
  for (; !HasFailure(); ++calls) {
    Restore();
    storage().Arm(fault, calls);
    const std::optional<Error> error = RunCatching(statement);
    const std::optional<std::string> struck = storage().Disarm();
    if (!struck) break;
    SCOPED_TRACE(fmt::format("call {}, {}: {}", calls, *struck, error ? error->what() : "ok"));

    try {
      const std::string state = State();
      if (!error) {
        EXPECT_EQ(state, new_state);
      } else if (fault == Fault::kDeath || error->kind() == ErrorKind::kUnknownOutcome || drops) {
        EXPECT_TRUE(state == old_state || state == new_state) << state;
      } else {
        EXPECT_EQ(state, old_state);
      }
      if (state != kNoTable) ExpectWritable();
      LetHeartbeatsExpire();
      if (state == old_state) Run(statement);
      EXPECT_EQ(State(), new_state);
      if (drops) Run("CREATE TABLE t (id INT) USING " + scenario.format);
    } catch (const Error& later) {
      ADD_FAILURE() << "after the fault: " << later.what();
    }
  }
  EXPECT_TRUE(HasFailure() || calls > 1) << "the statement hardly touched storage";
}

std::string TestName(const ::testing::TestParamInfo<FaultTest::ParamType>& info) {
  const auto& [scenario, fault] = info.param;
  constexpr std::array kFaultNames = {"Refused", "ReplyLost", "Death"};
  return fmt::format("{}_{}", scenario.name, kFaultNames[static_cast<size_t>(fault)]);
}

INSTANTIATE_TEST_SUITE_P(Commits, FaultTest,
                         ::testing::Combine(::testing::ValuesIn(Scenarios()),
                                            ::testing::Values(Fault::kRefused, Fault::kReplyLost,
                                                              Fault::kDeath)),
                         TestName);

}  // namespace
}  // namespace lakelet::sql
