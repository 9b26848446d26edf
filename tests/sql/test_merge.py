import pytest

ALL = "SELECT * FROM t"
ROWS = "(1, 'a', 5), (2, 'b', 5), (3, 'c', 5)"


def merge(rows, clauses, on="t.id = s.id"):
    return f"MERGE INTO t USING (VALUES {rows}) AS s (id, name, ts) ON {on} {clauses}"


def test_upsert_skips_older_rows(lakelet, create):
    create(rows=ROWS)
    done = lakelet.sql(
        merge(
            "(1, 'new', 6), (2, 'old', 4), (4, 'd', 1)",
            "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
        )
    )
    assert done.counts == {"inserted": 1, "updated": 1, "skipped": 1}
    assert lakelet.sorted_rows(ALL) == [(1, "new", 6), (2, "b", 5), (3, "c", 5), (4, "d", 1)]


def test_the_first_clause_that_applies_wins(lakelet, create):
    create(rows=ROWS + ", (4, 'd', 5), (5, 'e', 5), (6, 'f', 5)")
    done = lakelet.sql(
        merge(
            "(1, 'drop', 5), (2, 'x', 9), (3, NULL, 9), (7, 'g', 1), (8, 'h', 2), (9, 'i', 3)",
            """
            WHEN MATCHED AND s.name = 'drop' THEN DELETE
            WHEN MATCHED AND CASE WHEN s.name < 'y' THEN true END
              THEN UPDATE SET t.name = concat(t.name, s.name)
            WHEN NOT MATCHED AND ts = 1 THEN INSERT (id, ts) VALUES (id, ts)
            WHEN NOT MATCHED BY TARGET AND ts <= 2 THEN INSERT VALUES (id, upper(name), 0)
            WHEN NOT MATCHED BY SOURCE AND id = 4 THEN DELETE
            WHEN NOT MATCHED BY SOURCE AND id < 6 THEN UPDATE SET ts = 0
            """,
        )
    )
    assert done.counts == {"inserted": 2, "updated": 2, "deleted": 2}
    assert lakelet.sorted_rows(ALL) == [
        (2, "bx", 5),
        (3, "c", 5),
        (5, "e", 0),
        (6, "f", 5),
        (7, None, 1),
        (8, "H", 0),
    ]


def test_an_older_source_row_does_not_delete(lakelet, create):
    create(rows=ROWS)
    done = lakelet.sql(merge("(1, '', 4), (2, '', 5)", "WHEN MATCHED THEN DELETE"))
    assert done.counts == {"deleted": 1, "skipped": 1}
    lakelet.sql("MERGE INTO t USING (SELECT 3 AS k) ON id = k WHEN MATCHED THEN DELETE")
    assert lakelet.rows(ALL) == [(1, "a", 5)]


def test_where_the_last_commit_wins_an_older_source_row_deletes(lakelet):
    lakelet.sql(f"""
        CREATE TABLE t (id INT, name STRING, ts INT) USING hudi TBLPROPERTIES (
          primaryKey = 'id', preCombineField = 'ts',
          hoodie.record.merge.mode = 'COMMIT_TIME_ORDERING');
        INSERT INTO t VALUES {ROWS};
        {merge("(1, '', 4)", "WHEN MATCHED THEN DELETE")}
    """)
    assert lakelet.sorted_rows("SELECT id FROM t") == [(2,), (3,)]


@pytest.mark.parametrize(
    "clauses",
    [
        "WHEN MATCHED THEN UPDATE SET *",
        "WHEN MATCHED THEN DELETE",
        "WHEN MATCHED AND s.name = 'x' THEN UPDATE SET *",
    ],
)
def test_two_source_rows_for_one_target_row(lakelet, create, clauses):
    create(rows=ROWS)
    error = lakelet.error(merge("(1, 'x', 6), (1, 'y', 7), (2, 'x', 6)", clauses))
    assert "source row" in error
    assert lakelet.sorted_rows("SELECT name FROM t") == [("a",), ("b",), ("c",)]


def test_any_condition(lakelet, create):
    create(rows=ROWS)
    clauses = "WHEN MATCHED THEN UPDATE SET name = s.name WHEN NOT MATCHED THEN INSERT *"
    on = "t.id > s.id OR t.id IN (SELECT 100) OR (t.name = s.name AND s.ts = 0)"
    lakelet.sql(merge("(1, 'big', 1), (7, 'g', 1)", clauses, on))
    assert lakelet.sorted_rows("SELECT id, name FROM t") == [
        (1, "a"),
        (2, "big"),
        (3, "big"),
        (7, "g"),
    ]


def test_sources(lakelet, create):
    create(rows=ROWS)
    create(name="other", rows="(1, 'table', 6)")
    update = "WHEN MATCHED THEN UPDATE SET *"
    lakelet.sql(f"""
        MERGE INTO t USING default.other ON t.id = other.id {update};
        CREATE TEMPORARY VIEW v AS SELECT 2 AS id, 'view' AS name, 6 AS ts;
        MERGE INTO default.t AS a USING v b ON a.id = b.id {update};
        WITH c AS (SELECT 6 AS ts, 'with' AS name, 3 AS id, 0 AS extra)
        MERGE INTO t USING c ON t.id = c.id {update};
        MERGE INTO t USING (SELECT id + 3 AS id, name, ts FROM t WHERE id = 1) s ON t.id = s.id
        WHEN NOT MATCHED THEN INSERT *;
    """)
    assert lakelet.rows("SELECT name FROM t ORDER BY id") == [
        ("table",),
        ("view",),
        ("with",),
        ("table",),
    ]


def test_a_random_source_is_drawn_once(lakelet, create):
    create()
    lakelet.sql("INSERT INTO t SELECT id, 'old', 1 FROM range(0, 500)")
    done = lakelet.sql("""
        MERGE INTO t USING (SELECT id + IF(rand() < 0.5, 0, 500) AS id FROM range(0, 500)) s
        ON t.id = s.id
        WHEN MATCHED THEN UPDATE SET name = 'new'
        WHEN NOT MATCHED THEN INSERT VALUES (id, 'new', 1)
        WHEN NOT MATCHED BY SOURCE THEN DELETE
    """)
    assert done.counts["inserted"] == done.counts["deleted"]
    assert lakelet.rows("SELECT count(*), count(DISTINCT id % 500), max(name) FROM t") == [
        (500, 500, "new")
    ]


def test_bad_merges_are_named(lakelet, create):
    create(rows=ROWS)
    for clauses, message in {
        "WHEN MATCHED THEN UPDATE SET id = s.id + 10": "key column id",
        "WHEN MATCHED THEN DELETE WHEN MATCHED AND true THEN DELETE": "only the last clause",
        "WHEN NOT MATCHED THEN INSERT (id) VALUES (1, 2)": "1 columns but gives 2",
        "WHEN NOT MATCHED THEN INSERT VALUES (1, 2)": "2 values into the 3 columns",
        "WHEN NOT MATCHED THEN INSERT (id) VALUES (t.id)": "t",
        "WHEN NOT MATCHED BY SOURCE THEN UPDATE SET *": "Syntax error",
        "": "expected WHEN",
    }.items():
        assert message in lakelet.error(merge("(1, 'x', 9)", clauses)), clauses
    assert lakelet.sorted_rows("SELECT id, ts FROM t") == [(1, 5), (2, 5), (3, 5)]
