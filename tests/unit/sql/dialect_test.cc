#include "sql/dialect/dialect.h"

#include <duckdb/main/connection.hpp>
#include <duckdb/main/database.hpp>
#include <duckdb/parser/tableref/basetableref.hpp>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "sql/bridge/errors.h"
#include "support/errors.h"

namespace lakelet::sql {
namespace {

using ::testing::ElementsAre;
using testing::FailsWith;
using ::testing::HasSubstr;
using ::testing::Not;

/// Every name that ends in `t` is one table, whose mentions are recorded.
class DialectTest : public ::testing::Test {
 protected:
  DialectTest() {
    InstallDialect(connection_);
    connection_.Query("SET TimeZone = 'UTC'");
    connection_.Query(
        "CREATE TABLE stored AS SELECT range::INT AS c, range::VARCHAR AS s, range::DECIMAL(15, 2) "
        "AS m,"
        " DATE '2020-01-01' + range::INT AS d, d::TIMESTAMPTZ AS ts, {t: {c: -1}} AS nested FROM "
        "range(1, 100)");
  }

  /// The last column of the first row.
  std::string Run(const std::string& query) {
    mentions_.clear();
    const auto result = connection_.Query(Translate(
        connection_, query, [this](const TableMention& table) { return Resolve(table); }));
    if (result->HasError()) ThrowFromDuckDb(result->GetErrorObject());
    return result->Fetch()->GetValue(result->ColumnCount() - 1, 0).ToString();
  }

  std::vector<std::string> Mentions(const std::string& query) {
    Run(query);
    return mentions_;
  }

  /// The stored value's type and text.
  std::string Store(const std::string& value, const std::string& type) {
    return Run("SELECT concat_ws(' ', typeof(v), string(v)) FROM (SELECT lakelet_store(" + value +
               ", '" + type + "', 'price') v)");
  }

  auto Fails(const std::string& query, std::string_view text,
             ErrorKind kind = ErrorKind::kInvalid) {
    return FailsWith(kind, text, [&] { return Run(query); });
  }

  auto StoreFails(const std::string& value, const std::string& type, std::string_view text) {
    return FailsWith(ErrorKind::kInvalid, text, [&] { return Store(value, type); });
  }

 private:
  duckdb::unique_ptr<duckdb::TableRef> Resolve(const TableMention& mention) {
    if (!mention.name.back().ends_with('t') || mention.name[0] == "nested") return nullptr;
    const ReadOptions& options = mention.options;
    std::string text = Join(mention.name, "|");
    if (options.as_of) text += " as of " + *options.as_of;
    if (options.view != ReadOptions::View::kSnapshot) {
      text += (options.view == ReadOptions::View::kChangeFeed ? " feed " : " changes ") +
              options.begin + ".." + options.end.value_or("");
    }
    mentions_.push_back(text);
    auto table = duckdb::make_uniq<duckdb::BaseTableRef>();
    table->SetTable("stored");
    return table;
  }

  duckdb::DuckDB database_{nullptr};
  duckdb::Connection connection_{database_};
  std::vector<std::string> mentions_;
};

TEST_F(DialectTest, ResolvesNamesAndPaths) {
  EXPECT_THAT(Mentions("SELECT 1 FROM cat.`my db`.t JOIN hudi.`/a.b/t` USING (c), t x"),
              ElementsAre("cat|my db|t", "hudi|/a.b/t", "t"));
}

TEST_F(DialectTest, FindsTablesWhereverASubqueryStands) {
  EXPECT_THAT(
      Mentions(
          "SELECT (SELECT max(c) FROM a.t), explode(array((SELECT 1 FROM b.t LIMIT 1)))"
          " FROM (VALUES ((SELECT min(c) FROM c.t))) v(x) JOIN range(2) ON x IN (SELECT c FROM d.t)"
          " WHERE EXISTS (FROM e.t) UNION ALL SELECT 1, max(c) FROM f.t"
          " HAVING 1 <= ALL (FROM g.t SELECT c LIMIT (SELECT min(c) FROM h.t))"),
      ::testing::UnorderedElementsAre("a|t", "b|t", "c|t", "d|t", "e|t", "f|t", "g|t", "h|t"));
}

TEST_F(DialectTest, CommonTableExpressionsHideTablesOnlyInTheirScope) {
  EXPECT_THAT(Mentions("WITH t AS (SELECT c FROM t), u AS (FROM T) SELECT 1 FROM t, u, db.t x"),
              ElementsAre("t", "db|t"));
  EXPECT_THAT(Mentions("SELECT 1 FROM (WITH t AS (SELECT 1) FROM t), t"), ElementsAre("t"));
  EXPECT_THAT(Mentions("WITH u AS (FROM t), t AS (SELECT 1) FROM u"), ElementsAre("t"));
  EXPECT_EQ(Run("WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 3)"
                " SELECT max(n) FROM t"),
            "3");
}

TEST_F(DialectTest, ReadsPointsInHistory) {
  for (const std::string clause : {"TIMESTAMP AS OF", "FOR TIME AS OF", "VERSION AS OF",
                                   "FOR SYSTEM_TIME AS OF", "for version as of"}) {
    EXPECT_THAT(Mentions("SELECT x.c FROM db.t " + clause + " '2024' x WHERE c > 1"),
                ElementsAre("db|t as of 2024"));
  }
  EXPECT_THAT(Mentions("SELECT t.c FROM t VERSION AS OF 20240603015018572"),
              ElementsAre("t as of 20240603015018572"));
  EXPECT_THAT(
      Mentions(
          "SELECT 1 FROM hudi.`/t` TIMESTAMP AS OF TIMESTAMP '2024-01-02' - INTERVAL 1 HOUR AS a"),
      ElementsAre("hudi|/t as of 2024-01-01 23:00:00"));
  EXPECT_TRUE(Fails("SELECT 1 FROM t VERSION AS OF NULL", "cannot be NULL"));
  EXPECT_TRUE(Fails("SELECT 1 FROM u VERSION AS OF 1", "no table u", ErrorKind::kNotFound));
}

TEST_F(DialectTest, ReadsChanges) {
  EXPECT_THAT(Mentions("SELECT t.c FROM db.t@incr('beginTime' = 'earliest', 'endTime' = 2)"),
              ElementsAre("db|t changes earliest..2"));
  EXPECT_THAT(Mentions("SELECT c FROM hudi_table_changes('db.`a.t`', 'CDC', '1' || '2')"),
              ElementsAre("db|a.t feed 12.."));
  EXPECT_THAT(Mentions("SELECT x.c FROM hudi_table_changes('/data/t', 'latest_state', 1, 2) x"),
              ElementsAre("hudi|/data/t changes 1..2"));
  EXPECT_TRUE(Fails("SELECT 1 FROM t@incr()", "needs 'beginTime'"));
  EXPECT_TRUE(Fails("SELECT 1 FROM t@incr('begin' = 1)", "'begin'", ErrorKind::kUnsupported));
  EXPECT_TRUE(Fails("SELECT 1 FROM hudi_table_changes('t', 'all', 1)", "not 'all'"));
}

TEST_F(DialectTest, QualifiesColumnsByDatabaseAndCatalog) {
  EXPECT_EQ(Run("SELECT db.t.c + cat.db.t.c FROM t ORDER BY db.t.c"), "2");
  EXPECT_EQ(Run("SELECT b.t.c FROM a.t JOIN b.t ON a.t.c + 5 = b.t.c ORDER BY a.t.c"), "6");
  EXPECT_EQ(Run("SELECT db.t.nested.t.c FROM db.t"), "-1");
  EXPECT_EQ(Run("SELECT nested.t.c FROM t"), "-1");
  EXPECT_EQ(Run("SELECT count(*) FROM (SELECT db.t.* FROM db.t)"), "99");
}

TEST_F(DialectTest, KeepsWhatOnlyDuckDbHas) {
  EXPECT_EQ(Run("FROM t SELECT c QUALIFY row_number() OVER (ORDER BY c DESC) = 1"), "99");
  EXPECT_EQ(Run("SELECT list_transform([1, 2], lambda x: x ** 2)::INT[]"), "[1, 4]");
  EXPECT_EQ(Run("SELECT datediff('month', DATE '2020-01-31', DATE '2020-02-01')"), "1");
  EXPECT_EQ(Run("SELECT CAST({'a': 1} AS STRUCT(a HUGEINT)).a + length([1, 2])"), "3");
  EXPECT_EQ(Run("SELECT '{\"a\": 5}'::JSON ->> 'a'"), "5");
  EXPECT_EQ(Run("SELECT [1, 2] @> [1] AND [1] && [1]"), "true");
  EXPECT_EQ(Run("SELECT date_add(TIMESTAMP_NTZ '2020-01-01', INTERVAL (1 + 1) DAY)"),
            "2020-01-03 00:00:00");
  EXPECT_EQ(Run("SELECT max(COLUMNS('^c$') + 1) FROM t"), "100");
  EXPECT_EQ(Run("PIVOT (SELECT c % 2 AS k, c FROM t) ON k USING max(c)"), "99");
}

TEST_F(DialectTest, RefusesStatementsThatWouldChangeDuckDbAlone) {
  for (const std::string statement :
       {"ATTACH ':memory:' AS other", "INSTALL fts", "CREATE MACRO f() AS 1", "PRAGMA threads = 1",
        "BEGIN", "DELETE FROM stored"}) {
    const std::string word(SplitText(statement, ' ')[0]);
    EXPECT_TRUE(Fails(statement, word + " is not supported", ErrorKind::kUnsupported));
    if (word != "DELETE") continue;
    EXPECT_TRUE(Fails("EXPLAIN ANALYZE " + statement, "DELETE is not", ErrorKind::kUnsupported));
    EXPECT_TRUE(Fails("WITH d AS (" + statement + " RETURNING *) FROM d", "writes",
                      ErrorKind::kUnsupported));
  }
  EXPECT_TRUE(Fails("COPY stored FROM 'rows.csv'", "COPY .. FROM", ErrorKind::kUnsupported));
  EXPECT_TRUE(Fails("SELECT 1; SELECT 2", "one query"));
}

TEST_F(DialectTest, SyntaxErrorsPointIntoTheUsersText) {
  EXPECT_TRUE(Fails("SELECT 1L, DATE '2020'\n  FROM t WHERE c = = `x`",
                    "line 2, column 20 of the query: = `x`"));
  EXPECT_TRUE(Fails("SELECT 'open", "Unclosed quote or comment at line 1, column 8"));
  EXPECT_TRUE(Fails("SELECT INTERVAL 1.5 DAYS", "Malformed interval at line 1, column 8"));
}

TEST_F(DialectTest, SurvivesEveryPrefixAndOmissionOfAQuery) {
  const std::string query =
      "SELECT struct ( c AS a ) , first ( c ) IGNORE NULLS , CAST ( - 1Y AS ARRAY < INT > ) , c :: "
      "INT ^ 1"
      " FROM db . t VERSION AS OF 1 x JOIN t @ incr ( 'beginTime' = 1 ) , VALUES 1 , 2 LATERAL VIEW"
      " OUTER explode ( s ) e AS a , b WHERE d > INTERVAL '1' DAY TO HOUR GROUP BY c WITH CUBE";
  const auto words = SplitText(query, ' ');
  for (size_t omitted = 0; omitted < words.size(); ++omitted) {
    std::string text;
    for (size_t i = 0; i < words.size(); ++i) {
      if (i != omitted) text.append(words[i]).append(" ");
      if (i + 1 != omitted && i + 1 != words.size()) continue;
      try {
        Run(text);
      } catch (const Error& error) {
        EXPECT_THAT(error.what(), Not(HasSubstr("INTERNAL"))) << text;
      }
    }
  }
}

TEST_F(DialectTest, LeavesFiltersThatAScanCanTake) {
  for (const std::string filter :
       {"c > 5", "c = '5'", "CAST(c AS BIGINT) BETWEEN 2 AND 9", "CAST(s AS STRING) = '5'",
        "m < 0.5 + 7", "d < DATE '2020-03-01' - INTERVAL 1 MONTH", "d = '2020-1-5'",
        "ts >= '2020-01-05 10:00:00'"}) {
    const std::string plan = Run("EXPLAIN (FORMAT JSON) SELECT c FROM t WHERE " + filter);
    EXPECT_THAT(plan, HasSubstr("\"Filters\"")) << filter;
    EXPECT_THAT(plan, Not(::testing::ContainsRegex("\"FILTER\"|lakelet|CAST"))) << filter;
  }
}

TEST_F(DialectTest, StoresNothingExtraWhenTypesAgree) {
  EXPECT_EQ(
      Run("EXPLAIN SELECT lakelet_store(nested, 'STRUCT<t: STRUCT<c: INT>>', 'n') nested FROM t"),
      Run("EXPLAIN SELECT nested FROM t"));
}

TEST_F(DialectTest, StoresAsSparkAssigns) {
  EXPECT_EQ(Store("-1.9", "TINYINT"), "tinyint -1");
  EXPECT_EQ(Store("2.9D", "SMALLINT"), "smallint 2");
  EXPECT_EQ(Store("1.005D", "DECIMAL(5,2)"), "decimal(5,2) 1.01");
  EXPECT_EQ(Store("' 12 '", "BIGINT"), "bigint 12");
  EXPECT_EQ(Store("1e7", "STRING"), "string 1.0E7");
  EXPECT_EQ(Store("'2020-1-2 03:00:00+01'", "TIMESTAMP"), "timestamp 2020-01-02 02:00:00");
  EXPECT_EQ(Store("TIMESTAMP '2020-01-02 03:00:00'", "DATE"), "date 2020-01-02");
  EXPECT_EQ(Store("NULL", "ARRAY<DATE>"), "array<date>");
  EXPECT_EQ(Store("array('é', 'ab   ')", "ARRAY<CHAR(3)>"), "array<string> [é, ab ]");
  EXPECT_EQ(Store("map(1, array(1.9))", "MAP<STRING, ARRAY<INT>>"),
            "map<string,array<int>> {1 -> [1]}");
}

TEST_F(DialectTest, StoresStructMembersByNameOnlyIfAllNamesMatch) {
  const std::string type = "STRUCT<a: INT, b: INT>";
  EXPECT_EQ(Store("named_struct('B', 1, 'a', 2)", type), "struct<a:int,b:int> {2, 1}");
  EXPECT_EQ(Store("named_struct('b', 1, 'c', 2)", type), "struct<a:int,b:int> {1, 2}");
  EXPECT_EQ(Store("(1.5, '2')", type), "struct<a:int,b:int> {1, 2}");
  EXPECT_EQ(Store("if(rand() < 2, NULL, struct(1L, 2L))", type), "struct<a:int,b:int>");
}

TEST_F(DialectTest, NamesTheColumnAndTheValueThatDoesNotFit) {
  EXPECT_TRUE(StoreFails("300", "TINYINT", "'300' cannot be stored in column price TINYINT"));
  EXPECT_TRUE(StoreFails("99.995", "DECIMAL(4,2)", "'99.995' cannot be stored in column price"));
  EXPECT_TRUE(StoreFails("'1.5'", "INT", "'1.5' cannot be stored in column price"));
  EXPECT_TRUE(StoreFails("'soon'", "TIMESTAMP", "'soon' cannot be stored in column price"));
  EXPECT_TRUE(StoreFails("'abcd'", "VARCHAR(3)",
                         "'abcd' is too long and cannot be stored in column price"));
  EXPECT_TRUE(
      StoreFails("array(struct(1e10))", "ARRAY<STRUCT<n: INT>>", "column price.element.n INT"));
  EXPECT_TRUE(StoreFails("true", "INT", "BOOLEAN in column price INT"));
  EXPECT_TRUE(StoreFails("1", "TIMESTAMP", "INTEGER in column price TIMESTAMP"));
  EXPECT_TRUE(StoreFails("struct(1)", "STRUCT<a: INT, b: INT>", "in column price STRUCT"));
}

}  // namespace
}  // namespace lakelet::sql
