"""Spark and Lakelet read the same changes from a table that both have written."""

import pytest

from history.queries import changes_of, commit_files, position, read_feed
from interop.hudi_tables import create_shared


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
