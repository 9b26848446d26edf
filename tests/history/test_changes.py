"""Incremental and change queries on tables that Lakelet writes."""

import json
from itertools import pairwise

import pytest

from drivers.rows import sort_rows
from history.queries import changes_of, commit_files, position, read_feed, requested_time
from interop.hudi_tables import both_types, create_statement
from interop.model import ALL_KINDS, Model

both_timelines = pytest.mark.parametrize("version", [6, 9])

CAPTURE = {"hoodie.table.cdc.enabled": "true"}
MODE = "hoodie.table.cdc.supplemental.logging.mode"


def upsert(engine, key, ts=1, part="a"):
    engine.sql(f"INSERT INTO t VALUES ({key}, 0, NULL, {ts}, '{part}')")


def changed_ids(engine, begin, end=None):
    source = changes_of("t", "latest_state", begin, end)
    return [key for (key,) in engine.sorted_rows(f"SELECT id FROM {source}")]


def row_of(image):
    return tuple(image.get(column) for column in ("id", "amount", "note", "ts", "part"))


@both_types
@pytest.mark.parametrize(
    ("version", "mode"), [(6, "op_key_only"), (8, "data_before"), (9, "data_before_after")]
)
def test_changes_replay_into_the_table(lakelet, session, table_type, version, mode):
    session.sql(create_statement(table_type, version, **CAPTURE, **{MODE: mode}))
    model = Model(seed=version)
    replica, saved = set(), "earliest"
    for step in range(20):
        before = set(replica)
        session.sql(model.choose(ALL_KINDS).sql)
        if table_type == "mor" and step % 7 == 6:
            session.sql("RUN COMPACTION ON t")
        changes = read_feed(session, "t", saved)
        for _, _, old, _ in changes:
            if old:
                replica.remove(row_of(old))
        written = {row_of(new) for _, _, _, new in changes if new}
        replica |= written
        assert sort_rows(replica) == model.rows()
        assert written >= replica - before
        latest = session.sorted_rows(f"SELECT * FROM {changes_of('t', 'latest_state', saved)}")
        assert latest == sort_rows(written)
        saved = max(map(position, commit_files(lakelet.path("t"))), default=saved)


@both_types
@both_timelines
def test_a_range_shows_rows_as_they_were_at_its_end(lakelet, session, table_type, version):
    session.sql(create_statement(table_type, version))
    for ts in (1, 2, 3):
        upsert(session, 1, ts)
    session.sql("CALL run_clustering(table => 't')")
    times = [position(commit) for commit in commit_files(lakelet.path("t"))]
    for ts, (begin, end) in enumerate(pairwise(["earliest", *times[:3]]), start=1):
        assert session.rows(f"SELECT ts FROM t@incr('beginTime'='{begin}', 'endTime'='{end}')") == [
            (ts,)
        ]
    assert changed_ids(session, times[1]) == [1]
    assert changed_ids(session, times[2]) == []
    assert changed_ids(session, "earliest", "2001-01-01") == []
    backwards = changes_of("t", "latest_state", times[1], times[0])
    assert "before they begin" in lakelet.error(f"SELECT * FROM {backwards}")


@both_types
@both_timelines
def test_a_slow_writer_is_not_missed(lakelet, session, table_type, version):
    session.sql(create_statement(table_type, version, **CAPTURE))
    for key, part in enumerate("abc"):
        upsert(session, key, part=part)
    first, slow, fast = commit_files(lakelet.path("t"))
    content = slow.read_bytes()
    slow.unlink()

    # Before version 8 the reader stops short, so that its position stays before the slow writer.
    pulled, saved = ([2], position(fast)) if version >= 8 else ([], position(first))
    assert changed_ids(session, position(first)) == pulled
    assert [new["id"] for *_, new in read_feed(session, "t", position(first))] == pulled

    if version >= 8:
        slow = slow.with_stem(f"{requested_time(slow)}_{int(position(fast)) + 1}")
    slow.write_bytes(content)
    assert sorted(pulled + changed_ids(session, saved)) == [1, 2]
    assert sorted(pulled + [new["id"] for *_, new in read_feed(session, "t", saved)]) == [1, 2]


@both_timelines
def test_archived_and_cleaned_history(lakelet, session, version):
    retention = {
        "hoodie.cleaner.policy": "KEEP_LATEST_COMMITS",
        "hoodie.cleaner.commits.retained": 1,
        "hoodie.keep.min.commits": 2,
        "hoodie.keep.max.commits": 3,
    }
    session.sql(create_statement("cow", version, **CAPTURE, **retention))
    times = []
    for key in range(8):
        upsert(session, key, part="ab"[key > 1])
        times.append(position(commit_files(lakelet.path("t"))[-1]))
    session.sql("RUN CLEAN ON t")
    session.sql("RUN ARCHIVELOG ON t")
    assert position(commit_files(lakelet.path("t"))[0]) > times[3]

    assert changed_ids(session, times[0]) == list(range(1, 8))
    assert [new["id"] for *_, new in read_feed(session, "t", times[6])] == [7]
    for source in (changes_of("t", "latest_state", times[0], times[3]), changes_of("t", "cdc")):
        assert "clean" in lakelet.error(f"SELECT * FROM {source}")


def test_the_feed_needs_capture(lakelet):
    lakelet.sql(create_statement("cow"))
    assert "hoodie.table.cdc.enabled" in lakelet.error(f"SELECT * FROM {changes_of('t', 'cdc')}")


def test_images_hold_every_type_and_follow_renames(session):
    columns = """id INT, ts BIGINT, day DATE, at TIMESTAMP, price DECIMAL(5,2), ratio DOUBLE,
        raw BINARY, tags MAP<STRING, ARRAY<FLOAT>>, who STRUCT<name: STRING, known: BOOLEAN>"""
    session.sql(create_statement("cow", columns=columns, partitions="", **CAPTURE))
    for ts in (1, 2):
        session.sql(f"""INSERT INTO t SELECT 1, {ts}, DATE '1970-01-03',
            TIMESTAMP '1970-01-01 00:00:01', 1.5, CAST('NaN' AS DOUBLE), CAST('hi' AS BINARY),
            map('k', array(0.1, NULL)), named_struct('name', 'a "b"', 'known', true)""")
    session.sql("SET hoodie.schema.on.read.enable=true")
    session.sql("ALTER TABLE t RENAME COLUMN price TO cost")
    images = session.rows(f"SELECT after FROM {changes_of('t', 'cdc')} ORDER BY ts_ms")
    image = {"id": 1, "day": 2, "at": 1_000_000, "cost": 1.5, "ratio": "NaN", "raw": "aGk="}
    image |= {"tags": {"k": [0.1, None]}, "who": {"name": 'a "b"', "known": True}}
    assert [json.loads(text) for (text,) in images] == [image | {"ts": 1}, image | {"ts": 2}]


def test_a_large_rewrite_is_logged_in_several_blocks(session):
    session.sql(create_statement("cow", **CAPTURE, **{MODE: "op_key_only"}))
    session.sql("INSERT INTO t SELECT id, id, NULL, 1, 'a' FROM range(100000) AS r(id)")
    session.sql("UPDATE t SET amount = -amount WHERE id >= 30000")
    updates = session.rows(f"SELECT before, after FROM {changes_of('t', 'cdc')} WHERE op = 'u'")
    amounts = sorted(tuple(json.loads(image)["amount"] for image in pair) for pair in updates)
    assert amounts == [(key, -key) for key in range(30_000, 100_000)]
