"""Incremental and change queries on tables that Java wrote give Spark's rows."""

import pyarrow.parquet as pq
import pytest

from drivers.rows import arrow_rows, sort_rows
from harness.corpus import needs_corpus
from history.queries import changes_of, feed, read_feed

pytestmark = needs_corpus

WINDOWS = {
    "mor_v8_boundary_windows": {
        "between_commits": ("20260808010722500", "20260808010724000"),
        "start_on_requested": ("20260808010723246", "20260808010724000"),
        "start_on_completion": ("20260808010723734", "20260808010725000"),
        "requested_to_completion": ("20260808010723246", "20260808010723734"),
    },
    "mor_v9_compacted_incremental": {
        "after_insert_through_c": ("20260807223524868", "20260807223530767"),
        "only_b": ("20260807223528666", "20260807223529143"),
        "through_compaction": ("20260807223524868", "20260807223529586"),
    },
}


@pytest.mark.parametrize(("name", "window"), [(n, w) for n in WINDOWS for w in WINDOWS[n]])
def test_incremental(session, hudi_corpus, name, window):
    table = hudi_corpus.unpack(name)
    begin, end = WINDOWS[name][window]
    expected = pq.read_table(hudi_corpus.folder / f"{name}.expected.incremental_{window}.parquet")
    for source in (
        changes_of(table, "latest_state", begin, end),
        f"hudi.`{table}`@incr('beginTime' = '{begin}', 'endTime' = '{end}')",
    ):
        rows = session.sorted_rows(f"SELECT {', '.join(expected.column_names)} FROM {source}")
        assert rows == sort_rows(arrow_rows(expected))


@pytest.mark.parametrize("name", ["cow_v9_cdc", "mor_v9_cdc"])
def test_change_feed(session, hudi_corpus, name):
    expected = pq.read_table(hudi_corpus.folder / f"{name}.expected.cdc.parquet")
    assert read_feed(session, hudi_corpus.unpack(name)) == feed(arrow_rows(expected))


@pytest.mark.parametrize("kept_bytes", [None, 0, 100])
def test_a_lost_or_cut_change_file_is_an_error(lakelet, hudi_corpus, kept_bytes):
    table = hudi_corpus.unpack("cow_v9_cdc")
    file = min(table.glob("part=a/.*.cdc"))
    if kept_bytes is None:
        file.unlink()
    else:
        file.write_bytes(file.read_bytes()[:kept_bytes])
    assert file.name in lakelet.error(f"SELECT * FROM {changes_of(table, 'cdc')}")


def test_changes_need_meta_columns(lakelet, hudi_corpus):
    table = hudi_corpus.unpack("cow_v8_simplekeygen_hivestyle_no_metafields")
    error = lakelet.error(f"SELECT * FROM {changes_of(table, 'latest_state')}")
    assert "hoodie.populate.meta.fields" in error


def test_capture_without_meta_columns_refuses_writes(lakelet, hudi_corpus):
    table = hudi_corpus.unpack("cow_v8_simplekeygen_hivestyle_no_metafields")
    with (table / ".hoodie/hoodie.properties").open("a") as properties:
        properties.write("hoodie.table.cdc.enabled=true\n")
    assert "no meta columns" in lakelet.error(f"DELETE FROM hudi.`{table}` WHERE id = 1")
