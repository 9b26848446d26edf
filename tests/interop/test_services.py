"""Spark reads and continues a table after each of Lakelet's services, and the other way round."""

import pytest

from interop.hudi_tables import both_types, create_shared, spark_and_version

each_generation = spark_and_version(("spark3", 6), ("spark4", 9))

COLUMNS = "id INT, ts BIGINT, part STRING"
SHORT_TIMELINE = "min_commits => 3, max_commits => 4, retain_commits => 1"


class Shared:
    """A table that both engines write, and the rows that it should hold."""

    def __init__(self, lakelet, session, spark, table_type, version):
        self.folder = create_shared(lakelet, spark, table_type, version, columns=COLUMNS)
        self.ours, self.spark = session, spark
        self.rows = {}
        self._writes = 0

    def upsert(self, engine, *keys):
        self._writes += 1
        rows = {key: (key, self._writes, "ab"[key % 2]) for key in keys}
        engine.sql(f"INSERT INTO t VALUES {', '.join(map(repr, rows.values()))}")
        self.rows |= rows

    def check(self):
        query = "SELECT id, ts, part FROM t"
        assert self.ours.sorted_rows(query) == sorted(self.rows.values())
        assert self.spark.sorted_rows(query) == sorted(self.rows.values())

    def commits(self):
        return [row[0] for row in self.ours.rows("CALL show_commits(table => 't', limit => 100)")]

    def data_files(self):
        return {path for path in self.folder.glob("part=*/*_2*") if path.suffix != ".crc"}


@pytest.fixture
def table(lakelet, session, spark, table_type, version):
    shared = Shared(lakelet, session, spark, table_type, version)
    shared.upsert(session, 1, 2, 3, 4)
    return shared


def archived_by_java(session, path):
    """The completed commits in the archive, each with the files that its metadata names."""
    hudi = session._jvm.org.apache.hudi
    configuration = hudi.hadoop.fs.HadoopFSUtils.getStorageConf(session._jsc.hadoopConfiguration())
    builder = hudi.common.table.HoodieTableMetaClient.builder()
    archive = builder.setConf(configuration).setBasePath(path).build().getArchivedTimeline()
    archive.loadCompletedInstantDetailsInMemory()
    commits = archive.getCommitsTimeline().filterCompletedInstants().getInstants()
    details = [bytes(archive.getInstantDetails(commit).get()) for commit in commits]
    return [
        (commit.toString().strip("[=>")[:17], b"part=" in content)
        for commit, content in zip(commits, details, strict=True)
    ]


@pytest.mark.parametrize("table_type", ["mor"])
@each_generation
def test_each_engine_executes_the_others_plans(table, session, spark):
    for planner, executor in [(session, spark), (spark, session)]:
        run = {session: session.rows, spark: spark.sql}
        table.upsert(planner, 1, 2)
        spark.set({"hoodie.compact.inline.max.delta.commits": "1"})
        [(plan, *_)] = run[planner]("CALL run_compaction(op => 'schedule', table => 't')")
        table.upsert(session, 1)
        table.check()
        assert session.rows("SHOW COMPACTION ON t")[0][:2] == (plan, "compaction")
        run[executor](f"CALL run_compaction(op => 'run', table => 't', timestamp => {plan})")
        assert session.rows("SHOW COMPACTION ON t")[0][:2] == (plan, "commit")
        table.check()

        # Hudi 1.x returns no row for a clustering that it has only scheduled.
        run[planner]("CALL run_clustering(table => 't', op => 'schedule', order => 'ts')")
        plan = max(path.name for path in table.folder.glob(".hoodie/**/*.requested"))[:17]
        run[executor](f"CALL run_clustering(table => 't', op => 'execute', instants => '{plan}')")
        assert table.commits()[0] == plan
        table.check()
    table.upsert(spark, 2, 5)
    table.check()


@both_types
@each_generation
def test_both_engines_clean_and_archive_in_turn(table, session, spark, table_type):
    seen = set()

    def write_history():
        for turn in range(6):
            table.upsert(session, 1, 2)
            if table_type == "mor" and turn == 2:
                session.sql("RUN COMPACTION ON t")
        seen.update(table.commits())

    def maintain(run):
        files, commits = table.data_files(), table.commits()
        run("CALL run_clean(table => 't', retain_commits => 1)")
        run(f"CALL archive_commits(table => 't', {SHORT_TIMELINE}, enable_metadata => false)")
        assert table.data_files() < files
        assert len(table.commits()) < len(commits)
        table.check()

    session.sql("CALL run_clustering(table => 't')")
    for run in [session.sql, spark.sql, session.sql]:
        write_history()
        maintain(run)
    archived = sorted(seen - set(table.commits()))
    assert spark.call(archived_by_java, str(table.folder)) == [(time, True) for time in archived]
    show = "CALL show_commits(table => 't', limit => 2)"
    assert session.sql(show).records == spark.records(show)
    table.upsert(spark, 2, 5)
    table.check()


@both_types
@each_generation
def test_each_engine_returns_to_the_others_savepoint(table, session, spark):
    for keeper, restorer in [(session, spark), (spark, session)]:
        table.upsert(session, 1, 2)
        saved, time = dict(table.rows), table.commits()[0]
        keeper.sql(f"CALL create_savepoint(table => 't', commit_time => '{time}')")
        table.upsert(keeper, 1, 7)
        table.upsert(session, 2, 3)
        table.upsert(session, 2, 3)
        restorer.sql("CALL run_clean(table => 't', retain_commits => 1)")
        restorer.sql(f"CALL rollback_to_savepoint(table => 't', instant_time => '{time}')")
        table.rows = saved
        table.check()
        assert session.rows("CALL show_savepoints(table => 't')") == [(time,)]
        restorer.sql(f"CALL delete_savepoint(table => 't', instant_time => '{time}')")
    table.upsert(spark, 2, 5)
    table.check()


@both_types
@each_generation
def test_each_engine_rolls_back_the_others_commit(table, session, spark):
    for writer, undoer in [(session, spark), (spark, session)]:
        before = dict(table.rows)
        table.upsert(writer, 1, 2, 9)
        undoer.sql(
            f"CALL rollback_to_instant(table => 't', instant_time => '{table.commits()[0]}')"
        )
        table.rows = before
        table.check()
    assert len(spark.sql("CALL show_rollbacks(table => 't')")) == 2
    table.upsert(spark, 2, 5)
    table.check()


@pytest.mark.parametrize("table_type", ["mor"])
@pytest.mark.parametrize("version", [6])
@pytest.mark.parametrize("spark", ["spark4"], indirect=True)
def test_spark_upgrades_an_archive_that_lakelet_wrote(table, session, spark):
    for procedure in ["create_savepoint", "rollback_to_savepoint", "delete_savepoint"]:
        session.sql(f"CALL {procedure}(table => 't')")
    for _ in range(3):
        table.upsert(session, 1, 2)
        session.sql("RUN COMPACTION ON t")
        session.sql("CALL run_clean(table => 't', retain_commits => 1)")
    commits = table.commits()
    session.sql(f"CALL archive_commits(table => 't', {SHORT_TIMELINE})")
    archived = sorted(set(commits) - set(table.commits()))
    spark.set({"hoodie.write.table.version": "9", "hoodie.write.auto.upgrade": "true"})
    table.upsert(spark, 2, 5)
    table.check()
    assert spark.call(archived_by_java, str(table.folder)) == [(time, True) for time in archived]
