"""Spark 2, and later releases in their LEGACY mode, count early days in the Julian calendar."""

import pytest

MOMENTS = [
    "0001-01-01 00:00:00",
    "1000-02-28 12:30:00.000001",
    "1000-03-01 00:00:00",
    "1582-10-04 23:59:59",
    "1582-10-15 00:00:00",
    "2024-02-29 01:02:03",
]
TEXTS = "id, string(d), string(t), string(nested[0].d)"


def write_legacy(spark, folder, kind, zone):
    spark.sql(f"SET spark.sql.session.timeZone={zone}")
    for setting in ("datetimeRebaseModeInWrite", "int96RebaseModeInWrite"):
        spark.sql(f"SET spark.sql.parquet.{setting}=LEGACY")
    spark.sql("SET hoodie.spark.sql.insert.into.operation=bulk_insert")
    spark.sql(
        "CREATE TABLE t (id INT, n INT, d DATE, t TIMESTAMP, nested ARRAY<STRUCT<d: DATE>>, p INT)"
        f" USING hudi PARTITIONED BY (p) LOCATION '{folder}'"
        f" TBLPROPERTIES (type = '{kind}', primaryKey = 'id')"
    )
    rows = ", ".join(
        f"({number}, 0, DATE '{moment[:10]}', TIMESTAMP '{moment}',"
        f" array(named_struct('d', DATE '{moment[:10]}')), {number // 2})"
        for number, moment in enumerate(MOMENTS)
    )
    spark.sql(f"INSERT INTO t VALUES {rows}")


@pytest.mark.parametrize("spark", ["spark3", "spark4"], indirect=True)
def test_early_days_keep_their_names(lakelet, spark, tmp_path):
    folder = tmp_path / "t"
    table = f"hudi.`{folder}`"
    write_legacy(spark, folder, "cow", "UTC")
    expected = [(number, text[:10], text, text[:10]) for number, text in enumerate(MOMENTS)]
    assert spark.sorted_rows(f"SELECT {TEXTS} FROM t") == expected
    assert lakelet.read(folder, TEXTS) == expected
    for number, moment in enumerate(MOMENTS):
        assert lakelet.rows(
            f"SELECT id FROM {table} WHERE d = DATE '{moment[:10]}' AND t = TIMESTAMP '{moment}'"
        ) == [(number,)]

    lakelet.sql(f"UPDATE {table} SET n = 1 WHERE id = 0")
    assert lakelet.read(folder, TEXTS) == expected


def test_early_times_of_another_zone_are_refused(lakelet, spark4, tmp_path):
    folder = tmp_path / "t"
    write_legacy(spark4, folder, "cow", "Europe/Paris")
    assert lakelet.read(folder, "string(d)") == [(text[:10],) for text in MOMENTS]
    assert "Europe/Paris" in lakelet.error(f"SELECT t FROM hudi.`{folder}`")
