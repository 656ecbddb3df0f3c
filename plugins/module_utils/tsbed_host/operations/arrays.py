"""Describes the software arrays under `path`."""

from pathlib import Path
from typing import Any

from .. import sysfs


def run(params: dict[str, Any]) -> dict[str, Any]:
    """Return them."""
    return {"arrays": sysfs.arrays_under(Path(params["path"]))}
