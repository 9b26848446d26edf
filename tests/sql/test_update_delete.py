from concurrent.futures import ThreadPoolExecutor

ALL = "SELECT * FROM t"
ROWS = "(1, 'a', 5), (2, 'b', 5), (3, NULL, 5)"


def test_update_sees_old_values_and_ignores_ordering(lakelet, create):
    create(rows=ROWS)
    done = lakelet.sql("UPDATE t AS x SET x.ts = id, name = ts WHERE x.id < 3")
    assert done.counts == {"updated": 2}
    assert lakelet.sorted_rows(ALL) == [(1, "5", 1), (2, "5", 2), (3, None, 5)]


def test_subqueries(lakelet, create):
    create(rows=ROWS)
    create(name="other", rows="(2, 'two', 1), (3, 'three', 1)")
    lakelet.sql("""
        UPDATE t SET name = (SELECT max(name) FROM other o WHERE o.id = t.id)
        WHERE id IN (SELECT id FROM other);
        WITH t AS (SELECT 3 AS id) DELETE FROM t WHERE id IN (SELECT id FROM t);
        UPDATE t SET ts = CASE WHEN id = (SELECT min(id) FROM t) THEN 9 ELSE ts END;
    """)
    assert lakelet.sorted_rows(ALL) == [(1, "a", 9), (2, "two", 5)]
    lakelet.sql("DELETE FROM t WHERE NOT EXISTS (SELECT 1 FROM other WHERE other.id = t.id)")
    assert lakelet.rows(ALL) == [(2, "two", 5)]


def test_a_null_condition_does_not_delete(lakelet, create):
    create(key=None, ordering=None, rows="(1, '1', 1), (2, '2', 1), (3, 'a', 1), (4, 'b', 1)")
    assert "'a'" in lakelet.error("DELETE FROM t WHERE name = 2")
    lakelet.conf["spark.sql.ansi.enabled"] = "false"
    assert lakelet.sql("DELETE FROM t WHERE name = 2").counts == {"deleted": 1}
    assert lakelet.sorted_rows("SELECT name FROM t") == [("1",), ("a",), ("b",)]


def test_delete_everything_or_nothing(lakelet, create):
    create("id INT, name STRING NOT NULL, ts INT", rows="(1, 'a', 1), (2, 'b', 1)")
    assert lakelet.sql("DELETE FROM t WHERE default.t.id > 5").counts == {}
    assert lakelet.sql("DELETE FROM t").counts == {"deleted": 2}
    assert lakelet.rows(f"INSERT INTO t VALUES (1, 'again', 0); {ALL}") == [(1, "again", 0)]


def test_updating_a_partition_column_moves_the_row(lakelet, create):
    create("id INT, ts INT, p STRING", by="p", rows="(1, 1, 'a'), (2, 1, 'a'), (2, 1, 'b')")
    lakelet.sql("UPDATE t SET p = 'b' WHERE id = 1")
    assert "2" in lakelet.error("UPDATE t SET p = 'b' WHERE p = 'a'")
    assert lakelet.sorted_rows("SELECT id, p, _hoodie_partition_path FROM t") == [
        (1, "b", "p=b"),
        (2, "a", "p=a"),
        (2, "b", "p=b"),
    ]


def test_nested_fields(lakelet, create):
    create(
        "id INT, ts INT, s STRUCT<a: INT, inner: STRUCT<b: STRING, c: INT>>",
        rows="(1, 1, struct(1, struct('x', 2))), (2, 1, NULL)",
    )
    lakelet.sql("UPDATE t SET s.inner.b = 'y', t.s.A = s.a + 1")
    assert lakelet.rows("SELECT s FROM t ORDER BY id") == [
        ({"a": 2, "inner": {"b": "y", "c": 2}},),
        ({"a": None, "inner": {"b": "y", "c": None}},),
    ]
    assert "no field nope" in lakelet.error("UPDATE t SET s.nope = 1")
    assert "assigned twice" in lakelet.error("UPDATE t SET s.a = 1, s = NULL")


def test_a_key_inside_a_struct_stays(lakelet, create):
    create("k STRUCT<id: INT, note: STRING>, ts INT", key="k.id", rows="(struct(1, 'a'), 1)")
    lakelet.sql("UPDATE t SET k.note = 'b'; UPDATE t SET k = struct(1, concat(k.note, 'c'))")
    assert "key column k.id" in lakelet.error("UPDATE t SET k.id = 2")
    assert "key column k.id" in lakelet.error("UPDATE t SET k = struct(2, 'x')")
    assert lakelet.value("SELECT k FROM t") == {"id": 1, "note": "bc"}


def test_bad_updates_are_named_and_change_nothing(lakelet, create):
    create(rows=ROWS)
    before = lakelet.sorted_rows(ALL)
    for statement, message in {
        "UPDATE t SET ID = 7": "key column id",
        "UPDATE t SET nope = 1": "no column nope",
        "UPDATE t SET _hoodie_record_key = 'x'": "no column _hoodie_record_key",
        "UPDATE t SET ts = 1, ts = 2": "assigned twice",
        "UPDATE t SET ts = id * 1000000000L": "ts",
        "UPDATE t SET ts = 1 WHERE id = 1) OR (true": "Syntax error",
        "DELETE FROM t WHERE nope = 1": "nope",
        "DELETE FROM t WHERE": "Syntax error",
        "DELETE FROM t id = 1": "Syntax error",
        "DELETE FROM t_ro": "read-only",
        "DELETE FROM missing": "table default.missing does not exist",
    }.items():
        error = lakelet.error(statement)
        assert message in error, statement
        assert "lakelet_" not in error
    assert lakelet.sorted_rows(ALL) == before


def test_writing_by_path(lakelet, create):
    create(rows=ROWS)
    path = f"hudi.`{lakelet.path('t')}`"
    lakelet.sql(f"""
        INSERT INTO {path} VALUES (4, 'd', 1);
        UPDATE {path} SET name = 'z' WHERE id = (SELECT max(id) FROM t);
        DELETE FROM {path} WHERE id < 4;
    """)
    assert lakelet.rows(ALL) == [(4, "z", 1)]


def test_concurrent_increments_all_count(lakelet, create):
    create(rows="(1, 'a', 0)")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lakelet.sql, ["UPDATE t SET ts = ts + 1;" * 5] * 4))
    assert lakelet.value("SELECT ts FROM t") == 20
