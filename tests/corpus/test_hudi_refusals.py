"""Tables that we read but cannot write are refused by name, and stay as they are."""

import pytest


def listing(table):
    return {path: path.stat().st_mtime_ns for path in table.rglob("*")}


@pytest.mark.parametrize(
    ("name", "feature"),
    [
        ("cow_v9_orc", "ORC"),
        ("mor_v6_hfile", "HFile"),
        ("cow_v9_variant", "VARIANT"),
        ("cow_v9_vector", "VECTOR"),
    ],
)
def test_a_write_is_refused_before_anything_is_touched(lakelet, hudi_corpus, name, feature):
    table = hudi_corpus.unpack(name)
    before = listing(table)
    for statement in [f"DELETE FROM hudi.`{table}`", f"TRUNCATE TABLE hudi.`{table}`"]:
        assert feature in lakelet.error(statement).replace(name, "")
    assert listing(table) == before
