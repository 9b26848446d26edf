"""Installs conda-forge packages without conda: conda_install.py PREFIX PACKAGE_CACHE SPEC..."""

import asyncio
import os
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve


async def main(prefix: str, package_cache: str, *specs: str) -> None:
    records = await solve(["conda-forge"], list(specs), virtual_packages=VirtualPackage.detect())
    await install(records, prefix, cache_dir=Path(package_cache), show_progress=False)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
    # The client's worker threads can abort the interpreter while it shuts down.
    os._exit(0)
