"""Tables and files in the shapes that only Java's writers produce."""

import pyarrow.parquet as pq

from interop.hudi_tables import NO_METADATA_TABLE, both_types, spark_settings, table_version

WRITE = "hoodie.datasource.write."
TYPES = {"cow": "COPY_ON_WRITE", "mor": "MERGE_ON_READ"}


def options(table_type, version=6, **more):
    return {
        **spark_settings(version),
        **NO_METADATA_TABLE,
        "hoodie.table.name": "t",
        WRITE + "table.type": TYPES[table_type],
        WRITE + "recordkey.field": "id",
        WRITE + "precombine.field": "ts",
        WRITE + "payload.class": "org.apache.hudi.common.model.DefaultHoodieRecordPayload",
        **more,
    }


def first_schema(table):
    return pq.read_metadata(min(table.glob("*.parquet"))).schema


def test_decimals_stored_as_integers_survive_a_rewrite(lakelet, spark3, tmp_path):
    table = tmp_path / "t"
    row = "SELECT {0} AS id, {1} AS ts, CAST({2} AS DECIMAL(5, 2)) AS m"
    bulk = {WRITE + "operation": "bulk_insert"}
    rows = row.format("explode(array(1, 2, 3))", 1, "-123.45")
    spark3.write(table, rows, options("cow", **bulk))
    # Spark's row writer does this when it is told not to use the legacy format.
    [base] = table.glob("*.parquet")
    pq.write_table(pq.read_table(base), base, store_decimal_as_integer=True, compression="none")
    (table / f".{base.name}.crc").unlink()
    assert first_schema(table).column(7).physical_type == "INT32"
    for commit in (table / ".hoodie").glob("*.commit"):
        commit.write_text(commit.read_text().replace("fileSizeInBytes", "formerSize"))
        (commit.parent / f".{commit.name}.crc").unlink()

    lakelet.sql(f"INSERT INTO hudi.`{table}` {row.format(1, 2, '0.01')}")
    spark3.write(table, row.format(2, 2, "9.99"), options("cow"))
    assert spark3.read(table, "id, m") == [(1, 0.01), (2, 9.99), (3, -123.45)]
    assert lakelet.read(table) == spark3.read(table)


def test_two_level_lists_survive_a_rewrite(lakelet, spark3, tmp_path):
    table = tmp_path / "t"
    spark3.write(table, "SELECT id, 1 AS ts, array(id, 7L) AS l FROM range(3)", options("cow"))
    assert first_schema(table).column(7).path == "l.array"
    lakelet.sql(f"UPDATE hudi.`{table}` SET l = array(9L) WHERE id = 1")
    assert spark3.read(table, "id, l") == lakelet.read(table, "id, l")
    spark3.write(table, "SELECT 2L AS id, 2 AS ts, array(8L) AS l", options("cow"))
    assert [list(tags) for _, tags in lakelet.read(table, "id, l")] == [[0, 7], [9], [8]]


@both_types
def test_keys_that_spark_stored_twice(lakelet, spark4, tmp_path, table_type):
    table = tmp_path / "t"
    rows = "SELECT id % 3 AS id, id AS n, 1 AS ts FROM range(6)"
    spark4.write(table, rows, options(table_type, 9, **{WRITE + "operation": "insert"}))
    assert lakelet.sql(f"DELETE FROM hudi.`{table}` WHERE n = 3").counts == {"deleted": 1}
    lakelet.sql(f"UPDATE hudi.`{table}` SET n = 40 WHERE n = 4")
    lakelet.sql(f"INSERT INTO hudi.`{table}` VALUES (2, 20, 2)")
    expected = [(0, 0), (1, 1), (1, 40), (2, 20)]
    assert spark4.read(table, "id, n") == lakelet.read(table, "id, n") == expected


def test_an_older_delete_marker_loses(lakelet, spark4, tmp_path):
    table = tmp_path / "t"
    row = "SELECT 1 AS id, {} AS ts, {} AS _hoodie_is_deleted"
    spark4.write(table, row.format(101, "false"), options("mor", 9))
    spark4.write(table, row.format(97, "true"), options("mor", 9))
    assert lakelet.sql(f"INSERT INTO hudi.`{table}` {row.format(98, 'true')}").counts == {
        "skipped": 1
    }
    assert lakelet.read(table, "ts") == [(101,)]
    # Our delete carries its ordering value, so Spark's older row does not undo it.
    lakelet.sql(f"INSERT INTO hudi.`{table}` {row.format(105, 'true')}")
    spark4.write(table, row.format(103, "false"), options("mor", 9))
    assert spark4.read(table) == lakelet.read(table) == []


@both_types
def test_a_global_index_moves_keys(lakelet, spark4, tmp_path, table_type):
    table = tmp_path / "t"
    index = {"hoodie.index.type": "GLOBAL_SIMPLE"}
    settings = options(table_type, 9, **index, **{WRITE + "partitionpath.field": "p"})
    spark4.write(table, "SELECT id, 5 AS ts, 'a' AS p FROM range(3)", settings)
    lakelet.conf |= index
    moves = lakelet.sql(f"INSERT INTO hudi.`{table}` VALUES (0, 6, 'b'), (1, 4, 'b'), (2, 6, 'b')")
    assert moves.counts == {"updated": 2, "skipped": 1}
    spark4.write(table, "SELECT 2L AS id, 7 AS ts, 'c' AS p", settings)
    assert spark4.read(table) == lakelet.read(table) == [(0, 6, "b"), (1, 5, "a"), (2, 7, "c")]


def test_old_table_versions(lakelet, spark3, tmp_path):
    table = tmp_path / "t"
    settings = options("mor", **{WRITE + "partitionpath.field": "p"})
    spark3.write(table, "SELECT id, 1 AS ts, 'a' AS p FROM range(3)", settings)
    spark3.adopt(table)
    spark3.set(NO_METADATA_TABLE)
    for version, name in reversed(list(enumerate(["ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE"]))):
        spark3.sql(f"CALL downgrade_table(table => 't', to_version => '{name}')")
        assert table_version(table) == version
        change = f"""MERGE INTO hudi.`{table}` t USING (SELECT explode(array(0, 1, 9)) AS id) s
            ON t.id = s.id WHEN MATCHED AND t.id = 0 THEN DELETE
            WHEN MATCHED THEN UPDATE SET ts = ts + 1 WHEN NOT MATCHED AND s.id = 9 THEN
            INSERT (id, ts, p) VALUES (9, 1, 'b')"""
        if version >= 4:
            lakelet.sql(change)
        else:
            assert f"version, {version}, is older" in lakelet.error(change)
        assert lakelet.read(table, "id, ts") == spark3.read(table, "id, ts")
    assert lakelet.read(table, "id, ts") == [(1, 3), (2, 1), (9, 2)]


def millis_table(session, folder, options, rows):
    """Writes through Hudi's Java client, as Flink does, with a timestamp-millis ordering field."""
    java = session._jvm
    hudi = java.org.apache.hudi
    schema = """{"type": "record", "name": "r", "fields": [{"name": "id", "type": "int"},
        {"name": "ts", "type": {"type": "long", "logicalType": "timestamp-millis"}}]}"""
    properties = java.java.util.Properties()
    for name, value in options.items():
        properties.setProperty(name, value)
    context = session.sparkContext._jsc
    hudi.common.table.HoodieTableMetaClient.withPropertyBuilder().fromProperties(
        properties
    ).initTable(hudi.hadoop.fs.HadoopFSUtils.getStorageConf(context.hadoopConfiguration()), folder)
    builder = hudi.config.HoodieWriteConfig.newBuilder().withProperties(properties)
    client = hudi.client.SparkRDDWriteClient(
        hudi.client.common.HoodieSparkEngineContext(context),
        builder.withPath(folder).withSchema(schema).forTable("t").build(),
    )
    for id, millis in rows:
        row = java.org.apache.avro.generic.GenericData.Record(
            java.org.apache.avro.Schema.Parser().parse(schema)
        )
        row.put("id", id)
        row.put("ts", millis)
        records = java.java.util.ArrayList()
        payload = hudi.common.model.DefaultHoodieRecordPayload(row, millis)
        records.add(
            hudi.common.model.HoodieAvroRecord(hudi.common.model.HoodieKey(str(id), ""), payload)
        )
        client.upsert(context.parallelize(records, 1), client.startCommit()).collect()
    client.close()


def test_ordering_by_milliseconds(lakelet, spark3, tmp_path):
    table = tmp_path / "t"
    settings = {
        "hoodie.table.name": "t",
        "hoodie.table.type": "MERGE_ON_READ",
        "hoodie.table.recordkey.fields": "id",
        "hoodie.table.precombine.field": "ts",
        "hoodie.compaction.payload.class": "org.apache.hudi.common.model.DefaultHoodieRecordPayload",
        "hoodie.embed.timeline.server": "false",
        **NO_METADATA_TABLE,
    }
    spark3.call(millis_table, str(table), settings, [(1, 1700000000000), (1, 1700000000123)])
    assert list(table.glob(".*.log.*"))
    assert lakelet.read(table) == [(1, "2023-11-14 22:13:20.123")]
    lakelet.sql(f"RUN COMPACTION ON hudi.`{table}`")
    assert lakelet.read(table) == [(1, "2023-11-14 22:13:20.123")]
    lakelet.sql(f"INSERT INTO hudi.`{table}` VALUES (1, TIMESTAMP '2023-11-14 22:13:20.124')")
    assert lakelet.read(table) == [(1, "2023-11-14 22:13:20.124")]
