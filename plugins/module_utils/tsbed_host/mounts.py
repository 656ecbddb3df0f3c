"""The kernel's table of mounts."""

import os
import re
from pathlib import Path
from typing import NamedTuple


class Mount(NamedTuple):
    """A line of mountinfo."""

    device: int
    folder: str
    filesystem: str
    source: str
    options: str


def unescaped(field: str) -> str:
    """Return a path as it is, from how the kernel's tables write it."""
    return re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), field)


def _parse(line: str) -> Mount:
    fields = line.split(" ")
    filesystem, source, own_options = fields[fields.index("-") + 1 :][:3]
    return Mount(
        device=os.makedev(*map(int, fields[2].split(":"))),
        folder=unescaped(fields[4]),
        filesystem=filesystem,
        source=unescaped(source),
        # The file system's own start with rw or ro once more.
        options=f"{fields[5]},{own_options.partition(',')[2]}".strip(","),
    )


def every() -> list[Mount]:
    """Return them in the order of mounting."""
    return [_parse(line) for line in Path("/proc/self/mountinfo").read_text().splitlines()]
