"""Seeded statements that insert, update, delete and move the same few keys, against a model."""

import os
import random

import pytest

from drivers.lakelet import LakeletError

SEEDS = int(os.environ.get("LAKELET_SEEDS", "1"))
INDEXES = {
    "simple": "hoodie.parquet.small.file.limit = '0'",
    "bucket": "hoodie.index.type = 'BUCKET', hoodie.bucket.index.num.buckets = '2'",
    "global": "hoodie.index.type = 'GLOBAL_SIMPLE'",
}
PLACES = [(id, p) for id in range(4) for p in "abc"]
MERGE = """MERGE INTO t USING (VALUES {}) s(op, id, v, n, p, q)
    ON t.id = s.id AND t.p = s.p AND s.op <> 'insert'
    WHEN MATCHED AND s.op = 'delete' THEN DELETE
    WHEN MATCHED THEN UPDATE SET v = s.v, p = s.q
    WHEN NOT MATCHED AND s.op = 'insert' THEN INSERT (id, v, ts, p) VALUES (s.id, s.v, s.n, s.p)"""


def values(rows):
    return ", ".join(map(repr, rows))


class Model:
    """Each statement comes with the rows that it leaves, or None if it must fail."""

    def __init__(self, seed, is_global):
        self.random = random.Random(seed)
        self.key = (lambda id, _: id) if is_global else (lambda id, p: (id, p))
        self.rows = {}

    def new_rows(self, count):
        """Of distinct keys."""
        draw = self.random.randrange
        places = self.random.sample(PLACES, count)
        return {self.key(id, p): (id, draw(1000), draw(4), p) for id, p in places}

    def upsert(self, overwrites=False):
        batch = self.new_rows(4)
        replaced = {row[3] for row in batch.values()} if overwrites else set()
        rows = {key: row for key, row in self.rows.items() if row[3] not in replaced}
        marked = {key for key in batch if not overwrites and self.random.random() < 0.3}
        for key, row in batch.items():
            if key in rows and rows[key][2] > row[2]:
                continue
            rows[key] = row
            if key in marked:
                del rows[key]
        listed = values((*row, key in marked) for key, row in batch.items())
        verb = "OVERWRITE" if overwrites else "INTO"
        return f"INSERT {verb} t (id, v, ts, p, _hoodie_is_deleted) VALUES {listed}", rows

    def overwrite(self):
        return self.upsert(overwrites=True)

    def delete(self):
        id = self.random.randrange(4)
        rows = {key: row for key, row in self.rows.items() if row[0] < id}
        return f"DELETE FROM t WHERE id >= {id}", rows

    def merge(self):
        rows, source, moved, updated = dict(self.rows), [], [], set()
        for key in self.random.sample(sorted(rows), min(3, len(rows))):
            id, _, ts, p = rows.pop(key)
            op, to = self.random.choice(["update", "delete"]), self.random.choice("abc")
            row = (id, self.random.randrange(1000), ts, to)
            source.append((op, *row[:3], p, to))
            if op == "update" and to == p:
                rows[key] = row
                updated.add(key)
            elif op == "update":
                moved.append((self.key(id, to), row))
        inserts = self.new_rows(2)
        source += [("insert", *row, "") for row in inserts.values()]
        statement = MERGE.format(values(source))
        for key, row in moved:
            if key in rows or key in inserts:
                return statement, None
            rows[key] = row
        for key, row in inserts.items():
            if key not in rows or rows[key][2] <= row[2]:
                if key in updated:
                    return statement, None
                rows[key] = row
        return statement, rows


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("index", INDEXES)
@pytest.mark.parametrize(("table_type", "version"), [("cow", 6), ("mor", 6), ("mor", 9)])
def test_random_changes_to_few_keys(lakelet, session, table_type, version, index, seed):
    session.sql(
        f"""CREATE TABLE t (id INT, v INT, ts INT, _hoodie_is_deleted BOOLEAN, p STRING) USING hudi
        PARTITIONED BY (p) TBLPROPERTIES (type = '{table_type}', primaryKey = 'id',
        preCombineField = 'ts', hoodie.write.table.version = '{version}', {INDEXES[index]})"""
    )
    model = Model(f"{table_type} {version} {index} {seed}", index == "global")
    kinds = [model.upsert] * 3 + [model.merge] * 4 + [model.overwrite, model.delete]
    for _ in range(40):
        if table_type == "mor" and model.random.random() < 0.1:
            session.sql(model.random.choice(["RUN", "SCHEDULE"]) + " COMPACTION ON t")
        statement, rows = model.random.choice(kinds)()
        print(statement)
        if rows is None:
            with pytest.raises(LakeletError, match=r"cannot move|more than one source row"):
                lakelet.sql(statement)
        else:
            session.sql(statement)
            model.rows = rows
        assert session.sorted_rows("SELECT id, v, ts, p FROM t") == sorted(model.rows.values())
