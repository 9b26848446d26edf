"""Spark and Lakelet take turns writing and compacting each kind of Paimon table."""

import pytest

from drivers.rows import sort_rows
from interop.paimon_tables import InPaimon, create, values

FIXED = {"primary-key": "k,p", "bucket": "2"}
VECTORS = {"deletion-vectors.enabled": "true"}
KINDS = {
    "append": {},
    "append-vectors": VECTORS,
    "append-buckets": {"bucket": "2", "bucket-key": "k"},
    "fixed": FIXED,
    "fixed-vectors": FIXED | VECTORS,
    "dynamic": {"primary-key": "k,p", "dynamic-bucket.target-row-num": "3"},
    "cross-partition": {"primary-key": "k"},
    "partial-update": FIXED | {"merge-engine": "partial-update"},
    "aggregation": FIXED | {"merge-engine": "aggregation", "fields.v.aggregate-function": "sum"},
    "first-row": FIXED | {"merge-engine": "first-row"},
}
ROWS = "SELECT k, v, p FROM t"
COMPACT = "CALL sys.compact(table => 't')"


class Model:
    def __init__(self, options):
        self.key = options.get("primary-key")
        self.engine = options.get("merge-engine", "deduplicate")
        self.rows = {}

    def insert(self, rows):
        for k, given, p in rows:
            key = {"k": k, "k,p": (k, p), None: object()}[self.key]
            v = given
            if key in self.rows:
                old = self.rows[key][1]
                if self.engine == "first-row" or (self.engine != "deduplicate" and v is None):
                    v = old
                elif self.engine == "aggregation":
                    v += old or 0
            self.rows[key] = (k, v, p)
        return f"INSERT INTO t VALUES {values(rows)}"

    def delete(self, k):
        self.rows = {key: row for key, row in self.rows.items() if row[0] != k}
        return f"DELETE FROM t WHERE k = {k}"


def batch(turn):
    """Old and new keys. Some values are null, and key 3 changes its partition every turn."""
    return [
        (k, None if (k + turn) % 5 == 0 else 100 * turn + k, "ab"[(k + turn * (k == 3)) % 2])
        for k in range(turn, 8 + 2 * turn)
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_each_continues_from_the_other(lakelet, paimon2, kind):
    ours, model = InPaimon(lakelet), Model(KINDS[kind])
    deletes = model.engine == "deduplicate"

    def check(*readers):
        for reader in readers:
            assert reader.sorted_rows(ROWS) == sort_rows(model.rows.values())

    ours.sql(create(KINDS[kind]))
    ours.sql(model.insert(batch(0)))
    ours.sql(model.insert(batch(1)))
    if deletes:
        ours.sql(model.delete(2))
    check(ours, paimon2)

    paimon2.sql(model.insert(batch(2)))
    if deletes:
        paimon2.sql(model.delete(5))
    check(ours)
    ours.sql(model.insert(batch(3)))
    check(ours)
    ours.sql(COMPACT)
    ours.sql(model.insert(batch(4)))
    check(ours, paimon2)

    if kind == "cross-partition":
        # Spark's procedure refuses such a table, but its writer compacts it.
        paimon2.set({"spark.paimon.full-compaction.delta-commits": "1"})
        paimon2.sql(model.insert(batch(1)))
        assert ours.value("SELECT max_by(commit_kind, snapshot_id) FROM `t$snapshots`") == "COMPACT"
    else:
        paimon2.sql(COMPACT)
    check(ours)
    ours.sql(model.insert(batch(5)))
    check(ours, paimon2)


def read_changes(session, start, end):
    """Paimon 2.1.0's `paimon_incremental_query` fails on Spark 4.0 with NoSuchMethodError."""
    return session.read.option("incremental-between", f"{start},{end}").table("`t$audit_log`")


@pytest.mark.parametrize("producer", ["input", "lookup", "full-compaction"])
def test_both_write_and_read_one_changelog(lakelet, paimon2, producer):
    ours = InPaimon(lakelet)
    options = {"primary-key": "k", "bucket": "1", "changelog-producer": producer}
    paimon2.sql(create(options, "k INT, v INT", partitioned=False))
    ours.sql(f"INSERT INTO t VALUES (0, 0); {COMPACT}")
    start = ours.value("SELECT max(snapshot_id) FROM `t$snapshots`")
    for writer, statement in [
        (ours, "INSERT INTO t VALUES (1, 10), (2, 20)"),
        (paimon2, "INSERT INTO t VALUES (1, 11)"),
        (ours, "INSERT INTO t VALUES (1, 12)"),
        (ours, "DELETE FROM t WHERE k = 2"),
    ]:
        writer.sql(statement)
        if producer == "full-compaction":
            writer.sql(COMPACT)
    end = ours.value("SELECT max(snapshot_id) FROM `t$snapshots`")

    updates = [("-U", 1, 10), ("+U", 1, 11), ("-U", 1, 11), ("+U", 1, 12)]
    if producer == "input":
        updates = [("+I", 1, 11), ("+I", 1, 12)]
    expected = sort_rows([("+I", 1, 10), ("+I", 2, 20), *updates, ("-D", 2, 20)])
    changes = f"SELECT * FROM paimon_incremental_query('`t$audit_log`', {start}, {end})"
    assert sort_rows(paimon2.call(read_changes, start, end)[1]) == expected
    assert ours.sorted_rows(changes) == expected
    for reader in (paimon2, ours):
        assert reader.sorted_rows("SELECT * FROM t") == [(0, 0), (1, 12)]


PRIMITIVES = {
    "BOOLEAN": "true",
    "TINYINT": "-7",
    "SMALLINT": "-300",
    "INT": "-70000",
    "BIGINT": "-5000000000",
    "DECIMAL(9,2)": "-1234.5",
    "DECIMAL(30,4)": "'-12345678901234567890.1234'",
    "STRING": "'more than seven bytes: é/='",
    "VARCHAR(5)": "'ab'",
    "DATE": "'1970-01-02'",
    "TIMESTAMP": "'2024-02-03 04:05:06.123456'",
    "TIMESTAMP_NTZ": "'1969-12-31 23:59:59.5'",
    "FLOAT": "1.5",
    "DOUBLE": "-2.25",
    "BINARY": "'xyz'",
}
NESTED = {
    "ARRAY<INT>": "array(1, NULL)",
    "MAP<STRING, DECIMAL(9,2)>": "map('a', 1.5)",
    "STRUCT<a: INT, b: ARRAY<STRUCT<c: STRING>>>": "named_struct('a', 1, 'b', array(named_struct('c', 'x')))",
}


def test_every_type_as_value_key_and_partition(lakelet, paimon2):
    """Were a hash, a binary row or a folder name not Java's, a key would show twice."""
    ours, types = InPaimon(lakelet), PRIMITIVES | NESTED
    names = [f"c{i}" for i in range(len(types))]
    columns = ", ".join(f"{name} {kind}" for name, kind in zip(names, types, strict=True))
    row = ", ".join(f"CAST({value} AS {kind})" for kind, value in types.items())
    key, partition = names[: len(PRIMITIVES)], ", ".join(names[:12])
    options = {"primary-key": ",".join(["k", *key]), "bucket": "7"}
    ours.sql(create(options, f"k INT, v INT, {columns}", False, "keyed"))
    ours.sql(create({}, f"v INT, {columns}", False, "parts") + f" PARTITIONED BY ({partition})")
    for v, writer in enumerate([ours, paimon2]):
        writer.sql(f"INSERT INTO keyed SELECT CAST(id AS INT), {v}, {row} FROM range({v}, {v + 4})")
        writer.sql(f"INSERT INTO parts VALUES ({v}, {row}), ({v}{', NULL' * len(types)})")

    [cells] = paimon2.sql(f"SELECT {row}")
    matching = " AND ".join(
        f"{name} = CAST({value} AS {kind})"
        for name, (kind, value) in zip(key, PRIMITIVES.items(), strict=True)
    )
    keyed = [(k, min(k, 1), *cells) for k in range(5)]
    parts = sort_rows((v, *rest) for v in (0, 1) for rest in (cells, [None] * len(types)))
    for reader in (ours, paimon2):
        assert reader.sorted_rows(f"SELECT * FROM keyed WHERE {matching}") == keyed
        assert reader.sorted_rows("SELECT * FROM parts") == parts
    assert len({file.parent for file in ours.path("parts").rglob("*.parquet")}) == 2
