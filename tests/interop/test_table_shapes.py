"""Keys, partitions and types mean the same to Spark as to Lakelet."""

import pytest

from interop.hudi_tables import both_types, create_shared, spark_and_version

each_generation = spark_and_version(("spark3", 6), ("spark4", 9))

SHAPE_COLUMNS = "id BIGINT, name STRING, note STRING, ts BIGINT, day DATE, region STRING"


def shaped_row(id, note, ts):
    name, day, region = {
        1: ("'a:b,c'", "2024-01-02", "'north east'"),
        2: ("'é'", "1969-12-31", "'süd'"),
        3: ("'x'", "2024-01-02", "NULL"),
    }[id]
    return f"({id}, {name}, '{note}', {ts}, DATE '{day}', {region})"


@each_generation
@pytest.mark.parametrize(
    ("table_type", "key", "partitions"),
    [
        ("cow", "id", None),
        ("mor", "name", "region"),
        ("cow", "id", "day, region"),
        ("mor", "id", "day, region"),
        ("mor", "id,name", None),
        ("cow", "name,day", "region"),
        ("mor", "id,name", "day, region"),
    ],
)
def test_each_engine_finds_the_others_keys(lakelet, spark, version, table_type, key, partitions):
    table = create_shared(
        lakelet, spark, table_type, version, columns=SHAPE_COLUMNS, key=key, partitions=partitions
    )
    lakelet.sql(f"INSERT INTO t VALUES {shaped_row(1, 'ours', 1)}, {shaped_row(3, 'ours', 1)}")
    spark.sql(f"INSERT INTO t VALUES {', '.join(shaped_row(id, 'spark', 2) for id in (1, 2, 3))}")
    assert lakelet.sql(f"INSERT INTO t VALUES {shaped_row(2, 'ours', 3)}").counts == {"updated": 1}
    assert lakelet.read(table, "id, note") == [(1, "spark"), (2, "ours"), (3, "spark")]
    columns = "id, name, note, day, region, _hoodie_record_key, _hoodie_partition_path"
    assert spark.read(table, columns) == lakelet.read(table, columns)


@each_generation
@pytest.mark.parametrize(("table_type", "partitions"), [("cow", None), ("mor", "part")])
def test_table_without_a_key_keeps_every_row(lakelet, spark, version, table_type, partitions):
    table = create_shared(lakelet, spark, table_type, version, key=None, partitions=partitions)
    spark.sql("RESET hoodie.spark.sql.insert.into.operation")
    insert = "INSERT INTO t VALUES (1, 0, 'x', 1, 'a'), (1, 0, 'x', 1, 'a'), (2, 0, 'x', 1, 'b')"
    lakelet.sql(insert)
    spark.sql(insert)
    assert lakelet.sql("UPDATE t SET amount = 5 WHERE id = 1").counts == {"updated": 4}
    spark.sql("DELETE FROM t WHERE id = 2")
    assert lakelet.read(table) == spark.read(table) == [(1, 5, "x", 1, "a")] * 4


# Each type, with an ordinary value and one at an edge.
TYPES = {
    "BOOLEAN": ("true", "false"),
    "TINYINT": ("7", "-128"),
    "SMALLINT": ("300", "-32768"),
    "INT": ("70000", "-2147483648"),
    "BIGINT": ("5000000000", "9223372036854775807"),
    "FLOAT": ("0.1", "CAST('NaN' AS FLOAT)"),
    "DOUBLE": ("0.1", "CAST('-Infinity' AS DOUBLE)"),
    "DECIMAL(5, 2)": ("12.30", "-999.99"),
    "DECIMAL(15, 2)": ("12.30", "-9999999999999.99"),
    "DECIMAL(38, 10)": ("0.0000000001", "-9999999999999999999999999999.9999999999"),
    "STRING": ("'snow ☃ 🙂'", "''"),
    "VARCHAR(8)": ("'abc'", "''"),
    "BINARY": ("X'00FF10'", "X''"),
    "DATE": ("DATE '2024-02-29'", "DATE '1901-01-01'"),
    "TIMESTAMP": ("TIMESTAMP '2024-01-02 03:04:05.123456'", "TIMESTAMP '1969-12-31 23:59:59.9'"),
    "ARRAY<BIGINT>": ("array(1, 2, 3)", "array()"),
    "ARRAY<ARRAY<STRING>>": ("array(array('a'), array('b', 'c'))", "array(array())"),
    "MAP<STRING, DECIMAL(5, 2)>": ("map('a', 1.5, 'b', NULL)", "map()"),
    "STRUCT<a: INT, b: STRUCT<c: DATE>>": (
        "named_struct('a', 1, 'b', named_struct('c', DATE '2024-01-02'))",
        "named_struct('a', NULL, 'b', NULL)",
    ),
    "ARRAY<STRUCT<m: MAP<STRING, ARRAY<INT>>, s: STRING>>": (
        "array(named_struct('m', map('k', array(1, 2)), 's', 'x'))",
        "array(named_struct('m', NULL, 's', NULL))",
    ),
}
# Hudi 0.15.0 cannot write these.
NEWER_TYPES = {
    "TIMESTAMP_NTZ": (
        "TIMESTAMP_NTZ '2024-01-02 03:04:05.000001'",
        "TIMESTAMP_NTZ '1901-01-01 00:00:00'",
    ),
}
# Spark reads null elements, but by default writes a list layout that cannot hold them.
NULL_ELEMENTS = {
    "ARRAY<BIGINT>": ("array(1, NULL, 3)", "array(NULL)"),
    "ARRAY<ARRAY<STRING>>": ("array(array('a', NULL))", "array(array(), NULL)"),
    "ARRAY<STRUCT<s: STRING>>": ("array(named_struct('s', 'x'), NULL)", "array(NULL)"),
}


def typed_rows(types, first_id, ts, shift):
    """Three rows: the ordinary values, the edges and nulls, rotated by `shift`."""
    return " UNION ALL ".join(
        f"SELECT {first_id + row} AS id, {ts} AS ts, "
        + ", ".join(
            f"CAST({(*samples, 'NULL')[(row + shift) % 3]} AS {name}) AS c{index}"
            for index, (name, samples) in enumerate(types.items())
        )
        for row in range(3)
    )


def typed_columns(types):
    return "id INT, ts BIGINT, " + ", ".join(f"c{i} {name}" for i, name in enumerate(types))


def write_types(lakelet, spark, table_type, version, types, writers):
    """Each write replaces some of the rows before it, and must carry the rest over."""
    table = create_shared(
        lakelet, spark, table_type, version, columns=typed_columns(types), partitions=None
    )
    expected = {}
    for ts, (writer, first_id) in enumerate(zip(writers, (1, 3, 2, 4), strict=False)):
        rows = typed_rows(types, first_id, ts, shift=ts)
        writer.sql(f"INSERT INTO t {rows}")
        expected |= {row[0]: row for row in spark.sorted_rows(rows)}
        assert lakelet.read(table) == list(expected.values())
        assert spark.read(table) == list(expected.values())
    if table_type == "mor":
        lakelet.sql("RUN COMPACTION ON t")
        base_files_only = {"hoodie.datasource.query.type": "read_optimized"}
        assert spark.read(table, options=base_files_only) == list(expected.values())


@both_types
@spark_and_version(("spark3", 6), ("spark4", 6), ("spark4", 9))
def test_every_type(lakelet, spark, table_type, version):
    types = TYPES if spark.hudi_version == "0.15.0" else TYPES | NEWER_TYPES
    write_types(lakelet, spark, table_type, version, types, [lakelet, lakelet, spark, lakelet])


@each_generation
def test_null_elements_of_arrays(lakelet, spark, version):
    write_types(lakelet, spark, "mor", version, NULL_ELEMENTS, [lakelet, lakelet])
