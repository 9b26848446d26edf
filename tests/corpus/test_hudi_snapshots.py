"""Each Hudi table that Java wrote gives the rows that Java reads from it."""

import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from drivers.rows import arrow_rows, sort_rows
from harness.corpus import needs_corpus, table_names

pytestmark = [needs_corpus, pytest.mark.parametrize("name", table_names("hudi"))]

META_COLUMNS = [
    f"_hoodie_{name}"
    for name in ("commit_time", "commit_seqno", "record_key", "partition_path", "file_name")
]


@pytest.fixture
def table(hudi_corpus, name):
    folder = hudi_corpus.unpack(name)
    # A bootstrapped table records where its source files were on its writer's machine.
    if (folder / "bootstrap_table").is_dir():
        properties = folder / ".hoodie/hoodie.properties"
        properties.write_text(
            re.sub(
                r"(?m)^(hoodie\.bootstrap\.base\.path)=.*",
                rf"\1={folder}/bootstrap_table",
                properties.read_text(),
            )
        )
    return f"hudi.`{folder}`"


@pytest.fixture
def expected(hudi_corpus, name):
    return pq.read_table(hudi_corpus.folder / f"{name}.expected.parquet")


def quoted(columns):
    return ", ".join(f"`{column}`" for column in columns)


def literal(value, kind):
    """SQL for a value in the form of `drivers.rows`, or None for a type that prunes nothing."""
    if pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        return str(value)
    if pa.types.is_decimal(kind):
        return f"CAST('{value}' AS DECIMAL({kind.precision}, {kind.scale}))"
    if pa.types.is_string(kind):
        return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
    if pa.types.is_date(kind):
        return f"DATE '{value}'"
    if pa.types.is_timestamp(kind):
        return f"TIMESTAMP '{value}'"
    return None


def test_snapshot(session, table, expected):
    rows = session.sorted_rows(f"SELECT {quoted(expected.column_names)} FROM {table}")
    assert rows == sort_rows(arrow_rows(expected))
    assert session.value(f"SELECT count(*) FROM {table}") == expected.num_rows
    visible = [column for column in expected.column_names if column not in META_COLUMNS]
    # As in a table of Spark's catalog, partition columns come last wherever they are stored.
    moved_last = sorted(visible, key=lambda column: column == "partition_path")
    for record in session.sql(f"SELECT * FROM {table} LIMIT 1").records:
        assert list(record) in (visible, moved_last)


def test_filters_prune_no_matching_row(session, table, expected):
    """Filters on each column by its smallest and largest value, and by null."""
    for field in expected.schema:
        values = [value for (value,) in sort_rows(arrow_rows(expected.select([field.name])))]
        present = [value for value in values if value is not None]
        conditions = {"IS NULL": [None] * (len(values) - len(present))}
        for value in present[:1] + present[-1:]:
            if text := literal(value, field.type):
                conditions[f"= {text}"] = [value] * values.count(value)
        for condition, matching in conditions.items():
            query = f"SELECT `{field.name}` FROM {table} WHERE `{field.name}` {condition}"
            assert [value for (value,) in session.rows(query)] == matching, query
