"""delta-rs: another format, and the fastest native copy-on-write writer that we know of."""

from __future__ import annotations

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, QueryBuilder, WriterProperties, write_deltalake

from bench.engines.engine import Engine
from bench.workload import Step
from drivers.rows import Row, arrow_rows

_ZSTD = WriterProperties(compression="ZSTD")


class DeltaRs(Engine):
    def __init__(self, folder: Path) -> None:
        self.table = folder / "t"

    def write(self, step: Step, source: Path | None) -> None:
        if step == Step.LOAD:
            file = pq.ParquetFile(source)
            rows = pa.RecordBatchReader.from_batches(file.schema_arrow, file.iter_batches())
            write_deltalake(self.table, rows, partition_by=["o_year"], writer_properties=_ZSTD)
            self._delta = DeltaTable(self.table)
            return
        self._delta.merge(
            pq.read_table(source),
            "t.o_year = s.o_year AND t.o_orderkey = s.o_orderkey",
            source_alias="s",
            target_alias="t",
            writer_properties=_ZSTD,
            # Lets it skip files by the source's range of partitions and keys.
            streamed_exec=False,
        ).when_matched_update_all("s.ts >= t.ts").when_not_matched_insert_all().execute()

    def _select(self, text: str) -> pa.Table:
        return pa.table(QueryBuilder().register("t", self._delta).execute(text).read_all())

    def query(self, text: str) -> list[Row]:
        return arrow_rows(self._select(text))

    def export(self, folder: Path) -> None:
        pq.write_table(self._select("SELECT * FROM t"), folder / "rows.parquet")

    def close(self) -> None:
        del self._delta
