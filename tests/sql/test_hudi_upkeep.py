"""When Hudi's services run by themselves, and what its procedures refuse."""

import pytest


def create(session, **properties):
    listed = "".join(f", '{key}' = '{value}'" for key, value in properties.items())
    session.sql(
        f"CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey = 'id'{listed})"
    )
    session.sql("INSERT INTO t VALUES (1, 0)")


def update(session, times):
    for _ in range(times):
        session.sql("UPDATE t SET v = v + 1")


def compactions(session):
    return [row[1] for row in session.rows("SHOW COMPACTION ON t")]


@pytest.mark.parametrize(
    ("settings", "updates", "expected"),
    [
        ({}, 10, ["commit"]),
        ({"hoodie.compact.inline.max.delta.commits": 4}, 3, ["commit"]),
        ({"hoodie.compact.schedule.inline": "true"}, 4, ["compaction"]),
        ({"hoodie.compact.inline": "false"}, 11, []),
        ({"hoodie.table.services.enabled": "false"}, 11, []),
    ],
)
def test_compaction_runs_when_due(session, settings, updates, expected):
    create(session, type="mor", **settings)
    update(session, updates - 1)
    assert compactions(session) == []
    update(session, 1)
    assert compactions(session) == expected
    assert session.rows("SELECT v FROM t") == [(updates,)]


def test_inline_clustering_runs_when_due(session):
    create(session, **{"hoodie.clustering.inline": "true"})
    update(session, 4)
    actions = [row[2] for row in session.rows("CALL show_commits(table => 't')")]
    assert actions.count("replacecommit") == 1
    assert session.rows("SELECT v FROM t") == [(4,)]


def test_a_scheduled_clustering_keeps_updates_out_until_cancelled(lakelet, session):
    create(session)
    [(plan, *_)] = session.rows("CALL run_clustering(table => 't', op => 'schedule')")
    assert plan in lakelet.error("UPDATE t SET v = 1")
    session.sql(f"CALL rollback_to_instant(table => 't', instant_time => '{plan}')")
    update(session, 1)
    assert session.rows("SELECT v FROM t") == [(1,)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("run_compaction(op => 'run', table => 't')", "copy-on-write"),
        ("run_clustering(table => 't', op => 'later')", "'later'"),
        ("run_clustering(table => 't', order_strategy => 'z-order')", "z-order"),
        ("run_clustering(table => 't', instants => '20240101')", "20240101"),
        ("run_clustering(table => 't', op => 'schedule', order => 'absent')", "absent"),
        ("run_clean(table => 't', clean_policy => 'NEWEST')", "NEWEST"),
        ("archive_commits(table => 't', min_commits => 5, max_commits => 5)", "less than"),
        ("create_savepoint(table => 't', commit_time => '20240101')", "20240101"),
        ("rollback_to_savepoint(table => 't')", "no savepoint"),
        ("rollback_to_instant(table => 't')", "instant_time"),
    ],
)
def test_a_wrong_call_names_its_fault(lakelet, session, call, message):
    create(session)
    assert message in lakelet.error(f"CALL {call}")
    update(session, 1)
    assert session.rows("SELECT v FROM t") == [(1,)]
