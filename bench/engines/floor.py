"""The floor: DuckDB on plain zstd Parquet, with no keys, commits or merging."""

from __future__ import annotations

from pathlib import Path

from bench import model
from bench.engines.engine import Engine
from bench.workload import Step, connect_duckdb
from drivers.rows import Row


class Floor(Engine):
    def __init__(self, folder: Path) -> None:
        self.table = folder / "t"
        self._db = connect_duckdb()

    def write(self, step: Step, source: Path | None) -> None:
        self._db.execute(
            f"COPY (FROM '{source}') TO '{self.table}'"
            " (FORMAT parquet, COMPRESSION zstd, PARTITION_BY o_year)"
        )
        self._db.execute(
            f"CREATE VIEW t AS FROM read_parquet('{self.table}/*/*.parquet',"
            " hive_types = {o_year: INT})"
        )

    def query(self, text: str) -> list[Row]:
        return model.query(self._db, text)

    def export(self, folder: Path) -> None:
        self._db.execute(f"COPY t TO '{folder}/rows.parquet'")

    def close(self) -> None:
        self._db.close()
