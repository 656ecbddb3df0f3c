#!/usr/bin/python
"""Tells which Debian packages are installed, on the host or in a root, without asking a mirror."""

import subprocess
from pathlib import Path
from typing import Any

from ansible.module_utils.tsbed_host.module import run_module

ARGUMENTS: dict[str, dict[str, Any]] = {
    "names": {"type": "list", "elements": "str", "required": True},
    "root": {"type": "path", "default": "/"},
}


def query(params: dict[str, Any]) -> dict[str, Any]:
    """Return the `versions` of those that are installed, and the names of those `missing`."""
    command = [
        "dpkg-query",
        f"--admindir={Path(params['root'], 'var/lib/dpkg')}",
        "--show",
        "--showformat=${db:Status-Status}\t${Package}\t${Version}\n",
        *params["names"],
    ]
    lines = subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()
    found = (line.split("\t") for line in lines)
    versions = {name: version for status, name, version in found if status == "installed"}
    return {
        "root_exists": Path(params["root"]).is_dir(),
        "versions": versions,
        "missing": [n for n in params["names"] if n not in versions],
    }


if __name__ == "__main__":
    run_module(ARGUMENTS, query)
