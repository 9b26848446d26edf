"""Where a Hudi table's rows end up, and what a rewrite leaves alone."""

import pyarrow.parquet as pq

ROWS = "SELECT id::INT AS id, md5(id::STRING) AS name, 1 AS ts FROM range({}, {}) r(id)"


def current_files(lakelet):
    names = lakelet.rows("SELECT DISTINCT _hoodie_file_name FROM t")
    return [lakelet.path("t") / name for (name,) in names]


def chunks(path):
    """The bytes of each column of each row group."""
    content, metadata = path.read_bytes(), pq.read_metadata(path)
    found = {}
    for group in range(metadata.num_row_groups):
        for column in map(metadata.row_group(group).column, range(metadata.num_columns)):
            start = column.dictionary_page_offset or column.data_page_offset
            found[group, column.path_in_schema] = content[start:][: column.total_compressed_size]
    return found


def test_files_come_out_near_the_target_size(create, lakelet):
    target = 400_000
    create()
    lakelet.conf["hoodie.parquet.max.file.size"] = str(target)
    lakelet.sql(f"INSERT INTO t {ROWS.format(0, 100_000)}")
    sizes = sorted(path.stat().st_size for path in current_files(lakelet))
    assert len(sizes) > 3
    assert all(0.85 * target < size < 1.15 * target for size in sizes[1:]), sizes
    assert lakelet.rows("SELECT count(*), count(DISTINCT id) FROM t") == [(100_000, 100_000)]


def test_small_inserts_join_a_small_base_file(create, lakelet):
    create()
    lakelet.sql(";".join(f"INSERT INTO t {ROWS.format(id, id + 1)}" for id in range(20)))
    [path] = current_files(lakelet)
    assert (pq.read_metadata(path).num_rows, pq.read_metadata(path).num_row_groups) == (20, 1)


def test_a_rewrite_changes_only_what_the_update_changed(lakelet):
    properties = "TBLPROPERTIES (primaryKey = 'id', preCombineField = 'ts')"
    lakelet.sql(f"CREATE TABLE t USING hudi {properties} AS {ROWS.format(0, 140_000)}")
    [old] = map(chunks, current_files(lakelet))
    lakelet.sql("UPDATE t SET ts = 2 WHERE id = 70000")
    [new] = map(chunks, current_files(lakelet))
    changed = {key for key in old if old[key] != new[key] and key[1] != "_hoodie_file_name"}
    assert changed == {(1, "_hoodie_commit_time"), (1, "_hoodie_commit_seqno"), (1, "ts")}


def test_a_filter_never_revives_a_superseded_row(create, lakelet):
    create()
    lakelet.sql(f"INSERT INTO t {ROWS.format(0, 140_000)}")
    lakelet.sql("INSERT INTO t VALUES (7, 'new', 2); DELETE FROM t WHERE id = 70000")
    for condition in ["name = md5('7')", "ts = 1 AND id = 7", "id = 70000", "name = md5('70000')"]:
        assert lakelet.rows(f"SELECT id FROM t WHERE {condition}") == [], condition
    assert lakelet.rows("SELECT id FROM t WHERE ts > 1 OR id BETWEEN 69999 AND 70000") in (
        [(7,), (69999,)],
        [(69999,), (7,)],
    )
    assert lakelet.rows("SELECT count(*), min(ts) FROM t WHERE id IN (7, 70000)") == [(1, 2)]


def test_changes_that_a_log_cannot_express(create, lakelet):
    create(rows="(1, 'a', 10), (2, 'b', 10), (3, 'c', 10)")
    # A pending compaction admits only logs, so it has to be finished first.
    if "type=MERGE_ON_READ" in (lakelet.path("t") / ".hoodie/hoodie.properties").read_text():
        lakelet.sql("UPDATE t SET name = 'd' WHERE id = 3; SCHEDULE COMPACTION ON t")
    lakelet.sql("UPDATE t SET ts = 5 WHERE id = 1; DELETE FROM t WHERE id = 2")
    assert lakelet.sql("INSERT INTO t VALUES (2, 'back', 1)").counts == {"inserted": 1}
    assert lakelet.sorted_rows("SELECT id, ts FROM t") == [(1, 5), (2, 1), (3, 10)]


def test_not_a_number_is_not_pruned_away(create, lakelet):
    create("id INT, x DOUBLE, ts INT", rows="(1, 1, 1), (2, double('NaN'), 1)")
    assert lakelet.rows("SELECT id FROM t WHERE x > 5") == [(2,)]
    [path] = current_files(lakelet)
    assert not pq.read_metadata(path).row_group(0).column(6).is_stats_set


def test_infinite_times_are_refused(lakelet, tmp_path):
    (tmp_path / "in.csv").write_text("infinity,-infinity\n")
    columns = "named_struct('d', 'DATE', 't', 'TIMESTAMP')"
    source = f"read_csv('{tmp_path}/in.csv', columns = {columns}, header = false)"
    for value in ["d", "t", "array(named_struct('d', d))"]:
        error = lakelet.error(f"CREATE TABLE t USING hudi AS SELECT {value} AS x FROM {source}")
        assert "column x of table t cannot hold an infinite" in error
