"""Many processes write one Paimon table, some of them are killed, and no update is lost."""

import random
import time

from interop.paimon_kinds import CROSS_PARTITION, KINDS, VECTORS, create_statement, each_of
from interop.test_concurrent_writers import INCREMENT, counter, in_parallel, repeating

COUNTERS = "INSERT INTO t VALUES (0, 0, 'c', 0, 'a'), (0, 0, 'c', 0, 'b'), (0, 0, 'c', 0, 'c')"
SOME = {name: KINDS[name] for name in ("fixed", "dynamic", "vectors", "aggregation lookup")}


@each_of(SOME)
def test_many_processes_lose_no_update(lakelet, session, properties):
    writers, rounds = 5, 8
    lakelet.sql(f"{create_statement(properties)}; {COUNTERS}")

    def write(writer):
        with lakelet.session() as own:
            for turn in range(1, rounds + 1):
                own.sql(INCREMENT)
                own.sql(f"INSERT INTO t VALUES ({turn}, 0, 'x', {writer}, 'p{turn % 4}')")
            own.sql("RUN COMPACTION ON t")

    seen = []
    with repeating(lambda: seen.append(counter(session))):
        in_parallel(write, writers)
    assert seen == sorted(seen)
    assert counter(session) == writers * rounds
    inserted = session.sorted_rows("SELECT id, ts FROM t WHERE id > 0")
    assert inserted == [(turn, writers - 1) for turn in range(1, rounds + 1)]


SUMS = {"merge-engine": "aggregation", "fields.amount.aggregate-function": "sum"}


@each_of(
    {
        "fixed": {"primary-key": "id,part", "bucket": "2"} | SUMS,
        "dynamic": {"primary-key": "id,part", "dynamic-bucket.target-row-num": "2"} | SUMS,
        "vectors": {"primary-key": "id,part"} | SUMS | VECTORS,
        "cross-partition": CROSS_PARTITION | SUMS,
        "append": {},
    }
)
def test_racing_inserts_give_each_key_one_home(lakelet, properties):
    writers, keys = 4, list(range(12))
    lakelet.sql(create_statement(properties, "id INT, amount INT, part STRING"))

    def write(writer):
        part = f"p{writer}" if properties.get("primary-key") == "id" else "a"
        with lakelet.session() as own:
            for key in random.Random(writer).sample(keys, len(keys)):
                own.sql(f"INSERT INTO t VALUES ({key}, 1, '{part}')")

    in_parallel(write, writers)
    copies = 1 if properties else writers
    totals = lakelet.sorted_rows("SELECT id, CAST(sum(amount) AS INT), count(*) FROM t GROUP BY id")
    assert totals == [(key, writers, copies) for key in keys]


@each_of(SOME | {"append": {}, "append vectors": VECTORS})
def test_killed_writers_leave_whole_commits(lakelet, session, properties):
    lakelet.sql(f"{create_statement(properties)}; {COUNTERS}")
    delays = random.Random(5)
    for _ in range(8):
        before = counter(session)
        with lakelet.session() as doomed:
            doomed.sql(INCREMENT)
            start = time.monotonic()
            doomed.sql(INCREMENT)
            statement_seconds = time.monotonic() - start
            doomed.send(INCREMENT)
            time.sleep(delays.uniform(0, statement_seconds))
            doomed.process.kill()
        assert counter(session) - before in (2, 3)


@each_of({"fixed": KINDS["fixed"], "append": {}})
def test_a_batch_id_applies_a_job_once(lakelet, properties):
    short_history = {"snapshot.num-retained.min": "1", "snapshot.num-retained.max": "2"}
    lakelet.sql(f"{create_statement(properties | short_history)}; {COUNTERS}")

    def job(batch, statements):
        lakelet.sql(f"SET lakelet.batch.id={batch};" + f"{INCREMENT};" * statements)

    job("monday", 1)
    job("monday", 2)
    assert counter(lakelet) == 2
    # Writers that run together need the snapshots that they read to last.
    keep = "ALTER TABLE t SET TBLPROPERTIES ('snapshot.num-retained.max' = '{}')"
    lakelet.sql(keep.format(100))
    in_parallel(lambda _: job("tuesday", 2), 4)
    assert counter(lakelet) == 4
    lakelet.sql(keep.format(2))
    job("wednesday", 2)
    job("monday", 2)
    assert counter(lakelet) == 6
