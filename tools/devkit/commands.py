"""The commands of `./dev`."""

from __future__ import annotations

import subprocess

from devkit.build import build


def main(arguments: list[str]) -> int:
    try:
        build(arguments[1:] or ["lakelet"])
    except subprocess.CalledProcessError as error:
        return error.returncode
    return 0
