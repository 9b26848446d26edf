import shutil
import time

import pytest

from drivers.lakelet import LakeletError

NEW = "CREATE TABLE {} USING hudi {} AS SELECT 1 AS id"


def test_reading_creates_nothing(lakelet):
    assert lakelet.rows("SHOW DATABASES; SHOW TABLES; SELECT 1") == [("default",), (1,)]
    assert "table default.t does not exist" in lakelet.error("SELECT * FROM t")
    assert list(lakelet.warehouse.parent.iterdir()) == []


def test_databases_and_names_in_any_case(lakelet):
    lakelet.sql(f"CREATE DATABASE Shop; USE SHOP; {NEW.format('Items', '')}")
    assert (lakelet.path("items", "shop") / ".hoodie").is_dir()
    assert lakelet.rows("SHOW DATABASES LIKE 's*|x'; SHOW TABLES IN shop") == [
        ("shop",),
        ("items",),
    ]
    assert lakelet.value("SELECT * FROM spark_catalog.shop.ITEMS") == 1
    assert lakelet.value("USE spark_catalog.shop; SELECT * FROM items") == 1
    assert lakelet.value("USE shop; SELECT current_database()") == "shop"
    assert lakelet.run("--database", "shop", "-e", "SELECT * FROM items").stdout == "1\n"
    for statement, message in {
        "CREATE DATABASE shop": "already exists",
        "USE nope": "database nope does not exist",
        "SELECT * FROM other.shop.items": "catalog other does not exist",
        "DROP DATABASE shop": "CASCADE",
        "DROP DATABASE default CASCADE": "cannot be dropped",
    }.items():
        assert message in lakelet.error(statement), statement
    lakelet.sql("CREATE DATABASE IF NOT EXISTS shop; DROP DATABASE shop CASCADE")
    assert list(lakelet.warehouse.iterdir()) == []


def test_dropping_a_database_spares_what_is_not_its_own(lakelet):
    lakelet.sql(f"CREATE DATABASE d; {NEW.format('d.t', '')}")
    (lakelet.warehouse / "d.db/notes.txt").write_text("mine")
    assert "notes.txt" in lakelet.error("DROP DATABASE d CASCADE")
    assert lakelet.value("SELECT * FROM d.t") == 1


@pytest.mark.parametrize("name", ["`../out`", "`a/b`", "`.lakelet`", "`x.db`", "``"])
def test_names_stay_inside_the_warehouse(lakelet, name):
    assert "not a valid name" in lakelet.error(NEW.format(name, ""))
    assert "not a valid name" in lakelet.error(f"CREATE DATABASE {name}")
    assert list(lakelet.warehouse.parent.iterdir()) == []


def test_a_table_folder_put_into_the_warehouse_is_found(lakelet):
    lakelet.sql(NEW.format("t", ""))
    shutil.copytree(lakelet.path("t"), lakelet.warehouse / "Other.db/Copy")
    (lakelet.warehouse / "not_a_table").mkdir()
    assert lakelet.rows("SHOW TABLES; SELECT * FROM other.copy") == [("t",), (1,)]


def test_dropping_deletes_managed_and_purged_data_only(lakelet, tmp_path):
    location = f"LOCATION '{tmp_path}/out'"
    lakelet.sql(f"{NEW.format('m', '')}; {NEW.format('e', location)}; DROP TABLE m; DROP TABLE e")
    assert not lakelet.path("m").exists()
    assert lakelet.value(f"CREATE TABLE again USING hudi {location}; SELECT * FROM again") == 1
    lakelet.sql("DROP TABLE IF EXISTS again_ro; DROP TABLE IF EXISTS nope")
    assert "only a view" in lakelet.error("DROP TABLE again_rt PURGE")
    lakelet.sql("DROP TABLE again PURGE")
    assert not (tmp_path / "out").exists()
    assert lakelet.rows("SHOW TABLES") == []


def test_purge_spares_a_folder_that_is_no_longer_the_table(lakelet, tmp_path):
    lakelet.sql(NEW.format("e", f"LOCATION '{tmp_path}/out'"))
    shutil.rmtree(tmp_path / "out/.hoodie")
    assert "nothing was deleted" in lakelet.sql("DROP TABLE e PURGE").stderr
    assert list((tmp_path / "out").glob("*.parquet"))


@pytest.mark.parametrize("name", ["t", "other"])
def test_an_external_table_inside_the_warehouse_never_turns_managed(lakelet, name):
    location = f"LOCATION '{lakelet.path('t')}'"
    assert lakelet.rows(f"{NEW.format(name, location)}; SHOW TABLES") == [(name,)]
    assert lakelet.rows(f"DROP TABLE {name}; DROP TABLE IF EXISTS t; SHOW TABLES") == []
    assert str(lakelet.path("t")) in lakelet.error(NEW.format("t", ""))
    assert lakelet.read(lakelet.path("t")) == [(1,)]


def test_adopting_checks_what_the_statement_says(lakelet, create):
    create("id INT, ts INT, p STRING", by="p", rows="(1, 1, 'a')")
    location = f"USING hudi LOCATION '{lakelet.path('t')}'"
    lakelet.sql(
        f"CREATE TABLE same (id INT, ts INT) {location} PARTITIONED BY (p STRING)"
        " TBLPROPERTIES (primaryKey = 'id')"
    )
    assert lakelet.rows("SELECT * FROM same") == [(1, 1, "a")]
    for rest, message in {
        f"(id INT, other INT) {location}": "other columns",
        f"{location} PARTITIONED BY (ts)": "partitioned by (p)",
        f"{location} TBLPROPERTIES (primaryKey = 'ts')": "primaryKey",
        f"{location} AS SELECT 1 AS id": str(lakelet.path("t")),
        f"USING hudi LOCATION '{lakelet.warehouse}/none'": "no table to adopt",
        f"(id INT) USING hudi LOCATION '{lakelet.warehouse}'": "would contain",
    }.items():
        assert message in lakelet.error(f"CREATE TABLE x {rest}"), rest


def test_renaming(lakelet, tmp_path):
    lakelet.sql(f"""
        CREATE DATABASE d; {NEW.format("m", "")}; {NEW.format("e", f"LOCATION '{tmp_path}/out'")};
        ALTER TABLE m RENAME TO d.moved; ALTER TABLE e RENAME TO m;
        INSERT INTO d.moved SELECT id + 1 FROM m;
    """)
    assert lakelet.rows("SHOW TABLES") == [("m",)]
    assert lakelet.read(lakelet.path("moved", "d")) == [(1,), (2,)]
    assert "already exists" in lakelet.error("ALTER TABLE m RENAME TO d.moved")


@pytest.mark.parametrize(("entry", "message"), [("{", "damaged"), ('{"version": 2}', "version 2")])
def test_an_unreadable_entry_is_named(lakelet, tmp_path, entry, message):
    lakelet.sql(NEW.format("e", f"LOCATION '{tmp_path}/out'"))
    (lakelet.warehouse / ".lakelet/e.json").write_text(entry)
    error = lakelet.error("SELECT * FROM e")
    assert message in error
    assert "e.json" in error


def test_temporary_views(lakelet, create):
    create(rows="(1, 'a', 1), (2, 'b', 1)")
    assert lakelet.rows("""
        CREATE TEMPORARY VIEW t (k) AS SELECT id FROM t WHERE id > 1;
        CREATE TEMP VIEW total AS SELECT sum(k) FROM t;
        INSERT INTO default.t VALUES (5, 'e', 1);
        CREATE DATABASE d; USE d;
        SELECT * FROM total;
        CREATE OR REPLACE TEMP VIEW t AS SELECT 100 AS k;
        SELECT * FROM total;
        DROP VIEW total; SHOW VIEWS; DESC t;
    """) == [(7,), (100,), ("t",), ("k", "int", None)]
    assert "does not exist" in lakelet.error("CREATE TEMP VIEW v AS SELECT * FROM v")
    assert "temporary view" in lakelet.error("CREATE TEMP VIEW t AS SELECT 1; DELETE FROM t")


def test_a_warehouse_that_spark_made_is_found(lakelet, spark4):
    spark4.set({"hoodie.metadata.enable": "false"})
    spark4.sql("CREATE TABLE Made USING hudi AS SELECT 1 AS id")
    lakelet.warehouse = spark4.path("made").parent
    assert lakelet.rows("SHOW TABLES; SELECT * FROM MADE") == [
        ("made",),
        (1,),
    ]


def test_a_write_that_a_rename_or_drop_overtakes_is_not_lost(lakelet, session):
    lakelet.sql(NEW.format("t", ""))
    slow = "SELECT 2 WHERE sleep_ms(1000) IS NULL"
    for overtaking in ["ALTER TABLE t RENAME TO u", "DROP TABLE t"]:
        with lakelet.session() as writer:
            writer.sql("SELECT 1")
            writer.send(f"INSERT INTO t {slow}")
            time.sleep(0.3)
            session.sql(overtaking)
            with pytest.raises(LakeletError):
                writer.receive()
        assert lakelet.rows(f"{NEW.format('t', '')}; SELECT * FROM t") == [(1,)]
