"""A missing or damaged file gives an error that names it, never other rows."""

import pytest

from harness.corpus import needs_corpus

pytestmark = needs_corpus

DAMAGES = {
    "missing": None,
    "emptied": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "zeroed_end": lambda data: data[:20] + bytes(len(data) - 20),
}


def check_refused(lakelet, folder, file, damage):
    whole = file.read_bytes()
    file.unlink()
    if damage:
        file.write_bytes(damage(whole))
    assert file.name in lakelet.error(f"SELECT * FROM hudi.`{folder}`")
    file.write_bytes(whole)


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("cow_v8_nonpartitioned", "*.parquet"),
        ("cow_v9_orc", "**/*.orc"),
        ("mor_v9_parquet_log_block", "*.parquet"),
        ("mor_v9_parquet_log_block", ".*.log.*"),
        ("mor_v6_trips_8i3d", "*/.*.log.*"),
        ("mor_v6_hfile", "**/*.hfile"),
        ("mor_v6_trips_8i3d", ".hoodie/hoodie.properties"),
    ],
)
def test_the_newest_file(lakelet, hudi_corpus, name, pattern):
    folder = hudi_corpus.unpack(name)
    files = [
        file
        for file in folder.glob(pattern)
        if file.suffix != ".crc" and "metadata" not in str(file.relative_to(folder))
    ]
    newest = max(files, key=lambda file: file.name.rpartition("_")[2])
    for damage in DAMAGES.values():
        check_refused(lakelet, folder, newest, damage)


@pytest.mark.parametrize("version", [6, 9])
def test_a_block_that_no_longer_names_its_commit(lakelet, version):
    lakelet.sql(
        "CREATE TABLE t (id INT, n INT) USING hudi TBLPROPERTIES"
        f" (type = 'mor', primaryKey = 'id', 'hoodie.write.table.version' = '{version}');"
        "INSERT INTO t VALUES (1, 0), (2, 0);"
        "MERGE INTO t USING (SELECT 1 AS id UNION SELECT 2) s ON t.id = s.id"
        " WHEN MATCHED AND s.id = 1 THEN UPDATE SET n = 1 WHEN MATCHED THEN DELETE"
    )
    instant = lakelet.rows("CALL show_commits(table => 't')")[0][0].encode()
    [log] = lakelet.path("t").glob(".*.log.*")

    def without_last_block(data):
        return data[: data.rindex(b"#HUDI#")].ljust(len(data), b"\0")

    for damage in (lambda data: data.replace(instant, b"3" + instant[1:]), without_last_block):
        check_refused(lakelet, lakelet.path("t"), log, damage)
    assert lakelet.rows("SELECT * FROM t") == [(1, 1)]


def test_a_damaged_commit(lakelet, hudi_corpus):
    folder = hudi_corpus.unpack("mor_v9_txns_simple_meta")
    clustering = max(folder.glob(".hoodie/timeline/*.replacecommit"))
    for how in ("emptied", "cut", "zeroed", "zeroed_end"):
        check_refused(lakelet, folder, clustering, DAMAGES[how])
