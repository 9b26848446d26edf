"""Spark reads and continues a table after our ALTER TABLE, and we after its."""

import pytest

from interop.hudi_tables import create_shared, spark_and_version

COLUMNS = (
    "id INT, name STRING, qty INT, price FLOAT, addr STRUCT<city: STRING, zip: INT>, "
    "ts BIGINT, part STRING"
)
BY_ID = {"hoodie.schema.on.read.enable": "true"}
SPARK_EVOLVES = BY_ID | {"hoodie.datasource.write.schema.allow.auto.evolution.column.drop": "true"}
EVOLVE = "SET hoodie.schema.evolution.enable=true;"

some_tables = pytest.mark.parametrize(
    ("spark", "version", "table_type"),
    [("spark3", 6, "mor"), ("spark4", 6, "cow"), ("spark4", 9, "mor")],
    indirect=["spark"],
)


def filled(lakelet, spark, table_type, version):
    """Three rows in two partitions, one of them updated."""
    table = create_shared(lakelet, spark, table_type, version, columns=COLUMNS)
    # Spark's vectorized reader cannot convert fields inside structs.
    spark.set({"spark.sql.parquet.enableVectorizedReader": "false"})
    for id, ts, part in [(1, 1, "a"), (2, 1, "a"), (3, 1, "b"), (2, 2, "a")]:
        address = f"named_struct('city', 'c{id}', 'zip', {id})"
        lakelet.sql(f"INSERT INTO t VALUES ({id}, 'n{id}', {id}, 0.1, {address}, {ts}, '{part}')")
    return table


def adopt_again(spark, table):
    """Spark's catalog keeps the columns that it saw last."""
    spark.sql("DROP TABLE t")
    spark.adopt(table)


@some_tables
def test_added_and_widened_columns_need_no_option(lakelet, spark, version, table_type):
    table = filled(lakelet, spark, table_type, version)
    lakelet.sql("ALTER TABLE t ADD COLUMNS (note STRING COMMENT 'new', addr.street STRING)")
    assert spark.read(table) == lakelet.read(table)
    lakelet.sql("""
        ALTER TABLE t ALTER COLUMN qty TYPE BIGINT;
        ALTER TABLE t ALTER COLUMN name TYPE BINARY;
        ALTER TABLE t ALTER COLUMN addr.zip TYPE STRING""")
    assert spark.read(table) == lakelet.read(table)
    adopt_again(spark, table)
    address = "named_struct('city', 'c', 'zip', 'z', 'street', 's')"
    spark.sql(f"INSERT INTO t VALUES (1, X'41', 5000000000, 0.5, {address}, 3, 'spark', 'a')")
    lakelet.sql("UPDATE t SET note = 'ours' WHERE id = 3")
    assert lakelet.read(table, "id, qty, addr.zip, note") == [
        (1, 5000000000, "z", "spark"),
        (2, 2, "2", None),
        (3, 3, "3", "ours"),
    ]
    assert spark.read(table) == lakelet.read(table)


EVOLUTION = [
    "ALTER TABLE t RENAME COLUMN name TO title",
    "ALTER TABLE t RENAME COLUMN addr.city TO town",
    "ALTER TABLE t DROP COLUMN qty",
    "ALTER TABLE t ADD COLUMNS (qty INT)",
    "ALTER TABLE t ALTER COLUMN price TYPE DECIMAL(9, 2)",
]
EVOLVED = "id, title, addr.town, qty, CAST(price AS STRING)"


def check_both_continue(lakelet, spark, table):
    old = [(id, f"n{id}", f"c{id}", None, "0.10") for id in (1, 2, 3)]
    assert lakelet.read(table, EVOLVED) == spark.read(table, EVOLVED, BY_ID) == old
    lakelet.sql("UPDATE t SET qty = 30 WHERE id = 3")
    spark.sql("UPDATE t SET qty = 10, title = 'spark' WHERE id = 1")
    lakelet.sql("UPDATE t SET price = 2.5 WHERE id = 2")
    new = [
        (1, "spark", "c1", 10, "0.10"),
        (2, "n2", "c2", None, "2.50"),
        (3, "n3", "c3", 30, "0.10"),
    ]
    assert lakelet.read(table, EVOLVED) == spark.read(table, EVOLVED, BY_ID) == new


@some_tables
def test_spark_follows_our_history(lakelet, spark, version, table_type):
    table = filled(lakelet, spark, table_type, version)
    lakelet.sql(EVOLVE + ";".join(EVOLUTION))
    spark.set(SPARK_EVOLVES)
    adopt_again(spark, table)
    check_both_continue(lakelet, spark, table)
    spark.sql("ALTER TABLE t RENAME COLUMN title TO name")
    assert lakelet.read(table, "name") == [("n2",), ("n3",), ("spark",)]


@spark_and_version(("spark3", 6), ("spark4", 9))
def test_we_follow_sparks_history(lakelet, spark, version):
    table = filled(lakelet, spark, "mor", version)
    spark.set(SPARK_EVOLVES)
    for statement in EVOLUTION:
        spark.sql(statement)
    check_both_continue(lakelet, spark, table)
    lakelet.sql(EVOLVE + "ALTER TABLE t RENAME COLUMN title TO name")
    assert spark.read(table, "name", BY_ID) == [("n2",), ("n3",), ("spark",)]


@spark_and_version(("spark4", 6), ("spark4", 9))
def test_rename_between_planning_and_running_a_compaction(lakelet, spark, version):
    table = filled(lakelet, spark, "mor", version)
    lakelet.sql(f"""
        SCHEDULE COMPACTION ON t;
        {EVOLVE} ALTER TABLE t RENAME COLUMN name TO title;
        RUN COMPACTION ON t""")
    titles = [("n1",), ("n2",), ("n3",)]
    assert lakelet.read(table, "title") == spark.read(table, "title", BY_ID) == titles
