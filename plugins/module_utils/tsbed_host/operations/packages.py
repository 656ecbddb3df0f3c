"""Tells which Debian packages are installed, on the host or in a root, without asking a mirror.

`versions` asks for some at a version: 15 or 15.4 stands for the newest 15.x or 15.4.x. Such a
package that is installed at another version is `missing` if it is among `ours`, and else refused.
With `pin`, the missing ones come back as `name=version`, from the package lists that apt has.
"""

import os
import re
import subprocess
from pathlib import Path
from typing import Any

from .. import HostError, commands

DEFAULTS: dict[str, Any] = {"root": "/", "versions": {}, "ours": [], "pin": False}
SHOWN_VERSIONS = 8


def _fits(version: str, wanted: object) -> bool:
    return not wanted or bool(re.match(rf"(\d+:)?{re.escape(str(wanted))}(?![\d:])", version))


def _installed(names: list[str], root: str) -> dict[str, str]:
    command = [
        "dpkg-query",
        f"--admindir={Path(root, 'var/lib/dpkg')}",
        "--show",
        "--showformat=${db:Status-Status}\t${Package}\t${Version}\n",
        *names,
    ]
    lines = subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()
    found = (line.split("\t") for line in lines)
    return {name: version for status, name, version in found if status == "installed"}


def _pinned(name: str, wanted: object) -> str:
    lines = (line.split("|") for line in commands.output("apt-cache", "madison", name).splitlines())
    offered = list(dict.fromkeys(line[1].strip() for line in lines if "Packages" in line[-1]))
    for version in offered:  # the newest first
        if _fits(version, wanted):
            return f"{name}={version}"
    have = f"It has {', '.join(offered[:SHOWN_VERSIONS])}. " if offered else ""
    raise HostError(
        f"apt has no {name}{f' {wanted}' if wanted else ''}. {have}"
        "Give the variant another `version`, `repository` or `source`."
    )


def run(params: dict[str, Any]) -> dict[str, Any]:
    """Return the `versions` of those that are installed, and those `missing`."""
    params = DEFAULTS | {name: value for name, value in params.items() if value is not None}
    names, wanted = params["names"], params["versions"]
    versions = _installed(names, params["root"])
    missing = [n for n in names if n not in versions or not _fits(versions[n], wanted.get(n))]
    for name in missing:
        if name in versions and name not in params["ours"]:
            raise HostError(
                f"{name} {versions[name]} is installed, and not by tsbed, which will not replace "
                f"it by {wanted[name]}. Ask for that version, or use source=docker."
            )
    return {
        "root_exists": os.path.isdir(params["root"]),  # noqa: PTH112 - false where a preview may not look
        "versions": versions,
        "missing": [_pinned(n, wanted.get(n)) for n in missing] if params["pin"] else missing,
    }
