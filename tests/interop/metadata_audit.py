"""Compares a metadata table, as Hudi's own reader merges it, with the table that it describes.

These are the checks of HoodieMetadataTableValidator, which Hudi's Spark bundles do not contain.
"""

import pyarrow.compute
import pyarrow.parquet

_FROM_STORAGE = {"hoodie.metadata.enable": "false"}


def indexes(table):
    """The finished indexes that `hoodie.properties` lists."""
    for line in (table / ".hoodie/hoodie.properties").read_text().splitlines():
        name, _, value = line.partition("=")
        if name == "hoodie.table.metadata.partitions":
            return set(value.split(",")) - {""}
    return set()


def _stored_files(table):
    return {
        (marker.parent.relative_to(table).as_posix(), file.name, file.stat().st_size)
        for marker in table.rglob(".hoodie_partition_metadata")
        if ".hoodie" not in marker.relative_to(table).parts
        for file in marker.parent.iterdir()
        if file.suffix != ".crc" and (file.suffix == ".parquet" or ".log." in file.name)
    }


def _audit_files(spark, table):
    listed = spark.sql(
        "SELECT key, name, file.size FROM loaded "
        "LATERAL VIEW explode(filesystemMetadata) AS name, file "
        "WHERE type = 2 AND NOT file.isDeleted"
    )
    # Hudi 0.15 lists a log that it has rolled back as one byte long.
    rolled_back = {name for _, name, size in listed if size == 1}
    differing = {file for file in set(listed) ^ _stored_files(table) if file[1] not in rolled_back}
    assert not differing, sorted(differing)


def _bounds(spark, record_type):
    """By file or partition, for the INT column `id`."""
    rows = spark.sql(
        "SELECT s.fileName, s.minValue.member1.value, s.maxValue.member1.value, s.valueCount "
        f"FROM (SELECT ColumnStatsMetadata s FROM loaded WHERE type = {record_type}) "
        "WHERE s.columnName = 'id' AND NOT s.isDeleted"
    )
    return {name: tuple(bounds) for name, *bounds in rows}


def _audit_statistics(spark, table, locations):
    of_files = _bounds(spark, 3)
    stored = {name: table / partition / name for partition, name, _ in _stored_files(table)}
    assert of_files.keys() <= stored.keys()
    for name in {name for *_, name in locations if name.endswith(".parquet")} & stored.keys():
        ids = pyarrow.parquet.ParquetFile(stored[name]).read(["id"])["id"]
        bounds = pyarrow.compute.min_max(ids).as_py()
        assert of_files[name] == (bounds["min"], bounds["max"], len(ids))
    if "partition_stats" in indexes(table):
        of_partitions = _bounds(spark, 6)
        for key, partition, _ in locations:
            assert of_partitions[partition][0] <= int(key) <= of_partitions[partition][1]


def _audit_record_index(spark, locations):
    found = spark.sql(
        "SELECT key, r.partitionName, CASE r.fileIdEncoding WHEN 1 THEN r.fileId ELSE "
        "format_string('%016x%016x%d', r.fileIdHighBits, r.fileIdLowBits, r.fileIndex) END "
        "FROM (SELECT key, recordIndexMetadata r FROM loaded WHERE type = 5)"
    )
    assert sorted((key, part, file_id.replace("-", "")) for key, part, file_id in found) == sorted(
        (key, part, name.lstrip(".").split("_")[0].replace("-", ""))
        for key, part, name in locations
    )


def _intern_metadata_schema(session):
    """Hudi 1.2.1 merges metadata records, even its own, only if this very object is interned."""
    hudi = session._jvm.org.apache.hudi
    avro = hudi.avro.AvroSchemaCache.intern(hudi.avro.model.HoodieMetadataRecord.getClassSchema())
    schemas = hudi.common.schema
    session.pinned = schemas.HoodieSchemaCache.intern(schemas.HoodieSchema.fromAvroSchema(avro))


def audit(spark, table):
    """For a table whose key is the INT column `id`."""
    if spark.hudi_version != "0.15.0":
        spark.call(_intern_metadata_schema)
    columns = "_hoodie_record_key, _hoodie_partition_path, _hoodie_file_name"
    locations = spark.read(table, columns, _FROM_STORAGE)
    spark.read(table / ".hoodie/metadata", "key", where="false")
    _audit_files(spark, table)
    if "column_stats" in indexes(table):
        _audit_statistics(spark, table, locations)
    if "record_index" in indexes(table):
        _audit_record_index(spark, locations)
