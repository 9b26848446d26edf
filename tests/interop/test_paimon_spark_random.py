"""Spark reads what random statements leave in each kind of Paimon table."""

from interop.model import Model, Row
from interop.paimon_kinds import KINDS, create_statement, each_of
from interop.test_random_statements import lakelet_step

MAINTAINED = {
    "manifest.merge-min-count": "4",
    "snapshot.num-retained.min": "2",
    "snapshot.num-retained.max": "2",
}


@each_of(KINDS)
def test_spark_reads_the_models_rows(session, paimon2, properties):
    session.sql("USE paimon")
    session.sql(create_statement(properties | MAINTAINED))
    model = Model(f"spark {properties}", old_inserts=False)
    for _ in range(3):
        for _ in range(10):
            session.sql(lakelet_step(model, ["RUN COMPACTION ON t", "REFRESH TABLE t"]).sql)
        assert paimon2.sorted_rows(f"SELECT {', '.join(Row._fields)} FROM t") == model.rows()
