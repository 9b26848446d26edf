"""paimon-rust, through its Python package. It gets each input as one batch, and never compacts."""

from __future__ import annotations

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pypaimon_rust.datafusion import PaimonCatalog, SQLContext

from bench.engines.engine import Engine
from bench.engines.statements import TableKind
from bench.workload import Step
from drivers.rows import Row, arrow_rows

_TYPES = {"int32": "INT", "int64": "BIGINT", "string": "STRING", "date32[day]": "DATE"}


def _column(field: pa.Field) -> str:
    return f"{field.name} {_TYPES.get(str(field.type), str(field.type).replace('128', ''))}"


class PaimonRust(Engine):
    def __init__(self, folder: Path, kind: TableKind) -> None:
        self.table = kind.location(folder)
        self._kind = kind
        self._options = {"warehouse": str(folder / "warehouse")}
        self._context = SQLContext()
        self._context.register_catalog("paimon", self._options)

    def _create(self, columns: pa.Schema) -> None:
        options = dict(self._kind.properties)
        key = options.pop("primary-key")
        self._context.sql(
            f"CREATE TABLE t ({', '.join(map(_column, columns))}, PRIMARY KEY ({key}))"
            " PARTITIONED BY (o_year)"
            f" WITH ({', '.join(f'{k!r} = {v!r}' for k, v in options.items())})"
        )
        self._paimon = PaimonCatalog(self._options).get_table("default.t")

    def write(self, step: Step, source: Path | None) -> None:
        rows = pq.read_table(source).combine_chunks()
        if step == Step.LOAD:
            self._create(rows.schema)
        builder = self._paimon.new_batch_write_builder()
        writer = builder.new_write()
        for batch in rows.to_batches():
            writer.write_arrow(batch)
        builder.new_commit().commit(writer.prepare_commit())

    def _select(self, text: str) -> pa.Table:
        return pa.Table.from_batches(self._context.sql(text))

    def query(self, text: str) -> list[Row]:
        return [row for b in self._context.sql(text) for row in arrow_rows(pa.table(b))]

    def export(self, folder: Path) -> None:
        pq.write_table(self._select("SELECT * FROM t"), folder / "rows.parquet")

    def close(self) -> None:
        del self._context
