// Strikes each storage call of Paimon's maintenance in turn. Whatever history is then listed must
// be whole, and the table must take further writes.

#include <filesystem>
#include <memory>
#include <string>

#include <arrow/record_batch.h>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/error.h"
#include "paimon/meta/history.h"
#include "sql/session.h"
#include "support/faulty_storage.h"
#include "support/temp_folder.h"

namespace lakelet::sql {
namespace {

using testing::Fault;

/// Snapshot N holds the one row N. Snapshot 1 lives on in a tag, and 2 in a branch.
class PaimonMaintenanceTest : public ::testing::TestWithParam<const char*> {
 protected:
  PaimonMaintenanceTest() : session_(FaultyEnvironment(), {.warehouse = folder_ / "warehouse"}) {
    Run("USE paimon");
    Run("CREATE TABLE t (k BIGINT) TBLPROPERTIES ('primary-key' = 'k')");
    for (int k = 1; k <= 5; ++k) Run(fmt::format("INSERT OVERWRITE t VALUES ({})", k));
    for (const char* call : {"create_tag('t', 'one', 1)", "create_tag('t', 'two', 2)",
                             "create_branch('t', 'b', 'two')", "delete_tag('t', 'two')",
                             "expire_snapshots('t', 3, 3)"}) {
      Run(fmt::format("CALL sys.{}", call));
    }
    Copy("warehouse", "saved");
  }

  std::string Run(std::string_view statement) {
    std::string text;
    if (const Result result = session_.Execute(statement); result.rows) {
      while (const BatchPtr batch = result.rows->Next()) text += batch->ToString();
    }
    return text;
  }

  /// Says whether the statement got as far as that call.
  bool Strike(Fault fault, int call) {
    Copy("saved", "warehouse");
    storage_->Arm(fault, call);
    bool failed = false;
    try {
      Run(GetParam());
    } catch (const Error&) {
      failed = true;
    }
    const bool struck = storage_->Disarm().has_value();
    EXPECT_TRUE(struck || !failed);
    return struck;
  }

  void ExpectWhole() {
    const auto table = paimon::LoadTable(DefaultEnvironment(), folder_ / "warehouse/default.db/t");
    for (const int64_t id : paimon::SnapshotIds(table))
      ExpectRow(fmt::format("t VERSION AS OF {}", id), id);
    for (const auto& [name, tag] : paimon::LoadTags(table))
      ExpectRow(fmt::format("t VERSION AS OF '{}'", name), tag.id);
    for (const std::string& name : paimon::BranchNames(table))
      ExpectRow(fmt::format("`t$branch_{}`", name), name == "b" ? 2 : 1);
    Run("INSERT OVERWRITE t VALUES (9)");
    ExpectRow("t", 9);
  }

 private:
  Environment FaultyEnvironment() {
    Environment environment = DefaultEnvironment();
    environment.storage = storage_;
    return environment;
  }

  void ExpectRow(const std::string& source, int64_t k) {
    EXPECT_EQ(Run("SELECT k FROM " + source), fmt::format("k:   [\n    {}\n  ]\n", k)) << source;
  }

  void Copy(std::string_view from, std::string_view to) {
    std::filesystem::remove_all(folder_ / to);
    std::filesystem::copy(folder_ / from, folder_ / to, std::filesystem::copy_options::recursive);
  }

  testing::TempFolder folder_;
  std::shared_ptr<testing::FaultyStorage> storage_ = std::make_shared<testing::FaultyStorage>();
  Session session_;
};

TEST_P(PaimonMaintenanceTest, LeavesOnlyWholeHistory) {
  for (const Fault fault : {Fault::kRefused, Fault::kDeath}) {
    int call = 0;
    for (; !HasFailure() && Strike(fault, call); ++call) {
      SCOPED_TRACE(fmt::format("fault {} at call {}", static_cast<int>(fault), call));
      ExpectWhole();
    }
    EXPECT_GT(call, 0);
    ExpectWhole();
  }
}

INSTANTIATE_TEST_SUITE_P(Procedures, PaimonMaintenanceTest,
                         ::testing::Values("CALL sys.expire_snapshots('t', 1, 1)",
                                           "CALL sys.rollback('t', 'one')",
                                           "CALL sys.delete_tag('t', 'one')",
                                           "CALL sys.create_branch('t', 'c', 'one')",
                                           "CALL sys.delete_branch('t', 'b')"));

}  // namespace
}  // namespace lakelet::sql
