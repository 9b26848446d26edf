"""The download cache, and the package managers that fill it."""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lakelet"
CORES = len(os.sched_getaffinity(0))


def run(*command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None) -> None:
    """Runs a set-up command. Its output goes to standard error, which keeps result rows apart."""
    subprocess.run(
        [str(word) for word in command],
        check=True,
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=sys.stderr,
    )


def unpack(archive: Path, folder: Path) -> None:
    with tarfile.open(archive) as files:
        # Debian 12's Python 3.11.2 has no filters.
        files.extraction_filter = getattr(tarfile, "data_filter", None)
        files.extractall(folder)


def install_once(name: str, pins: Sequence[str], install: Callable[[Path], None]) -> Path:
    """Returns the folder that `install` filled for these pins. Safe across processes."""
    digest = hashlib.sha256("\n".join(pins).encode()).hexdigest()[:10]
    folder = CACHE / f"{name}-{digest}"
    done = CACHE / f"{folder.name}.done"
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (done.exists() and folder.exists()):
            print(f"Installing {name} into {folder}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            install(folder)
            done.touch()
    return folder


def pip_packages(name: str, pins: Sequence[str], *flags: str) -> Path:
    """A folder of PyPI packages, to put on PYTHONPATH."""

    def install(folder: Path) -> None:
        run(bootstrap_python(), "-m", "pip", "install", "-q", "--target", folder, *flags, *pins)

    return install_once(name, [sys.version, *pins], install)


def virtual_env(name: str, pins: Sequence[str]) -> Path:
    """A virtual environment holding the given PyPI packages."""

    def install(folder: Path) -> None:
        run(sys.executable, "-m", "venv", folder)
        run(folder / "bin/python", "-m", "pip", "install", "-q", *pins)

    return install_once(name, [sys.version, *pins], install)


def bootstrap_python() -> Path:
    """A Python with pip and a conda client."""
    return virtual_env("bootstrap", ["py-rattler==0.30.0"]) / "bin/python"


def conda_prefix(name: str, pins: Sequence[str]) -> Path:
    """A prefix holding the given conda-forge packages."""

    def install(folder: Path) -> None:
        script = Path(__file__).with_name("conda_install.py")
        run(bootstrap_python(), "-I", script, folder, CACHE / "conda-packages", *pins)

    return install_once(name, pins, install)
