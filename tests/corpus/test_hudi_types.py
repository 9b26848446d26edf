"""VARIANT and VECTOR columns in expressions."""

import json

import pytest

from harness.corpus import needs_corpus

pytestmark = needs_corpus


def test_a_variant_reads_as_json(lakelet, hudi_corpus):
    [(text, cast, member)] = lakelet.read(
        hudi_corpus.unpack("cow_v9_variant"),
        "to_json(v), CAST(v AS STRING), get_json_object(to_json(v), '$.new_field')",
    )
    assert json.loads(text) == {"new_field": 123, "updated": True}
    assert (cast, member) == (text, "123")


def test_a_vector_is_an_array(lakelet, hudi_corpus):
    rows = lakelet.read(
        hudi_corpus.unpack("cow_v9_vector"), "id, typeof(embedding1), embedding1[0]"
    )
    assert rows[0][:2] == (1, "array<float>")
    assert float(rows[0][2]) == pytest.approx(0.1)
