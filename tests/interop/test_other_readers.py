"""Readers other than Spark."""

import hudi
import pyarrow as pa
import pytest

from drivers.rows import arrow_rows, sort_rows
from interop.hudi_tables import both_types, create_statement
from interop.model import Model, Row


@both_types
@pytest.mark.parametrize("version", [6, 8, 9])
def test_the_hudi_package_from_pypi_reads_our_tables(lakelet, table_type, version):
    lakelet.sql(create_statement(table_type, version))
    model = Model(seed=4, old_inserts=False)
    for make_statement in (model.upsert, model.upsert, model.merge, model.overwrite, model.update):
        lakelet.sql(make_statement().sql)
        batches = hudi.HudiTable(str(lakelet.path("t"))).read()
        rows = [row for b in batches for row in arrow_rows(pa.table(b).select(Row._fields))]
        assert sort_rows(rows) == model.rows()
