"""CREATE TABLE, ALTER TABLE, and the statements that describe a table."""

import pytest

RICH = """
    CREATE TABLE t (
      p DATE, id BIGINT NOT NULL COMMENT 'it\\'s the key', ts INT,
      s STRUCT<a: TINYINT COMMENT 'inner', b: MAP<STRING, ARRAY<DECIMAL(9,2)>>>, v VARCHAR(4))
    COMMENT 'a table' OPTIONS (type 'MOR') PARTITIONED BY (p) USING HUDI
    TBLPROPERTIES (primaryKey = 'id', 'preCombineField' = 'ts', hoodie.write.table.version = 9,
      owner.team = 'x')
"""


def test_describe(lakelet):
    assert lakelet.rows(f"{RICH}; DESC t") == [
        ("id", "bigint", "it's the key"),
        ("ts", "int", None),
        ("s", "struct<a:tinyint,b:map<string,array<decimal(9,2)>>>", None),
        ("v", "varchar(4)", None),
        ("p", "date", None),
        ("# Partition Information", "", ""),
        ("# col_name", "data_type", "comment"),
        ("p", "date", None),
    ]
    details = {name: value for name, value, _ in lakelet.rows("DESCRIBE TABLE FORMATTED t")}
    assert details["Type"] == "MANAGED"
    assert details["Provider"] == "hudi"
    assert details["Comment"] == "a table"
    assert details["Location"] == str(lakelet.path("t"))
    assert dict(lakelet.rows("SHOW TBLPROPERTIES t"))["owner.team"] == "x"
    assert lakelet.rows("SHOW TBLPROPERTIES t ('type')") == [("type", "mor")]
    assert lakelet.rows("DESC SELECT id + 1.5D AS x FROM t") == [("x", "double", None)]


def test_show_create_table_and_like_recreate_the_table(lakelet):
    statement = lakelet.value(f"{RICH}; SHOW CREATE TABLE t")
    assert "id BIGINT NOT NULL COMMENT 'it\\'s the key'" in statement
    assert "a: TINYINT COMMENT 'inner'" in statement
    assert lakelet.value(f"DROP TABLE t; {statement}; SHOW CREATE TABLE t") == statement
    copy = lakelet.value("CREATE TABLE u LIKE t COMMENT 'a table'; SHOW CREATE TABLE u")
    assert copy == statement.replace("default.t", "default.u")


def test_create_as_moves_partition_columns_last(lakelet):
    done = lakelet.sql("""
        CREATE TABLE t USING hudi PARTITIONED BY (P) TBLPROPERTIES (primaryKey = 'id')
        AS SELECT * FROM VALUES ('a', 1, 1.5), ('b', 2, 2.5) AS v (p, id, x)
    """)
    assert done.counts == {"inserted": 2}
    assert lakelet.sorted_rows("SELECT * FROM t") == [(1, 1.5, "a"), (2, 2.5, "b")]
    lakelet.sql("CREATE TABLE IF NOT EXISTS t USING hudi AS SELECT 3 AS id")
    assert lakelet.rows("SHOW PARTITIONS t") == [("p=a",), ("p=b",)]


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        (
            "USING hudi AS SELECT IF(id < 9000, id, raise_error('late')) AS x FROM range(9999)",
            "late",
        ),
        ("USING hudi TBLPROPERTIES (primaryKey = 'k') AS SELECT CAST(NULL AS INT) AS k", "k"),
        ("USING hudi AS SELECT 1 AS a, 2 AS A", "two columns named A"),
        ("(a INT) USING hudi TBLPROPERTIES (primaryKey = 'b')", "b"),
        ("(a INT) USING hudi PARTITIONED BY (days(a))", "days"),
        ("(a INT) USING hudi USING hudi", "twice"),
        ("(a INT) USING hudi AS SELECT 1", "from the query"),
        ("(a INT) USING parquet", "USING parquet is not supported"),
        ("(a INT)", "needs USING hudi"),
        ("(a INTERVAL) USING hudi", "INTERVAL"),
        ("(a DECIMAL(39,0)) USING hudi", "DECIMAL(39,0)"),
        (f"(a {'ARRAY<' * 99}INT{'>' * 99}) USING hudi", "nest at most"),
    ],
    ids=range(12),
)
def test_a_failed_create_leaves_no_table(lakelet, rest, message):
    assert message in lakelet.error(f"CREATE TABLE t {rest}")
    assert lakelet.rows("SHOW TABLES; CREATE TABLE t (a INT) USING hudi; SELECT * FROM t") == []


def test_altering_columns(lakelet, create):
    create("id INT, n INT, old STRING, s STRUCT<a: INT>, ts INT", rows="(1, 2, 'x', struct(3), 1)")
    assert "hoodie.schema" in lakelet.error("ALTER TABLE t RENAME COLUMN n TO m")
    lakelet.sql("""
        SET hoodie.schema.on.read.enable=true;
        ALTER TABLE t ADD COLUMNS (added STRING COMMENT 'new' AFTER id, s.b DOUBLE);
        ALTER TABLE t RENAME COLUMN s.a TO z;
        ALTER TABLE t ALTER COLUMN n TYPE BIGINT;
        ALTER TABLE t CHANGE COLUMN n wide BIGINT COMMENT 'was n';
        ALTER TABLE t DROP COLUMNS IF EXISTS (old, never);
        ALTER TABLE t ADD COLUMN old INT;
        INSERT INTO t VALUES (2, 'y', 5000000000, struct(4, 0.5), 1, 7);
    """)
    assert lakelet.sql("SELECT * FROM t ORDER BY id").records == [
        {"id": 1, "added": None, "wide": 2, "s": {"z": 3, "b": None}, "ts": 1, "old": None},
        {"id": 2, "added": "y", "wide": 5000000000, "s": {"z": 4, "b": 0.5}, "ts": 1, "old": 7},
    ]
    assert lakelet.rows("DESC t")[1:3] == [("added", "string", "new"), ("wide", "bigint", "was n")]


def test_altering_properties(lakelet, create):
    create()
    lakelet.sql("""
        ALTER TABLE t SET TBLPROPERTIES (a = 1, b = 'two', 'my.secret' = 'hunter2');
        ALTER TABLE t UNSET TBLPROPERTIES IF EXISTS (a, never);
        COMMENT ON TABLE t IS 'hello';
    """)
    properties = dict(lakelet.rows("SHOW TBLPROPERTIES t"))
    assert (properties.get("a"), properties["b"]) == (None, "two")
    shown = lakelet.sql("SHOW TBLPROPERTIES t; SHOW CREATE TABLE t; DESC EXTENDED t").stdout
    assert "COMMENT 'hello'" in shown
    assert "hunter2" not in shown
