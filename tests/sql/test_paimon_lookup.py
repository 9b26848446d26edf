"""A filter on the key merges only the keys that it names."""

import pytest


@pytest.mark.parametrize(
    "key", ["{}", "'k{}'", "CAST('k{}' AS BINARY)", "DATE '2024-01-0{}'", "CAST({} AS SMALLINT)"]
)
def test_a_lookup_sees_the_newest_version(session, key):
    one, two, three, four = map(key.format, range(1, 5))
    session.sql(
        "CREATE TABLE t USING paimon"
        " TBLPROPERTIES ('primary-key' = 'k', 'bucket' = '1', 'write-only' = 'true')"
        f" AS SELECT * FROM VALUES ({one}, 1), ({two}, 1), ({three}, 1) AS v(k, n)"
    )
    session.sql(f"INSERT INTO t VALUES ({one}, 2), ({four}, 2)")
    session.sql(f"DELETE FROM t WHERE k = {two}")
    found = [session.rows(f"SELECT n FROM t WHERE k = {k}") for k in (one, two, three, four)]
    assert found == [[(2,)], [], [(1,)], [(2,)]]
    assert session.sorted_rows(f"SELECT n FROM t WHERE k IN ({one}, {two}, {three})") == [
        (1,),
        (2,),
    ]
