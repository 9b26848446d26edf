"""The benchmark's input files and its steps."""

from __future__ import annotations

import enum
import sys
from dataclasses import dataclass
from pathlib import Path

import duckdb

from devkit.cache import install_once, run

READ_RUNS = 9
OVERWRITTEN_YEAR = 1995
DELETE_CONDITION = "o_custkey % 100 = 0"
CLUSTER_COLUMN = "o_custkey"
DATA_COLUMNS = (
    "o_orderkey, o_custkey, o_orderstatus, o_totalprice, o_orderdate, o_orderpriority, o_clerk,"
    " o_shippriority, o_comment, ts"
)
COLUMNS = f"{DATA_COLUMNS}, o_year"
SCAN = "SELECT o_orderpriority, count(*), sum(o_totalprice), sum(ts) FROM t GROUP BY 1"
LOOKUP = f"SELECT {COLUMNS} FROM t WHERE o_orderkey = {{}}"


class Step(enum.StrEnum):
    """In the order in which they run on one table."""

    LOAD = "load"
    ONE_ROW = "1-row"
    FEW_ROWS = "0.1%"
    MANY_ROWS = "10%"
    SCAN = "scan"
    LOOKUP = "lookup"
    COMPACT = "compact"
    MERGE = "merge"
    DELETE = "delete"
    OVERWRITE = "overwrite"
    CLUSTER = "cluster"
    START_UP = "start-up"


UPSERTS = (Step.ONE_ROW, Step.FEW_ROWS, Step.MANY_ROWS)
READS = (Step.SCAN, Step.LOOKUP)
CORE_STEPS = (Step.LOAD, *UPSERTS, *READS, Step.COMPACT)

# For each run of a step, the shares of the table that it updates and adds. Zero updates one row.
_BATCHES = {
    Step.ONE_ROW: [(0.0, 0.0)] * 3,
    Step.FEW_ROWS: [(0.001, 0.0)],
    Step.MANY_ROWS: [(0.09, 0.01)],
    Step.MERGE: [(0.009, 0.001)],
    Step.START_UP: [(0.0, 0.0)],
}


def connect_duckdb() -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    connection.execute("SET enable_progress_bar = false")
    return connection


@dataclass(frozen=True)
class Workload:
    """TPC-H `orders` with an ordering column `ts` and a partition column `o_year`."""

    folder: Path

    def inputs(self, step: Step) -> list[Path]:
        """One Parquet file for each run of the step."""
        return sorted(self.folder.glob(f"{step.name}-*.parquet"))

    def lookups(self) -> list[str]:
        return [LOOKUP.format(key) for key in (self.folder / "keys.txt").read_text().split()]


def prepare(scale: float) -> Workload:
    """Generates the inputs once for each scale. They are the same on every machine."""
    pins = [str(scale), Path(__file__).read_text()]
    return Workload(install_once("bench-inputs", pins, lambda folder: _generate(folder, scale)))


def _generate(folder: Path, scale: float) -> None:
    generator = Path(sys.executable).with_name("tpchgen-cli")
    run(generator, "parquet", "-s", str(scale), "--tables=orders", f"--output-dir={folder}")
    db = connect_duckdb()
    db.execute(f"SET temp_directory = '{folder}/spill'")
    db.execute(
        "CREATE TABLE t AS SELECT *, 0::BIGINT AS ts, year(o_orderdate)::INT AS o_year"
        f" FROM '{folder}/orders.parquet'"
    )
    (folder / "orders.parquet").unlink()
    [(count, last_key)] = db.sql("SELECT count(*), max(o_orderkey) FROM t").fetchall()

    def save(step: Step, index: int, query: str) -> None:
        db.execute(f"COPY ({query}) TO '{folder}/{step.name}-{index}.parquet' (COMPRESSION zstd)")

    def sample(rows: int, seed: int, key: str = "o_orderkey") -> str:
        return f"""(
            SELECT * REPLACE ({key} AS o_orderkey, {seed}::BIGINT AS ts,
                              (o_totalprice + {seed})::DECIMAL(15, 2) AS o_totalprice)
            FROM t ORDER BY hash(t.o_orderkey * 100 + {seed}) LIMIT {rows})"""

    save(Step.LOAD, 0, "FROM t")
    batches = [(step, shares) for step, runs in _BATCHES.items() for shares in runs]
    for seed, (step, (updated, added)) in enumerate(batches, start=1):
        old = sample(max(1, round(count * updated)), seed)
        new = sample(round(count * added), seed, key=f"o_orderkey + {last_key * seed}")
        save(step, seed, f"{old} UNION ALL {new}")
    save(Step.OVERWRITE, 0, f"FROM t WHERE o_year = {OVERWRITTEN_YEAR}")
    keys = db.sql(f"SELECT o_orderkey FROM {sample(READ_RUNS, 0)}").fetchall()
    (folder / "keys.txt").write_text("\n".join(str(key) for (key,) in keys))
