"""TPC-H on changed Hudi tables gives what plain DuckDB gives on its own."""

import subprocess
import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

QUERIES = Path(__file__).with_name("tpch.sql").read_text().split(";")[:-1]
KEYS = {
    "region": "r_regionkey",
    "nation": "n_nationkey",
    "supplier": "s_suppkey",
    "customer": "c_custkey",
    "part": "p_partkey",
    "partsupp": "ps_partkey,ps_suppkey",
    "orders": "o_orderkey",
    "lineitem": "l_orderkey,l_linenumber",
}
PARTITIONS = {"orders": "PARTITIONED BY (o_orderstatus)", "lineitem": "PARTITIONED BY (l_shipmode)"}
CHANGES = [
    "UPDATE lineitem SET l_discount = 0.06 WHERE l_orderkey % 13 = 0",
    "DELETE FROM lineitem WHERE l_orderkey % 101 = 0",
    "UPDATE orders SET o_orderpriority = '1-URGENT' WHERE o_custkey % 7 = 0",
]


def comparable(value):
    """Spark's averages and quotients of decimals have six places, where DuckDB's are doubles."""
    if isinstance(value, float):
        return pytest.approx(value, abs=1e-6)
    if isinstance(value, Decimal):
        return float(value)
    return str(value) if isinstance(value, date) else value


@pytest.mark.parametrize("kind", ["cow", "mor"])
def test_all_queries(session, tmp_path, kind):
    generator = Path(sys.executable).with_name("tpchgen-cli")
    subprocess.run([generator, "parquet", "-s", "0.01", f"--output-dir={tmp_path}"], check=True)
    judge = duckdb.connect(config={"autoinstall_known_extensions": False})
    for table, key in KEYS.items():
        judge.execute(f"CREATE TABLE {table} AS FROM '{tmp_path}/{table}.parquet'")
        session.sql(
            f"CREATE TABLE {table} USING hudi {PARTITIONS.get(table, '')}"
            f" TBLPROPERTIES (type = '{kind}', primaryKey = '{key}')"
            f" AS SELECT * FROM parquet.`{tmp_path}/{table}.parquet`"
        )
    for change in CHANGES:
        judge.execute(change)
        session.sql(change)

    assert len(QUERIES) == 22
    for query in QUERIES:
        expected = [tuple(map(comparable, row)) for row in judge.execute(query).fetchall()]
        assert expected, query
        assert expected != [(None,)], query
        found = [
            tuple(float(value) if isinstance(value, Decimal) else value for value in row)
            for row in session.rows(query)
        ]
        assert found == expected, query
