"""Each Paimon table that Java wrote gives the rows that Java reads from it."""

import pyarrow.parquet as pq
import pytest

from drivers.rows import arrow_rows, sort_rows
from harness.corpus import check_filters, needs_corpus, table_names

pytestmark = needs_corpus

every_table = pytest.mark.parametrize("name", table_names("paimon"))


@pytest.fixture
def folder(paimon_corpus, name):
    return paimon_corpus.unpack(name)


@pytest.fixture
def expected(paimon_corpus, name):
    return pq.read_table(paimon_corpus.folder / f"{name}.expected.parquet")


@every_table
def test_snapshot(session, folder, expected):
    table = f"paimon.`{folder}`"
    result = session.sql(f"SELECT * FROM {table}")
    assert sort_rows(result.rows) == sort_rows(arrow_rows(expected))
    assert list(result.records[0]) == expected.column_names
    assert session.value(f"SELECT count(*) FROM {table}") == expected.num_rows
    check_filters(session, table, expected)


@every_table
def test_system_tables_agree_with_each_other(session, folder):
    def value(expression, table, rest=""):
        return session.value(f"SELECT {expression} FROM paimon.`{folder}${table}` {rest}")

    stored = value("total_record_count", "snapshots", "ORDER BY snapshot_id DESC LIMIT 1")
    assert value("sum(record_count)", "files") == stored
    assert value("sum(record_count)", "partitions") == stored
    assert value("sum(num_added_files - num_deleted_files)", "manifests") == value(
        "count(*)", "files"
    )
    assert value("count(*)", "schemas") == len(list(folder.glob("schema/schema-*")))
    live = session.value(f"SELECT count(*) FROM paimon.`{folder}`")
    assert value("count(*)", "audit_log", "WHERE rowkind IN ('+I', '+U')") == live


@pytest.mark.parametrize("name", ["parquet_pk_expired_with_tag"])
def test_tag_outlives_its_snapshot(session, paimon_corpus, folder, name):
    tagged = pq.read_table(paimon_corpus.folder / f"{name}.expected.tag_early.parquet")
    rows = session.sorted_rows(f"SELECT * FROM paimon.`{folder}` VERSION AS OF 'early'")
    assert rows == sort_rows(arrow_rows(tagged))
