import re
import signal
import subprocess
import time

import pytest

from devkit.cache import ROOT

VALUES = """
    SELECT 1 AS i, 1e10 AS d, 0.00000010 AS n, 'a,"b"' AS s, '' AS e, NULL AS z, X'41' AS b,
      DATE '2024-01-02' AS day, TIMESTAMP '2024-01-02 03:04:00.120' AS at, double('-inf') AS inf,
      array('x', NULL) AS a, map(1, struct(true AS t)) AS m
"""
ENDLESS = "SELECT id, 'x', 1 FROM range(1000000000000) WHERE id % 100000 = 0"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "tsv",
            '1\t1.0E10\t0.00000010\ta,"b"\t\tNULL\tA\t2024-01-02\t2024-01-02 03:04:00.12\t'
            '-Infinity\t["x",null]\t{1:{"t":true}}\n',
        ),
        (
            "CSV",
            "i,d,n,s,e,z,b,day,at,inf,a,m\n"
            '1,1.0E10,0.00000010,"a,""b""","",,A,2024-01-02,2024-01-02 03:04:00.12,-Infinity,'
            '"[""x"",null]","{1:{""t"":true}}"\n',
        ),
        (
            "jsonl",
            '{"i":1,"d":1.0E10,"n":0.00000010,"s":"a,\\"b\\"","e":"","z":null,"b":"QQ==",'
            '"day":"2024-01-02","at":"2024-01-02 03:04:00.12","inf":"-Infinity",'
            '"a":["x",null],"m":{"1":{"t":true}}}\n',
        ),
    ],
    ids=["tsv", "csv", "jsonl"],
)
def test_formats(lakelet, name, expected):
    assert lakelet.run("--format", name, "-e", VALUES).stdout == expected


def test_table_format(lakelet):
    query = "SELECT * FROM VALUES (1, '日本'), (100, 'a\\nb\\t') AS v (n, text)"
    assert lakelet.run("--format", "table", "-e", query).stdout.splitlines() == [
        "+-----+-------+",
        "|   n | text  |",
        "+-----+-------+",
        "|   1 | 日本  |",
        "| 100 | a     |",
        "|     | b\\x09 |",
        "+-----+-------+",
    ]


def test_a_script_stops_at_the_first_failure_and_names_its_line(lakelet, tmp_path):
    script = "\ufeff-- a; comment\r\nSELECT ';' /* ; */;;\n\n  SELECT\n nope; SELECT 3"
    (tmp_path / "job.sql").write_text(script)
    done = lakelet.run("-f", "job.sql")
    assert (done.returncode, done.stdout) == (1, ";\n")
    assert re.match(
        r"Time taken: \d+\.\d{4} seconds, 1 rows\nError at line 4 of job.sql", done.stderr
    )
    assert "nope" in done.stderr
    assert "not closed" in lakelet.error("SELECT 1; SELECT 'open;")
    assert "cannot read none.sql" in lakelet.run("-f", "none.sql").stderr


@pytest.mark.parametrize(
    "arguments",
    [["--nope"], ["--format", "xml"], ["-e", "SELECT 1", "-f", "x"], ["--conf", "novalue"], ["x"]],
)
def test_bad_usage_exits_2(lakelet, arguments):
    done = lakelet.run(*arguments)
    assert (done.returncode, done.stdout) == (2, "")


def test_variables(lakelet):
    script = "SET hivevar:b=2; SELECT ${a} + ${hivevar:b}, '${hiveconf:c}', '${env:TZ}', '${none}'"
    done = lakelet.run("--hivevar", "a=1", "--conf", "c=x=y,z", "-e", script)
    assert done.stdout == "3\tx=y,z\tUTC\t${none}\n"


def test_an_open_session_sees_other_writers(lakelet, create, session):
    create()
    assert session.rows("SELECT id FROM t") == []
    lakelet.sql("INSERT INTO t VALUES (1, 'a', 1)")
    assert session.rows("SELECT id FROM t") == [(1,)]


@pytest.mark.parametrize("name", ["tsv", "table"])
def test_rows_stream(lakelet, name):
    command = lakelet.command("--format", name, "-e", "SELECT * FROM range(1000000000000)")
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert len(process.stdout.read(100000)) == 100000
        process.terminate()
        assert process.wait(timeout=20) == 128 + signal.SIGTERM


def test_a_full_disk_is_an_error(lakelet):
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            lakelet.command("-e", "SELECT 1"), stdout=full, stderr=subprocess.PIPE
        )
    assert done.returncode == 1
    assert b"cannot write" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_rolls_back_and_frees_the_lock(lakelet, create, session, number):
    create(rows="(1, 'a', 1)")
    files = sorted(path for path in lakelet.path("t").rglob("*") if path.is_file())
    session.sql("SELECT 1")
    session.send(f"INSERT INTO t {ENDLESS}")
    time.sleep(0.2)
    session.process.send_signal(number)
    assert session.process.wait(timeout=20) == 128 + number
    assert sorted(path for path in lakelet.path("t").rglob("*") if path.is_file()) == files
    assert lakelet.value("INSERT INTO t VALUES (2, 'b', 1); SELECT count(*) FROM t") == 2


def test_a_signal_ends_an_idle_session(session):
    session.sql("SELECT 1")
    session.process.terminate()
    assert session.process.wait(timeout=20) == 128 + signal.SIGTERM


def test_the_quickstart_runs_twice(lakelet):
    for _ in range(2):
        done = lakelet.run("-f", str(ROOT / "examples/quickstart.sql"))
        assert done.returncode == 0, done.stderr
        assert "chennai\t1\t12.50\nsan_francisco\t2\t48.70\nsao_paulo\t1\t40.00\n" in done.stdout
