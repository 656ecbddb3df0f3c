"""Runs a program that has to succeed."""

import os
import subprocess

from . import HostError


def output(*argv: object) -> str:
    """Return what it printed. A failure carries the program's own words."""
    path = f"{os.environ.get('PATH', os.defpath)}:/usr/sbin:/sbin"
    words = [str(word) for word in argv]
    done = subprocess.run(
        words,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        env=os.environ | {"PATH": path, "LC_ALL": "C.UTF-8"},
        check=False,
    )
    if done.returncode:
        raise HostError(f"{' '.join(words)}: {(done.stderr or done.stdout).strip()}")
    return done.stdout.strip()
