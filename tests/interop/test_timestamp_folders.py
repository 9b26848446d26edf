"""A timestamp key generator's folders hold less than the column, and must not prune by it."""

import pytest

WRITE = "hoodie.datasource.write."
MARCH_FIRST = 1709287200000
DAY = 86400000


@pytest.mark.parametrize("separator", ["-", "/"])
def test_a_filter_on_the_stored_value_finds_its_row(lakelet, spark4, tmp_path, separator):
    table = tmp_path / "t"
    options = {
        "hoodie.table.name": "t",
        "hoodie.metadata.enable": "false",
        WRITE + "keygenerator.class": "org.apache.hudi.keygen.TimestampBasedKeyGenerator",
        WRITE + "recordkey.field": "id",
        WRITE + "partitionpath.field": "ts",
        WRITE + "hive_style_partitioning": "true",
        "hoodie.keygen.timebased.timestamp.type": "EPOCHMILLISECONDS",
        "hoodie.keygen.timebased.timezone": "UTC",
        "hoodie.keygen.timebased.output.dateformat": separator.join(["yyyy", "MM", "dd"]),
    }
    spark4.write(table, f"SELECT id, {MARCH_FIRST} + id * {DAY} AS ts FROM range(2)", options)
    assert (table / separator.join(["ts=2024", "03", "01"])).is_dir()
    for condition in (f"= {MARCH_FIRST}", f"< {MARCH_FIRST + 1}", f"IN (1, {MARCH_FIRST})"):
        found = lakelet.rows(f"SELECT id, ts FROM hudi.`{table}` WHERE ts {condition}")
        assert found == [(0, MARCH_FIRST)]
