"""ALTER TABLE on Paimon tables."""

import pytest

from interop.paimon_tables import InPaimon, create

COLUMNS = "k INT, v INT, gone STRING, s STRUCT<a: INT, b: INT>, l ARRAY<STRUCT<x: INT>>, p STRING"


@pytest.mark.parametrize(
    "options",
    [{}, {"primary-key": "k,p", "bucket": "2", "sequence.field": "v"}],
    ids=["append", "keyed"],
)
def test_spark_reads_and_writes_after_our_changes(lakelet, paimon2, options):
    ours = InPaimon(lakelet)
    ours.sql(f"""{create(options, COLUMNS)};
        INSERT INTO t VALUES (1, 10, 'old', named_struct('a', 1, 'b', 2), array(named_struct('x', 3)), 'a');
        ALTER TABLE t DROP COLUMN gone;
        ALTER TABLE t ADD COLUMNS (gone STRING COMMENT 'new' AFTER k, s.c DATE FIRST);
        ALTER TABLE t RENAME COLUMN k TO id;
        ALTER TABLE t RENAME COLUMN v TO w;
        ALTER TABLE t ALTER COLUMN w TYPE BIGINT;
        ALTER TABLE t DROP COLUMN s.a;
        ALTER TABLE t ALTER COLUMN s.b TYPE STRING;
        ALTER TABLE t RENAME COLUMN l.element.x TO y;
        ALTER TABLE t ALTER COLUMN p FIRST;
        ALTER TABLE t SET TBLPROPERTIES ('note' = 'kept');
        ALTER TABLE t RENAME TO u;
        INSERT INTO u VALUES ('a', 2, 'ours', 5000000000, NULL, NULL)""")
    paimon2.sql("INSERT INTO u VALUES ('a', 3, 'theirs', 30, NULL, NULL)")
    expected = [
        ("a", 1, None, 10, {"c": None, "b": "2"}, [{"y": 3}]),
        ("a", 2, "ours", 5000000000, None, None),
        ("a", 3, "theirs", 30, None, None),
    ]
    assert ours.sorted_rows("SELECT * FROM u") == paimon2.sorted_rows("SELECT * FROM u") == expected
    paimon2.sql("ALTER TABLE u ADD COLUMN z INT")
    ours.sql("CALL sys.compact('u')")
    assert paimon2.sorted_rows("SELECT * FROM u") == [(*row, None) for row in expected]
    assert ("note", "kept") in paimon2.sql("SHOW TBLPROPERTIES u")


def test_refused_changes_leave_no_schema(lakelet):
    ours = InPaimon(lakelet)
    ours.sql(f"{create({'primary-key': 'k,p'}, COLUMNS)}; INSERT INTO t (k, p) VALUES (1, 'a')")
    for clause, message in {
        "DROP COLUMN k": "primary key",
        "RENAME COLUMN p TO q": "partition column",
        "RENAME COLUMN v TO GONE": "already exists",
        "ALTER COLUMN k TYPE BIGINT": "primary key",
        "ALTER COLUMN k DROP NOT NULL": "primary key",
        "ALTER COLUMN v TYPE DATE": "from INT to DATE",
        "ALTER COLUMN v SET NOT NULL": "NOT NULL",
        "DROP COLUMN l.element.x": "only field",
        "ADD COLUMNS (fine INT, v INT)": "already exists",
        "ADD COLUMNS (n INT NOT NULL)": "NOT NULL",
        "ADD COLUMNS (_VALUE_KIND INT)": "Paimon's own",
        "SET TBLPROPERTIES ('primary-key' = 'v')": "primary-key",
        "SET TBLPROPERTIES ('merge-engine' = 'first-row')": "merge-engine",
        "SET TBLPROPERTIES ('bucket' = '4')": "bucket",
        "SET TBLPROPERTIES ('snapshot.time-retained' = 'long')": "length of time",
    }.items():
        assert message in ours.error(f"ALTER TABLE t {clause}"), clause
    assert [file.name for file in (ours.path() / "schema").iterdir()] == ["schema-0"]


def test_a_renamed_column_keeps_its_aggregate_function(lakelet):
    options = {"primary-key": "k,p", "merge-engine": "aggregation"}
    assert InPaimon(lakelet).rows(f"""{create(options | {"fields.v.aggregate-function": "sum"})};
        INSERT INTO t VALUES (1, 1, 'a'); ALTER TABLE t RENAME COLUMN v TO w;
        INSERT INTO t VALUES (1, 2, 'a'); SELECT w FROM t""") == [(3,)]


def test_deletion_vectors_need_a_full_compaction_first(lakelet, paimon2):
    ours = InPaimon(lakelet)
    options = {"primary-key": "k", "bucket": "1", "changelog-producer": "lookup"}
    ours.sql(f"""{create(options, "k INT, v INT", partitioned=False)};
        INSERT INTO t SELECT id, 0 FROM range(1, 2000);
        {";".join(f"INSERT INTO t VALUES (1, {v})" for v in range(1, 6))}""")
    enable = """ALTER TABLE t SET TBLPROPERTIES
        ('deletion-vectors.modifiable' = 'true', 'deletion-vectors.enabled' = 'true')"""
    assert "sys.compact" in ours.error(enable)
    ours.sql(f"CALL sys.compact('t'); {enable}; INSERT INTO t VALUES (2, 7)")
    for reader in (ours, paimon2):
        assert reader.sorted_rows("SELECT * FROM t WHERE k < 4") == [(1, 5), (2, 7), (3, 0)]


CASTS = {
    ("INT", "300"): ["TINYINT", "BIGINT", "DECIMAL(9,2)", "DOUBLE", "BOOLEAN", "STRING"],
    ("DOUBLE", "2.75"): ["INT", "FLOAT", "DECIMAL(9,1)", "STRING"],
    ("DECIMAL(9,2)", "2.75"): ["INT", "DECIMAL(20,4)", "DOUBLE", "STRING"],
    ("BOOLEAN", "true"): ["INT", "DOUBLE", "DECIMAL(9,2)", "STRING"],
    ("STRING", "'1'"): ["INT", "DOUBLE", "DECIMAL(9,2)", "BOOLEAN", "BINARY", "VARCHAR(5)"],
    ("STRING", "'2024-02-03'"): ["DATE", "TIMESTAMP", "TIMESTAMP_NTZ"],
    ("BINARY", "'xy'"): ["STRING"],
    ("DATE", "'2024-02-03'"): ["TIMESTAMP", "TIMESTAMP_NTZ", "STRING"],
    ("TIMESTAMP", "'2024-02-03 04:05:06.5'"): ["DATE", "TIMESTAMP_NTZ", "STRING"],
    ("TIMESTAMP_NTZ", "'2024-02-03 04:05:06.5'"): ["DATE", "TIMESTAMP", "STRING"],
}


def test_spark_casts_each_changed_type_as_we_do(lakelet, paimon2):
    ours = InPaimon(lakelet)
    cases = list(enumerate((*old, new) for old, types in CASTS.items() for new in types))
    columns = ", ".join(f"c{i} {old}" for i, (old, _, _) in cases)
    row = ", ".join(f"CAST({value} AS {old})" for _, (old, value, _) in cases)
    changes = ";".join(f"ALTER TABLE t ALTER COLUMN c{i} TYPE {new}" for i, (_, _, new) in cases)
    ours.sql(f"{create({}, columns, partitioned=False)}; INSERT INTO t SELECT {row}; {changes}")
    [found] = ours.rows("SELECT * FROM t")
    assert None not in found
    assert paimon2.sql("SELECT * FROM t") == [found]


def test_a_type_needs_a_cast_from_every_earlier_one(lakelet):
    ours, change = InPaimon(lakelet), "ALTER TABLE t ALTER COLUMN s.x TYPE"
    ours.sql(create({}, "s STRUCT<x: DOUBLE>", partitioned=False))
    assert "from DOUBLE to BOOLEAN" in ours.error(f"{change} BOOLEAN")
    assert "may hold it as DOUBLE" in ours.error(f"{change} INT; {change} BOOLEAN")
