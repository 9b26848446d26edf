"""Seeded random statements against a plain model. A failure prints the statements that led to it.

LAKELET_SEEDS=500 runs more sequences of each kind.
"""

import os

import pytest

from interop.hudi_tables import both_types, create_shared, create_statement, spark_and_version
from interop.model import ALL_KINDS, IDS, PORTABLE_KINDS, Model, Statement, run

SEEDS = int(os.environ.get("LAKELET_SEEDS", "8"))

SERVICES = {
    "cow": ["RUN CLEAN ON t", "RUN ARCHIVELOG ON t"],
    "mor": ["RUN CLEAN ON t", "RUN ARCHIVELOG ON t", "RUN COMPACTION ON t"],
}
CLUSTERING = "CALL run_clustering(table => 't', order => 'amount')"
SHORT_HISTORY = {
    "hoodie.cleaner.commits.retained": "2",
    "hoodie.keep.min.commits": "4",
    "hoodie.keep.max.commits": "5",
}
# Seeds take these in turn.
PROPERTIES = [
    {},
    SHORT_HISTORY,
    {"hoodie.metadata.enable": "true"},
    {"hoodie.metadata.enable": "true", **SHORT_HISTORY},
    {"hoodie.index.type": "BUCKET", "hoodie.bucket.index.num.buckets": "3"},
    {"hoodie.parquet.small.file.limit": "0", **SHORT_HISTORY},
    {"hoodie.logfile.data.block.format": "avro"},
]


def lakelet_step(model, services):
    if model.random.random() < 0.2:
        return Statement(model.random.choice(services))
    return model.choose(ALL_KINDS)


def check(session, model):
    rows = model.rows()
    assert session.sorted_rows("SELECT * FROM t") == rows
    # A filter must not bring back a row that a later one superseded.
    id, amount = model.random.choice(IDS), model.random.randrange(100)
    assert session.sorted_rows(f"FROM t WHERE id = {id}") == [r for r in rows if r[0] == id]
    matching = sum(row[1] < amount for row in rows)
    assert session.value(f"SELECT count(*) FROM t WHERE amount < {amount}") == matching


@both_types
@pytest.mark.parametrize("version", [6, 9])
@pytest.mark.parametrize("seed", range(SEEDS))
def test_lakelet_alone(session, table_type, version, seed):
    properties = PROPERTIES[seed % len(PROPERTIES)]
    services = list(SERVICES[table_type])
    if "hoodie.index.type" not in properties:
        services.append(CLUSTERING)
    if table_type == "mor" and seed % 2:
        services.append("SCHEDULE COMPACTION ON t")
    run(Statement(create_statement(table_type, version, **properties)), session)
    model = Model(f"{table_type} {version} {seed}")
    for _ in range(50):
        run(lakelet_step(model, services), session)
        check(session, model)


@both_types
@spark_and_version(("spark3", 6), ("spark4", 9))
@pytest.mark.parametrize("seed", range(max(1, SEEDS // 8)))
def test_with_spark_in_between(lakelet, session, spark, table_type, version, seed):
    table = create_shared(lakelet, spark, table_type, version, **SHORT_HISTORY)
    spark.set({**SHORT_HISTORY, "hoodie.compact.inline.max.delta.commits": "1"})
    model = Model(f"{table_type} {version} {seed}", old_inserts=False)
    spark_services = ["CALL run_clean(table => 't', retain_commits => 2)"]
    if table_type == "mor":
        spark_services.insert(0, "CALL run_compaction(op => 'scheduleandexecute', table => 't')")
    run(model.upsert(), session)
    for turn in range(12):
        for _ in range(3):
            run(lakelet_step(model, [*SERVICES[table_type], CLUSTERING]), session)
        assert spark.read(table) == model.rows()
        for text in spark_services if turn % 4 == 3 else [model.choose(PORTABLE_KINDS).sql]:
            print(f"-- Spark: {text};")
            spark.sql(text)
        check(session, model)
    assert spark.read(table) == model.rows()
