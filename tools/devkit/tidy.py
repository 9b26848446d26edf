"""Runs clang-tidy."""

from __future__ import annotations

import subprocess
from collections.abc import Sequence
from pathlib import Path

from devkit import dependencies
from devkit.build import configure


def check(sources: Sequence[Path]) -> bool:
    tidy = dependencies.linters() / "clang-tidy"
    return subprocess.call([tidy, "--quiet", "-p", configure(), *sources]) == 0
