"""Spark trusts the metadata table that Lakelet keeps, and Lakelet continues Spark's."""

import pytest

from interop.hudi_tables import both_types, create_statement, spark_settings
from interop.metadata_audit import audit, indexes

COLUMNS = (
    "id INT, ts BIGINT, name STRING, price DECIMAL(9,2), ratio DOUBLE, day DATE, "
    "seen TIMESTAMP, tags ARRAY<INT>, part STRING"
)
EVERY_INDEX = {
    "hoodie.metadata.enable": "true",
    "hoodie.metadata.index.column.stats.enable": "true",
    "hoodie.metadata.record.index.enable": "true",
    "hoodie.metadata.record.index.min.filegroup.count": "3",
    "hoodie.index.type": "RECORD_INDEX",
}
SKIPPING = {"hoodie.metadata.enable": "true", "hoodie.enable.data.skipping": "true"}
FILTERS = [
    "id = 7",
    "id IN (2, 31, 1000)",
    "ts > 3 AND name >= 'n2'",
    "price < -15.5",
    "ratio > 1e300",
    "day = DATE '2024-01-09'",
    "seen > TIMESTAMP '2024-01-01 00:00:30'",
    "name IS NULL",
]


def rows(ids, ts):
    """The key decides the partition. Key 3 has no name, and key 4 a ratio that is no number."""
    name = "CASE WHEN id <> 3 THEN concat('n', id) END"
    ratio = "CASE WHEN id = 4 THEN CAST('NaN' AS DOUBLE) ELSE id / 2 END"
    return (
        f"SELECT id, CAST({ts} AS BIGINT), {name}, CAST(-id - 0.25 AS DECIMAL(9,2)), {ratio}, "
        "date_add(DATE '2024-01-01', id), timestamp_seconds(1704067200 + id), array(id), "
        "concat('p', id DIV 10) "
        f"FROM VALUES {', '.join(f'({key})' for key in ids)} AS v(id)"
    )


def upsert(engine, ids, ts):
    engine.sql(f"INSERT INTO t {rows(ids, ts)}")


def assert_filters_agree(lakelet, spark=None):
    table = lakelet.path("t")
    queries = [f"SELECT {i}, id, ts FROM t WHERE {where}" for i, where in enumerate(FILTERS)]
    script = "; ".join(queries)
    expected = sorted(lakelet.rows(f"SET hoodie.metadata.enable=false; {script}"))
    assert sorted(lakelet.rows(f"SET hoodie.metadata.enable=true; {script}")) == expected
    if not spark:
        return
    # Leaves all skipping to the metadata table.
    spark.set({"spark.sql.parquet.filterPushdown": "false"})
    for i, where in enumerate(FILTERS):
        found = spark.read(table, f"{i}, id, ts", SKIPPING, where)
        assert found == [row for row in expected if row[0] == i], where


def unpublish_last_commit(table):
    """Leaves the table as a crash between its two commits does."""
    endings = (".commit", ".deltacommit")
    timeline = [*table.glob(".hoodie/2*"), *table.glob(".hoodie/timeline/2*")]
    max(file for file in timeline if file.suffix in endings).unlink()


def write_history(lakelet):
    """Enough commits of every kind to compact the metadata table twice."""
    with lakelet.session() as session:
        upsert(session, range(30), 1)
        for step in range(2, 22):
            upsert(session, [step, 20 + step], step)
        session.sql("DELETE FROM t WHERE id IN (5, 15)")
        session.sql("ALTER TABLE t DROP PARTITION (part = 'p4')")
        session.sql("CALL run_clustering(table => 't')")
        upsert(session, [8, 15], 30)


@pytest.mark.parametrize(
    ("spark", "version", "table_type"),
    [("spark3", 6, "mor"), ("spark4", 8, "cow"), ("spark4", 9, "mor")],
    indirect=["spark"],
)
def test_spark_relies_on_our_indexes(lakelet, spark, version, table_type):
    table = lakelet.path("t")
    lakelet.conf |= EVERY_INDEX
    lakelet.sql(create_statement(table_type, version, COLUMNS))
    write_history(lakelet)
    built = {"files", "column_stats", "record_index"}
    assert indexes(table) == (built if version == 6 else built | {"partition_stats"})
    audit(spark, table)
    assert_filters_agree(lakelet, spark)

    before = lakelet.read(table, "id, ts")
    upsert(lakelet, [1, 77], 40)
    unpublish_last_commit(table)
    assert spark.read(table, "id, ts", SKIPPING) == lakelet.read(table, "id, ts") == before

    spark.set(spark_settings(version) | EVERY_INDEX)
    spark.adopt(table)
    upsert(spark, [1, 5, 15, 33, 77], 50)
    upsert(lakelet, [5, 78], 60)
    expected = dict(before) | dict.fromkeys([1, 15, 33, 77], 50) | {5: 60, 78: 60}
    assert spark.read(table, "id, ts", SKIPPING) == sorted(expected.items())
    audit(spark, table)


def test_we_continue_sparks_indexes_and_retire_the_others(lakelet, spark4):
    table = lakelet.path("t")
    spark4.set(
        spark_settings(9)
        | {
            "hoodie.index.type": "RECORD_LEVEL_INDEX",
            "hoodie.metadata.record.level.index.enable": "true",
            "hoodie.metadata.index.bloom.filter.enable": "true",
        }
    )
    create = create_statement("mor", 9, COLUMNS)
    spark4.sql(create.replace("TBLPROPERTIES", f"LOCATION '{table}' TBLPROPERTIES"))
    upsert(spark4, [key for key in range(25) if key != 4], 1)
    kept = {"files", "column_stats", "partition_stats", "record_index"}
    assert indexes(table) == kept | {"bloom_filters"}
    first_commit = min(table.glob(".hoodie/metadata/files/*.hfile"))

    lakelet.sql(f"CREATE TABLE IF NOT EXISTS t USING hudi LOCATION '{table}'")
    with lakelet.session() as session:
        for step in range(2, 9):
            upsert(session, [step + 5, 30 + step], step)
        session.sql("DELETE FROM t WHERE id = 2")
    assert indexes(table) == kept
    assert first_commit.exists(), "the metadata table was rebuilt, not continued"
    assert not (table / ".hoodie/metadata/bloom_filters").exists()
    audit(spark4, table)
    assert_filters_agree(lakelet, spark4)

    spark4.set({"hoodie.metadata.index.bloom.filter.enable": "false"})
    upsert(spark4, [2, 33], 20)
    found = lakelet.read(table, "id, ts")
    assert [row for row in found if row[0] in {2, 33}] == [(2, 20), (33, 20)]


@both_types
@pytest.mark.parametrize("version", [6, 9])
def test_metadata_table_stays_bounded(lakelet, table_type, version):
    lakelet.conf |= EVERY_INDEX
    lakelet.sql(create_statement(table_type, version, COLUMNS))
    metadata = lakelet.path("t") / ".hoodie/metadata"
    with lakelet.session() as session:
        for step in range(120):
            upsert(session, [step % 40], step)
    assert sum(1 for _ in metadata.rglob("*")) < 250
    assert_filters_agree(lakelet)


@both_types
def test_indexes_spare_the_files_that_cannot_match(lakelet, table_type):
    lakelet.conf |= EVERY_INDEX
    lakelet.sql(create_statement(table_type, 9, COLUMNS))
    upsert(lakelet, range(30), 1)
    upsert(lakelet, [7], 2)
    for file in lakelet.path("t").glob("p*1/*.parquet"):
        file.write_bytes(bytes(file.stat().st_size))

    assert lakelet.rows("SELECT id FROM t WHERE ts > 1") == [(7,)]
    assert lakelet.rows("SELECT id FROM t WHERE ts < 2 AND id < 10 AND id > 5") == [
        (6,),
        (8,),
        (9,),
    ]
    assert lakelet.rows("SELECT ts FROM t WHERE id IN (7, 25) ORDER BY id") == [(2,), (1,)]
    assert "parquet" in lakelet.error("SET hoodie.metadata.enable=false; FROM t WHERE ts > 1")


def test_schema_change_and_restore_rebuild_it(lakelet):
    table = lakelet.path("t")
    lakelet.sql(create_statement("cow", 9, COLUMNS))
    upsert(lakelet, range(30), 1)
    assert indexes(table) == set()
    lakelet.conf |= EVERY_INDEX
    upsert(lakelet, [7], 2)
    built = indexes(table)
    assert len(built) == 4

    lakelet.sql("ALTER TABLE t ADD COLUMNS (extra INT)")
    assert '"extra"' in (table / ".hoodie/.index_defs/index.json").read_text()
    saved = lakelet.sql("CALL show_commits(table => 't', limit => 1)").records[0]["commit_time"]
    lakelet.sql(f"CALL create_savepoint(table => 't', commit_time => '{saved}')")
    lakelet.sql("DELETE FROM t WHERE id < 20")
    lakelet.sql(f"CALL rollback_to_savepoint(table => 't', instant_time => '{saved}')")
    assert indexes(table) == built
    assert lakelet.rows("SELECT ts FROM t WHERE id = 7") == [(2,)]
    assert_filters_agree(lakelet)
