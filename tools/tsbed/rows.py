"""Prints a dataset through the one generator, which is in C and is built on first use."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from tsbed import paths
from tsbed.errors import TsbedError


def _generator() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tsbed"
    program = cache / f"tsrows-{paths.source_digest()}"
    if program.exists():
        return program
    if not (shutil.which("make") and shutil.which("cc")):
        raise TsbedError(
            "The generator needs make and a C compiler: apt install make gcc libc6-dev"
        )
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as folder:
        # make cannot take a path with spaces, so it works on a copy, by relative names.
        copy = shutil.copytree(
            paths.TSBENCH, Path(folder, "tsbench"), ignore=shutil.ignore_patterns("build")
        )
        build = subprocess.run(
            ["make", "-s", "BUILD=build", "build/tsrows"],
            cwd=copy,
            capture_output=True,
            text=True,
            check=False,
        )
        if build.returncode:
            raise TsbedError(f"The generator did not build:\n{build.stderr}")
        (copy / "build" / "tsrows").rename(program)
    return program


def command(dataset: Mapping[str, object]) -> list[str]:
    """Return the command that prints a point file's `dataset` as CSV. A `file` needs its path."""
    return [str(_generator()), *(f"{key}={value}" for key, value in dataset.items())]
