"""Comparisons with Spark mean something only if its driver reports rows and errors faithfully."""

from decimal import Decimal

import pytest

from drivers.spark import SparkError

both_sparks = pytest.mark.parametrize("spark", ["spark4", "spark3"], indirect=True)


@both_sparks
def test_values_arrive_in_the_common_form(spark):
    assert spark.sql("""
        SELECT 0.1F, 12.30, 1234567890123456789.123, double('NaN'), DATE '2024-01-02', X'00FF',
               TIMESTAMP '2024-01-02 03:04:00.120', map(1, array(named_struct('a', NULL)))
    """) == [
        (
            *(0.1, 12.3, Decimal("1234567890123456789.123"), "NaN", "2024-01-02", "AP8="),
            *("2024-01-02 03:04:00.12", {"1": [{"a": None}]}),
        )
    ]


@both_sparks
def test_errors_arrive_with_their_cause(spark):
    with pytest.raises(SparkError, match="no_such_table"):
        spark.sql("SELECT * FROM no_such_table")


def test_java_classes_can_be_called(spark4):
    def newest_table_version(session):
        return session._jvm.org.apache.hudi.common.table.HoodieTableVersion.current().versionCode()

    assert spark4.call(newest_table_version) == 9


@both_sparks
@pytest.mark.parametrize("value", [1, 2])
def test_each_test_has_its_own_catalog(spark, value):
    spark.sql(f"CREATE TABLE default.t USING parquet AS SELECT {value} AS value")
    assert spark.sql("SELECT * FROM t") == [(value,)]
    assert spark.path("t").is_dir()
