"""Spark trusts the metadata table that Lakelet keeps, and Lakelet continues Spark's."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from interop.hudi_tables import both_types, create_statement, spark_settings, table_version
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
    "ratio < 1.6",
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
    for i, where in enumerate(FILTERS if spark else []):
        found = spark.read(table, f"{i}, id, ts", SKIPPING, where)
        assert found == [row for row in expected if row[0] == i], where


def crash_between_commits(lakelet, ids, ts):
    """Leaves the table as an upsert does that dies once the metadata table has committed."""
    table = lakelet.path("t")
    earlier = set(table.glob("part=*/*_*"))
    upsert(lakelet, ids, ts)
    timeline = [*table.glob(".hoodie/2*"), *table.glob(".hoodie/timeline/2*")]
    completed = max(file for file in timeline if file.suffix in {".commit", ".deltacommit"})
    completed.unlink()
    for file in set(table.glob("part=*/*_*")) - earlier:
        if file.name != ".hoodie_partition_metadata":
            kind = "APPEND" if ".log." in file.name and table_version(table) < 8 else "CREATE"
            folder = table / ".hoodie/.temp" / completed.name[:17] / file.parent.name
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{file.name}.marker.{kind}").touch()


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
    crash_between_commits(lakelet, [1, 77], 40)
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

    # Hudi 1.2.1 fails on partition statistics beside a partitioned record index, even on its own.
    spark4.set(
        {
            f"hoodie.metadata.index.{name}.enable": "false"
            for name in ("bloom.filter", "column.stats")
        }
    )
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


@pytest.mark.parametrize("version", [6, 9])
def test_commits_that_finish_out_of_order(lakelet, version):
    lakelet.conf |= EVERY_INDEX
    lakelet.sql(create_statement("mor", version, COLUMNS))
    upsert(lakelet, range(40), 1)
    upsert(lakelet, [2, 12], 2)
    lakelet.sql("CALL run_compaction(op => 'schedule', table => 't')")

    def write(first):
        with lakelet.session() as session:
            for step in range(8):
                upsert(session, [first + step], 4 + step)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, [0, 10, 20, 30]))
    lakelet.sql("CALL run_compaction(op => 'run', table => 't')")
    assert len(indexes(lakelet.path("t"))) == (3 if version == 6 else 4)
    assert lakelet.sorted_rows("SELECT id FROM t WHERE ts = 11") == [(7,), (17,), (27,), (37,)]
    assert_filters_agree(lakelet)


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("mor_v5_basic", set()),
        ("mor_v6_column_stats", {"files", "column_stats"}),
        ("mor_v8_table_services", {"files", "column_stats", "partition_stats"}),
        ("cow_v9_txns_complex_meta", {"files", "column_stats", "partition_stats", "record_index"}),
    ],
)
def test_javas_metadata_tables_are_continued_or_retired(lakelet, hudi_corpus, name, kept):
    table = hudi_corpus.unpack(name)
    javas = set(table.glob(".hoodie/metadata/files/*.hfile"))
    keys = lakelet.read(table, "_hoodie_record_key")
    lakelet.sql(f"DELETE FROM hudi.`{table}` WHERE _hoodie_record_key = '{keys[0][0]}'")

    assert indexes(table) == kept
    assert {folder.name for folder in table.glob(".hoodie/metadata/[a-z]*")} == kept
    assert not kept or any(file.exists() for file in javas), "rebuilt, and not continued"
    lakelet.conf["hoodie.metadata.enable"] = "true"
    assert lakelet.read(table, "_hoodie_record_key") == [key for key in keys if key != keys[0]]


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
