"""A keyed, partitioned table as a dict, and random statements that change both it and a real one.

Nothing here knows a table format. The real table is named `t`, has COLUMNS, is partitioned by
`part`, and keeps one row for each `id` in a partition: the one with the larger `ts`.
"""

import random
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from drivers.rows import sort_rows

COLUMNS = "id INT, amount INT, note STRING, ts BIGINT, part STRING"
PARTITIONS = ["a", "b", "c"]
IDS = range(1, 13)

# The statements that Spark gives the same meaning, with how often to choose each.
PORTABLE_KINDS = Counter(upsert=4, update=2, delete=2, merge=2, overwrite=1)
ALL_KINDS = PORTABLE_KINDS + Counter(
    upsert_stale=3,
    upsert_repeated_keys=2,
    move=2,
    delete_by_subquery=1,
    merge_by_source=1,
    drop_partition=1,
    truncate=0.3,
)


class Row(NamedTuple):
    id: int
    amount: int
    note: str | None
    ts: int
    part: str

    @property
    def key(self):
        return self.part, self.id


@dataclass(frozen=True)
class Statement:
    sql: str
    #: Rows inserted, updated, deleted and skipped, where the statement leaves no doubt.
    counts: dict[str, int] | None = None


def values(rows):
    def text(value):
        return "CAST(NULL AS STRING)" if value is None else repr(value)

    return "VALUES " + ", ".join(f"({', '.join(map(text, row))})" for row in rows)


def _statement(sql, **counts):
    return Statement(sql, {name: count for name, count in counts.items() if count})


class Model:
    """Each public method but `rows` and `choose` makes up a statement and applies it."""

    def __init__(self, seed, old_inserts=True):
        """Without `old_inserts`, a key that is absent is never written with an old `ts`.

        Whether such a row beats an earlier delete depends, in Java, on when compaction ran.
        """
        self.random = random.Random(seed)
        self._old_inserts = old_inserts
        self._stored = {}
        self._clock = 100

    def rows(self):
        return sort_rows(tuple(row) for row in self._stored.values())

    def choose(self, kinds):
        [kind] = self.random.choices(list(kinds), list(kinds.values()))
        return getattr(self, kind)()

    def _new_row(self, part, id):
        self._clock += 1
        note = self.random.choice([None, "", "é", f"note {self._clock}"])
        return Row(id, self.random.randrange(100), note, self._clock, part)

    def _batch(self, partitions=PARTITIONS):
        keys = [(part, id) for part in partitions for id in IDS]
        return [self._new_row(*key) for key in self.random.sample(keys, self.random.randint(1, 12))]

    def _condition(self):
        n, part = self.random.choice(IDS), self.random.choice(PARTITIONS)
        return self.random.choice(
            [
                (f"id = {n}", lambda row: row.id == n),
                (f"id > {n} AND part = '{part}'", lambda row: row.id > n and row.part == part),
                (f"amount < {n * 3}", lambda row: row.amount < n * 3),
                (f"note IS NULL AND id < {n}", lambda row: row.note is None and row.id < n),
                (f"note <> 'é' AND id = {n}", lambda r: r.note not in (None, "é") and r.id == n),
            ]
        )

    def _remove(self, matches):
        removed = [row for row in self._stored.values() if matches(row)]
        for row in removed:
            del self._stored[row.key]
        return removed

    def _upsert(self, batch):
        counts = Counter()
        for row in batch:
            old = self._stored.get(row.key)
            outcome = "inserted" if old is None else "updated" if row.ts >= old.ts else "skipped"
            counts[outcome] += 1
            if outcome != "skipped":
                self._stored[row.key] = row
        return _statement(f"INSERT INTO t {values(batch)}", **counts)

    def upsert(self):
        return self._upsert(self._batch())

    def upsert_stale(self):
        """Ordering values just below, at and above the stored ones."""
        batch = self._batch()
        for index, row in enumerate(batch):
            if old := self._stored.get(row.key):
                batch[index] = row._replace(ts=old.ts + self.random.randint(-1, 1))
            elif self._old_inserts:
                batch[index] = row._replace(ts=self.random.randrange(3))
        return self._upsert(batch)

    def upsert_repeated_keys(self):
        batch = self._batch()
        batch += [self._new_row(*row.key)._replace(ts=row.ts) for row in batch[::2]]
        batch += [self._new_row(*row.key) for row in batch[::3]]
        self.random.shuffle(batch)
        return Statement(self._upsert(batch).sql)

    def update(self):
        text, matches = self._condition()
        rows = self._remove(matches)
        self._stored |= {row.key: row._replace(amount=row.amount + 7) for row in rows}
        return _statement(f"UPDATE t SET amount = amount + 7 WHERE {text}", updated=len(rows))

    def move(self):
        source, target = self.random.sample(PARTITIONS, 2)
        ids = [id for id in self.random.sample(IDS, 4) if (target, id) not in self._stored] or [0]
        self._clock += 1
        rows = self._remove(lambda row: row.part == source and row.id in ids)
        self._stored |= {(target, r.id): r._replace(part=target, ts=self._clock) for r in rows}
        return _statement(
            f"UPDATE t SET part = '{target}', ts = {self._clock}"
            f" WHERE part = '{source}' AND id IN ({', '.join(map(str, ids))})",
            updated=len(rows),
        )

    def delete(self):
        text, matches = self._condition()
        return _statement(f"DELETE FROM t WHERE {text}", deleted=len(self._remove(matches)))

    def delete_by_subquery(self):
        limit = self.random.randrange(20)
        ids = {row.id for row in self._stored.values() if row.amount < limit}
        return _statement(
            f"DELETE FROM t WHERE id IN (SELECT id FROM t WHERE amount < {limit})",
            deleted=len(self._remove(lambda row: row.id in ids)),
        )

    def _merge(self, batch, last_clause="", **counts):
        counts = Counter(counts)
        for row in batch:
            if row.key in self._stored and row.amount < 30:
                counts["deleted"] += 1
                del self._stored[row.key]
            else:
                counts["updated" if row.key in self._stored else "inserted"] += 1
                self._stored[row.key] = row
        return _statement(
            "MERGE INTO t USING (SELECT id, amount, note, CAST(ts AS BIGINT) AS ts, part"
            f" FROM ({values(batch)}) AS v(id, amount, note, ts, part)) AS s"
            " ON t.id = s.id AND t.part = s.part WHEN MATCHED AND s.amount < 30 THEN DELETE"
            # Hudi tries UPDATE clauses before DELETE, whatever their order.
            " WHEN MATCHED AND s.amount >= 30 THEN UPDATE SET *"
            f" WHEN NOT MATCHED THEN INSERT * {last_clause}",
            **counts,
        )

    def merge(self):
        return self._merge(self._batch())

    def merge_by_source(self):
        batch = self._batch()
        keys = {row.key for row in batch}
        removed = self._remove(lambda row: row.key not in keys and row.amount > 70)
        clause = "WHEN NOT MATCHED BY SOURCE AND t.amount > 70 THEN DELETE"
        return self._merge(batch, clause, deleted=len(removed))

    def overwrite(self):
        part = self.random.choice(PARTITIONS)
        batch = self._batch([part])
        self._remove(lambda row: row.part == part)
        self._upsert(batch)
        rows = values(row[:-1] for row in batch)
        return Statement(f"INSERT OVERWRITE TABLE t PARTITION (part = '{part}') {rows}")

    def drop_partition(self):
        if not self._stored:
            return self.upsert()
        part = self.random.choice(sorted({part for part, _ in self._stored}))
        self._remove(lambda row: row.part == part)
        return Statement(f"ALTER TABLE t DROP PARTITION (part = '{part}')")

    def truncate(self):
        self._stored.clear()
        return Statement("TRUNCATE TABLE t")


def run(statement, session):
    """Runs a statement in Lakelet and checks its counts. pytest shows the log if a test fails."""
    print(f"{statement.sql};")
    result = session.sql(statement.sql)
    if statement.counts is not None:
        assert result.counts == statement.counts
