"""Creating a Hudi table that both engines know as `t`."""

import pytest

from interop.model import COLUMNS

both_types = pytest.mark.parametrize("table_type", ["cow", "mor"])

NO_METADATA_TABLE = {"hoodie.metadata.enable": "false"}


def spark_and_version(*pairs):
    return pytest.mark.parametrize(("spark", "version"), pairs, indirect=["spark"])


def create_statement(table_type, version=6, columns=COLUMNS, key="id", partitions="part", **more):
    properties = {"type": table_type, "hoodie.write.table.version": version, **more}
    if key:
        properties |= {"primaryKey": key, "preCombineField": "ts"}
    listed = ", ".join(f"'{name}' = '{value}'" for name, value in properties.items())
    partitioning = f"PARTITIONED BY ({partitions})" if partitions else ""
    return f"CREATE TABLE t ({columns}) USING hudi {partitioning} TBLPROPERTIES ({listed})"


def spark_settings(version):
    """Makes Spark's INSERT an upsert, and leaves the table's version and its logs alone."""
    return {
        "hoodie.spark.sql.insert.into.operation": "upsert",
        "hoodie.write.table.version": str(version),
        "hoodie.write.auto.upgrade": "false",
        "hoodie.compact.inline": "false",
    }


def create_shared(lakelet, spark, table_type, version, **shape):
    """Lakelet creates the table, and Spark adopts it and writes no metadata table."""
    lakelet.sql(create_statement(table_type, version, **shape))
    spark.set(spark_settings(version) | NO_METADATA_TABLE)
    spark.adopt(lakelet.path("t"))
    return lakelet.path("t")


def table_version(table):
    lines = (table / ".hoodie/hoodie.properties").read_text().splitlines()
    [version] = [line.split("=")[1] for line in lines if line.startswith("hoodie.table.version=")]
    return int(version)
