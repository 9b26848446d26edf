"""Spark and Lakelet write one table in turn, and both always read the same rows."""

import pytest

from interop.hudi_tables import (
    NO_METADATA_TABLE,
    both_types,
    create_shared,
    create_statement,
    spark_and_version,
    spark_settings,
    table_version,
)
from interop.model import Model


def take_turns(lakelet, spark, table, model, turns):
    for writer, make_statement in turns:
        text = make_statement().sql
        print(f"{type(writer).__name__}: {text};")
        writer.sql(text)
        assert lakelet.read(table) == model.rows()
        assert spark.read(table) == model.rows()


@both_types
@spark_and_version(("spark3", 6), ("spark4", 6), ("spark4", 8), ("spark4", 9))
def test_table_that_lakelet_created(lakelet, spark, table_type, version):
    table = create_shared(lakelet, spark, table_type, version)
    model = Model(seed=1, old_inserts=False)
    turns = [
        *((lakelet, model.upsert), (lakelet, model.merge), (spark, model.upsert)),
        *((lakelet, model.upsert_stale), (spark, model.update), (lakelet, model.delete)),
        *((spark, model.delete), (lakelet, model.move), (spark, model.upsert)),
        (lakelet, model.update),
    ]
    take_turns(lakelet, spark, table, model, turns)
    assert table_version(table) == version


@both_types
@spark_and_version(("spark3", 6), ("spark4", 8), ("spark4", 9))
def test_table_that_spark_created_with_its_metadata_table(lakelet, spark, table_type, version):
    spark.set(spark_settings(version))
    spark.sql(create_statement(table_type, version))
    table = spark.path("t")
    lakelet.sql(f"CREATE TABLE t USING hudi LOCATION '{table}'")
    model = Model(seed=2, old_inserts=False)
    turns = [
        *((spark, model.upsert), (lakelet, model.upsert), (lakelet, model.merge)),
        *((spark, model.upsert), (lakelet, model.overwrite), (lakelet, model.upsert)),
    ]
    take_turns(lakelet, spark, table, model, turns)
    assert spark.read(table, options={"hoodie.metadata.enable": "true"}) == model.rows()
    assert table_version(table) == version


@both_types
@pytest.mark.parametrize("index", ["SIMPLE", "BLOOM"])
@spark_and_version(("spark3", 6), ("spark4", 9))
def test_spark_finds_our_keys_before_any_compaction(lakelet, spark, table_type, version, index):
    """These indexes see only base files. As strings, the keys sort 10 < 100 < 2 < 9."""
    table = create_shared(lakelet, spark, table_type, version)
    lakelet.sql("""
        INSERT INTO t VALUES (9, 0, 'first', 1, 'a'), (10, 0, 'first', 1, 'a');
        INSERT INTO t VALUES (9, 0, 'updated', 2, 'a'), (100, 0, 'beside an update', 2, 'a');
        INSERT INTO t VALUES (2, 0, 'after a log', 3, 'a'), (-5, 0, 'new partition', 3, 'b');
        UPDATE t SET note = 'keys unchanged' WHERE id = 10;
    """)
    spark.set({"hoodie.index.type": index})
    spark.sql("INSERT INTO t SELECT id, 1, 'spark', 9, part FROM t")
    expected = [(-5, 1), (2, 1), (9, 1), (10, 1), (100, 1)]
    assert spark.read(table, "id, amount") == expected
    assert lakelet.read(table, "id, amount") == expected


@both_types
def test_spark_upgrades_a_version_6_table(lakelet, spark4, table_type):
    lakelet.sql(create_statement(table_type, 6))
    table = lakelet.path("t")
    spark4.set({"hoodie.spark.sql.insert.into.operation": "upsert", **NO_METADATA_TABLE})
    spark4.adopt(table)
    model = Model(seed=3, old_inserts=False)
    turns = [
        *((lakelet, model.upsert), (lakelet, model.merge), (lakelet, model.upsert)),
        *((spark4, model.upsert), (lakelet, model.upsert_stale), (lakelet, model.merge)),
        (spark4, model.upsert),
    ]
    take_turns(lakelet, spark4, table, model, turns)
    assert table_version(table) == 9


@pytest.mark.parametrize("service", ["clean", "restore"])
def test_spark_reads_after_archival_reaches_an_old_service(lakelet, session, spark4, service):
    """Hudi 1.x looks for completion times in the archive only before the first active instant.

    If an older instant stayed active, archived logs would pass for pending ones, join the newest
    file slice, and bring their old rows back.
    """
    history = {"hoodie.keep.min.commits": 4, "hoodie.keep.max.commits": 5}
    manual = {"hoodie.clean.automatic": "false", "hoodie.cleaner.commits.retained": 1}
    table = create_shared(lakelet, spark4, "mor", 9, **history, **manual)
    session.sql("INSERT INTO t VALUES (1, 0, 'x', 0, 'a')")

    def update_and_compact(rounds):
        for _ in range(rounds):
            session.sql("UPDATE t SET amount = amount + 1")
            session.sql("RUN COMPACTION ON t")

    update_and_compact(2)
    if service == "clean":
        session.sql("RUN CLEAN ON t")
    else:
        time = session.rows("CALL show_commits(table => 't', limit => 1)")[0][0]
        session.sql(f"CALL create_savepoint(table => 't', commit_time => '{time}')")
        update_and_compact(1)
        session.sql(f"CALL rollback_to_savepoint(table => 't', instant_time => '{time}')")
        session.sql(f"CALL delete_savepoint(table => 't', instant_time => '{time}')")
    assert any(table.glob(f".hoodie/timeline/*.{service}"))
    update_and_compact(5)
    session.sql("RUN ARCHIVELOG ON t")
    assert spark4.read(table, "amount") == lakelet.read(table, "amount") == [(7,)]
