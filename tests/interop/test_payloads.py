"""A table's payload class or merge mode decides who wins, whoever reads and whoever writes."""

import shutil

import pytest

from interop.hudi_tables import NO_METADATA_TABLE, spark_settings

WRITE = "hoodie.datasource.write."
MODEL = "org.apache.hudi.common.model."
GAP = "__debezium_unavailable_value"
# An id, two values, an ordering value and whether the row deletes.
BATCHES = [
    [(1, "a", "b", 5, 0), (2, "a", None, 5, 0), (3, "a", "b", 5, 0), (4, "a", "b", 5, 0)],
    [(1, None, GAP, 6, 0), (2, "older", "older", 4, 0), (3, "a", "b", 7, 1), (4, "tie", "t", 5, 0)],
]


def batch(rows):
    def text(value):
        return "CAST(NULL AS STRING)" if value is None else f"nullif('{value}', '')"

    return " UNION ALL ".join(
        f"""SELECT {id} AS id, {text(a)} AS a, {text(b)} AS b, {ts}L AS ts, {ts}L AS _event_lsn,
            '{"D" if deletes else "U"}' AS Op, '{"d" if deletes else "u"}' AS _change_operation_type"""
        for id, a, b, ts, deletes in rows
    )


def options(table_type, version, **more):
    return {
        **spark_settings(version),
        **NO_METADATA_TABLE,
        "hoodie.table.name": "t",
        WRITE + "table.type": table_type,
        WRITE + "recordkey.field": "id",
        WRITE + "precombine.field": "ts",
        WRITE + "operation": "upsert",
        **more,
    }


@pytest.mark.parametrize(
    ("spark", "payload", "table_type", "version"),
    [
        ("spark4", "OverwriteWithLatestAvroPayload", "MERGE_ON_READ", 6),
        ("spark4", "PartialUpdateAvroPayload", "MERGE_ON_READ", 6),
        ("spark4", "PartialUpdateAvroPayload", "COPY_ON_WRITE", 9),
        ("spark4", "OverwriteNonDefaultsWithLatestAvroPayload", "MERGE_ON_READ", 9),
        ("spark4", "AWSDmsAvroPayload", "MERGE_ON_READ", 6),
        ("spark4", "debezium.PostgresDebeziumAvroPayload", "MERGE_ON_READ", 9),
        ("spark3", "FirstValueAvroPayload", "MERGE_ON_READ", 6),
    ],
    indirect=["spark"],
)
def test_stock_payloads(lakelet, spark, tmp_path, payload, table_type, version):
    settings = options(table_type, version, **{WRITE + "payload.class": MODEL + payload})
    if "Debezium" in payload:
        settings[WRITE + "precombine.field"] = "_event_lsn"
    theirs, ours = tmp_path / "theirs", tmp_path / "ours"
    spark.write(theirs, batch(BATCHES[0]), settings)
    shutil.copytree(theirs, ours)
    spark.write(theirs, batch(BATCHES[1]), settings)
    lakelet.sql(f"INSERT INTO hudi.`{ours}` {batch(BATCHES[1])}")

    expected = spark.read(theirs, "id, a, b")
    assert lakelet.read(theirs, "id, a, b") == expected
    assert lakelet.read(ours, "id, a, b") == expected
    assert spark.read(ours, "id, a, b") == expected


def test_versions_in_one_batch_fill_each_others_gaps(lakelet, spark4, tmp_path):
    table = tmp_path / "t"
    payload = {WRITE + "payload.class": MODEL + "PartialUpdateAvroPayload"}
    spark4.write(table, batch([(1, "a", None, 5, 0)]), options("MERGE_ON_READ", 9, **payload))
    rows = [(1, None, None, 7, 0), (1, None, "b", 6, 0), (2, None, "b", 2, 0), (2, "a", "x", 1, 0)]
    lakelet.sql(f"INSERT INTO hudi.`{table}` {batch(rows)}")
    assert lakelet.read(table, "id, a, b, ts") == [(1, "a", "b", 7), (2, "a", "b", 2)]
    lakelet.sql(f"UPDATE hudi.`{table}` SET a = NULL WHERE id = 1")
    assert spark4.read(table, "id, a") == lakelet.read(table, "id, a") == [(1, None), (2, "a")]


def test_a_custom_class_is_refused_by_name(lakelet):
    lakelet.sql(
        "CREATE TABLE t USING hudi TBLPROPERTIES (type = 'mor', primaryKey = 'id') AS SELECT 1 AS id"
    )
    path = lakelet.path("t") / ".hoodie/hoodie.properties"
    path.write_text(path.read_text().replace(MODEL + "OverwriteWithLatestAvro", "com.shop.Own"))
    for statement in ["SELECT * FROM t", "INSERT INTO t VALUES (2)"]:
        assert "com.shop.OwnPayload" in lakelet.error(statement)
    assert lakelet.rows("SELECT * FROM t_ro") == [(1,)]
