"""We find the keys of tables that Spark made, whatever their key generator and index."""

import pytest

from interop.hudi_tables import (
    NO_METADATA_TABLE,
    create_shared,
    create_statement,
    spark_and_version,
)

WRITE = "hoodie.datasource.write."
TIME = "hoodie.keygen.timebased."
PLACE = "id, _hoodie_record_key, _hoodie_partition_path"


def rows(ids, note):
    return " UNION ALL ".join(
        f"""SELECT {id} AS id, 'k:{id},x' AS name, '{note}' AS note,
            CAST({id} AS DECIMAL(5, 2)) AS m,
            TIMESTAMP '2024-03-0{id} 23:30:00' AS t, DATE '2024-03-0{id}' AS d,
            '2024-03-0{id}T23:30:00.000+02:00' AS text, {1709335800000 + id * 86400000} AS ms,
            named_struct('n', {id}) AS s, '<a/{id % 2}>' AS p"""
        for id in ids
    )


def generator(name, key, partitions, **more):
    return {
        WRITE + "keygenerator.class": f"org.apache.hudi.keygen.{name}KeyGenerator",
        WRITE + "recordkey.field": key,
        WRITE + "partitionpath.field": partitions,
        **more,
    }


def buckets(count, field=None):
    settings = {"hoodie.index.type": "BUCKET", "hoodie.bucket.index.num.buckets": str(count)}
    return settings | ({"hoodie.bucket.index.hash.field": field} if field else {})


EPOCH_DAYS = {
    TIME + "timestamp.type": "EPOCHMILLISECONDS",
    TIME + "output.dateformat": "yyyy/MM/dd",
    TIME + "timezone": "GMT+8:00",
}
TEXT_HOURS = {
    TIME + "timestamp.type": "DATE_STRING",
    TIME + "input.dateformat": "yyyy-MM-dd'T'HH:mm:ss.SSSZ",
    TIME + "output.dateformat": "yyyy-MM-dd HH",
    WRITE + "hive_style_partitioning": "true",
}
ENCODED = {WRITE + "partitionpath.urlencode": "true"}
LOGICAL = {WRITE + "keygenerator.consistent.logical.timestamp.enabled": "true"}

# Spark's options, and those of them that a table does not record, so that we must be told.
SHAPES = {
    "simple": (generator("Simple", "s.n", "p", **ENCODED), {}),
    "complex of one field": (generator("Complex", "id", "d"), {}),
    "complex of many types": (generator("Complex", "name,m,t,d", "t"), {}),
    "logical timestamps": (generator("Complex", "id,t", "t", **LOGICAL, **ENCODED), {}),
    "epoch folders": (generator("TimestampBased", "id", "ms", **EPOCH_DAYS), EPOCH_DAYS),
    "text folders": (generator("TimestampBased", "id", "text", **TEXT_HOURS), {}),
    "custom": (
        generator("Custom", "id", "d:SIMPLE,ms:TIMESTAMP", **EPOCH_DAYS)
        | {WRITE + "hive_style_partitioning": "true"},
        EPOCH_DAYS | {WRITE + "partitionpath.field": "d:SIMPLE,ms:TIMESTAMP"},
    ),
    "buckets": (generator("Nonpartitioned", "id", "", **buckets(3)), buckets(3)),
    "buckets of odd keys": (
        generator("Nonpartitioned", "name,id", "", **buckets(7, "name")),
        buckets(7, "name"),
    ),
}


def upsert(lakelet, table, ids, note):
    return lakelet.sql(f"INSERT INTO hudi.`{table}` {rows(ids, note)}")


# Where Hudi 0.15 spells or records something differently from 1.2.
OLDER_SHAPES = ["complex of one field", "text folders", "custom", "buckets of odd keys"]


@pytest.mark.parametrize(
    ("spark", "shape"),
    [("spark4", shape) for shape in SHAPES] + [("spark3", shape) for shape in OLDER_SHAPES],
    indirect=["spark"],
)
def test_upsert_and_delete_in_sparks_table(lakelet, spark, tmp_path, shape):
    options, unrecorded = SHAPES[shape]
    options = options | NO_METADATA_TABLE
    options |= {"hoodie.table.name": "t", WRITE + "precombine.field": "id"}
    table = tmp_path / "t"
    spark.write(table, rows([1, 2, 3], "spark"), options)
    lakelet.conf |= unrecorded
    assert upsert(lakelet, table, [2, 4, 5], "ours").counts == {"inserted": 2, "updated": 1}
    assert lakelet.sql(f"DELETE FROM hudi.`{table}` WHERE id = 3").counts == {"deleted": 1}
    ours = lakelet.read(table, PLACE)
    spark.write(table, rows([4], "spark"), options)
    assert lakelet.read(table, "id, note") == [(1, "spark"), (2, "ours"), (4, "spark"), (5, "ours")]
    assert lakelet.read(table, PLACE) == ours


def test_keys_of_sparks_row_writer_are_found(lakelet, spark4, tmp_path):
    options = generator("Nonpartitioned", "id,t", "") | NO_METADATA_TABLE
    options |= {"hoodie.table.name": "t", WRITE + "operation": "bulk_insert"}
    table = tmp_path / "t"
    spark4.write(table, rows([1], "spark"), options)
    assert upsert(lakelet, table, [1], "ours").counts == {"updated": 1}
    assert spark4.read(table, "_hoodie_record_key, note") == [
        ("id:1,t:2024-03-01 23:30:00.0", "ours")
    ]


@spark_and_version(("spark3", 6), ("spark4", 9))
def test_spark_continues_our_buckets_and_timestamp_folders(lakelet, spark, version):
    columns = "id INT, ts BIGINT, at TIMESTAMP"
    table = create_shared(
        lakelet, spark, "mor", version, columns=columns, partitions="at", **buckets(4)
    )
    # Hudi 0.15 has dropped the bucket settings on adopting the table; our write restores them.
    insert = (
        "INSERT INTO t SELECT CAST(id AS INT), {}, TIMESTAMP '2024-03-01 10:00:00' FROM range({})"
    )
    lakelet.sql(insert.format(1, 6))
    spark.sql(insert.format(2, 9))
    assert [row[:2] for row in lakelet.read(table)] == [(id, 2) for id in range(9)]
    placed = lakelet.read(table, "id, CAST(substr(_hoodie_file_name, 1, 8) AS INT)")
    assert placed == [(id, (31 + ord(str(id))) % 4) for id in range(9)]
    assert spark.read(table) == lakelet.read(table)


def test_buckets_without_their_settings_are_refused(lakelet, hudi_corpus):
    table = hudi_corpus.unpack("mor_v9_bucket_index")
    insert = f"INSERT INTO hudi.`{table}` SELECT * FROM hudi.`{table}`"
    assert "hoodie.index.type=BUCKET" in lakelet.error(insert)
    lakelet.conf |= buckets(7)
    assert "hoodie.bucket.index.num.buckets=7" in lakelet.error(insert)


def test_both_releases_spell_one_key_field_as_we_do(lakelet, spark3, spark4):
    """Left alone, Hudi 1.2 would upgrade the table and write `id:1` beside 0.15's `1`."""
    lakelet.sql(create_statement("cow", columns="id INT, ts INT, a INT, b INT", partitions="a, b"))
    lakelet.sql("INSERT INTO t VALUES (1, 1, 0, 0)")
    for ts, spark in enumerate([spark4, spark3], start=2):
        spark.set(NO_METADATA_TABLE | {"hoodie.spark.sql.insert.into.operation": "upsert"})
        spark.adopt(lakelet.path("t"))
        spark.sql(f"INSERT INTO t VALUES (1, {ts}, 0, 0)")
        assert lakelet.rows("SELECT _hoodie_record_key, ts FROM t") == [("1", ts)]
