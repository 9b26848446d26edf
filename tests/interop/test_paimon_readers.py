"""Paimon 0.9.0 and pypaimon read tables that Lakelet wrote with default options."""

import json
import subprocess

import pytest

from devkit.dependencies import pypaimon_python
from drivers.rows import sort_rows
from interop.paimon_tables import InPaimon, create

TABLES = {
    "plain": {},
    "dynamic": {"primary-key": "k,p"},
    "fixed": {"primary-key": "k,p", "bucket": "2"},
}
EXPECTED = [(1, 11, "a"), (3, 30, "b"), (4, None, "b")]
PYPAIMON = """
import json, sys
from pypaimon import CatalogFactory
catalog = CatalogFactory.create({"warehouse": sys.argv[1]})
for name in sys.argv[2:]:
    builder = catalog.get_table("default." + name).new_read_builder()
    rows = builder.new_read().to_arrow(builder.new_scan().plan().splits())
    print(json.dumps([list(row.values()) for row in rows.to_pylist()]))
"""


@pytest.fixture
def written(lakelet):
    for name, options in TABLES.items():
        InPaimon(lakelet).sql(f"""
            {create(options, name=name)};
            INSERT INTO {name} VALUES (1, 10, 'a'), (2, 20, 'a');
            INSERT INTO {name} VALUES (3, 30, 'b');
            CALL sys.compact('{name}');
            INSERT INTO {name} VALUES (4, NULL, 'b');
            UPDATE {name} SET v = 11 WHERE k = 1;
            DELETE FROM {name} WHERE k = 2""")


def test_paimon_0_9(written, paimon09):
    for name in TABLES:
        assert paimon09.sorted_rows(f"SELECT * FROM {name}") == EXPECTED, name


def test_pypaimon(written, lakelet):
    command = [pypaimon_python(), "-I", "-c", PYPAIMON, lakelet.warehouse, *TABLES]
    output = subprocess.check_output(command, env=lakelet.environment(), text=True)
    found = [sort_rows(map(tuple, json.loads(line))) for line in output.splitlines()]
    assert found == [EXPECTED] * len(TABLES)
