"""Tables written by Java, with the rows that Java reads from them, kept outside the checkout."""

import os
from pathlib import Path

import pytest

from devkit.cache import ROOT, unpack

CORPUS = Path(os.environ.get("LAKELET_CORPUS") or ROOT.parent / "shared/corpus")

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason=f"no corpus at {CORPUS}")


class Corpus:
    def __init__(self, table_format, scratch):
        self.folder = CORPUS / table_format
        self._scratch = scratch

    def unpack(self, name):
        """A private copy of a table, which the test may change."""
        unpack(self.folder / f"{name}.tar.gz", self._scratch)
        return self._scratch / name


def table_names(table_format):
    return sorted(p.name.removesuffix(".tar.gz") for p in (CORPUS / table_format).glob("*.tar.gz"))
