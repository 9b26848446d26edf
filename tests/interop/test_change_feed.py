"""Spark and Lakelet read the same changes from a table that both have written."""

import pytest

from history.queries import changes_of, commit_files, position, read_feed
from interop.hudi_tables import NO_METADATA_TABLE, create_shared, create_statement, spark_settings
from interop.test_table_shapes import TYPES, typed_columns, typed_rows


@pytest.mark.parametrize(
    ("spark", "version", "table_type", "mode"),
    [
        ("spark3", 6, "cow", "data_before_after"),
        ("spark3", 6, "mor", "data_before"),
        ("spark4", 8, "cow", "data_before"),
        ("spark4", 9, "cow", "op_key_only"),
        ("spark4", 9, "mor", "data_before_after"),
    ],
    indirect=["spark"],
)
def test_both_engines_read_both_engines_changes(lakelet, spark, version, table_type, mode):
    capture = {
        "hoodie.table.cdc.enabled": "true",
        "hoodie.table.cdc.supplemental.logging.mode": mode,
    }
    table = create_shared(lakelet, spark, table_type, version, **capture)
    lakelet.sql("""
        INSERT INTO t VALUES (1, 1, 'x', 5, 'a'), (2, 2, NULL, 5, 'a'), (3, 3, 'z', 5, 'b');
        INSERT INTO t VALUES (1, 10, 'new', 6, 'a'), (2, 0, 'stale', 4, 'a'), (4, 4, 'w', 5, 'a');
        UPDATE t SET amount = 20 WHERE id = 2;
        DELETE FROM t WHERE id IN (3, 4)""")
    spark.sql("INSERT INTO t VALUES (1, 100, 'spark', 7, 'a'), (5, 5, 'v', 5, 'a')")
    spark.sql("DELETE FROM t WHERE id = 2")

    changes = read_feed(lakelet, table)
    assert "".join(op for op, *_ in changes) == "dddiiiiiuuu"
    assert changes == read_feed(spark, table)

    times = [position(commit) for commit in commit_files(table)]
    latest = f"SELECT id, amount FROM {changes_of(table, 'latest_state', times[1], times[4])}"
    assert lakelet.sorted_rows(latest) == spark.sorted_rows(latest) == [(1, 100), (2, 20), (5, 5)]


def test_our_change_files_hold_every_type_as_sparks_do(lakelet, spark4):
    shape = {"columns": typed_columns(TYPES), "hoodie.table.cdc.enabled": "true"}
    table = create_shared(lakelet, spark4, "cow", 9, partitions=None, **shape)
    # Both engines replace the same rows with the same rows.
    for writer, shift in ((lakelet, 0), (lakelet, 1), (spark4, 0), (spark4, 1), (lakelet, 0)):
        writer.sql(f"INSERT INTO t {typed_rows(TYPES, 1, ts=1, shift=shift)}")
    for reader in (spark4, lakelet):
        by_commit = {}
        for _, time, before, after in read_feed(reader, table):
            by_commit.setdefault(time, []).append((before, after))
        _, ours, theirs_back, theirs, ours_back = (by_commit[time] for time in sorted(by_commit))
        assert len(ours) == 3
        assert (ours, ours_back) == (theirs, theirs_back)


def test_an_older_update_that_fills_a_column_is_a_change(lakelet, spark4):
    payload = "org.apache.hudi.common.model.PartialUpdateAvroPayload"
    capture = {"hoodie.table.cdc.enabled": "true", "hoodie.datasource.write.payload.class": payload}
    spark4.set(spark_settings(9) | NO_METADATA_TABLE)
    spark4.sql(create_statement("mor", 9, **capture))
    spark4.sql("INSERT INTO t VALUES (1, 1, NULL, 5, 'a'), (2, 2, 'kept', 5, 'a')")
    spark4.sql("INSERT INTO t VALUES (1, 0, 'filled', 4, 'a'), (2, 0, 'lost', 4, 'a')")
    [(before, after)] = [change[2:] for change in read_feed(lakelet, spark4.path("t"))[2:]]
    assert after == before | {"note": "filled"}
