"""Reads on in an archive that another operation packed. Unlike `fetch`, its memory is bounded."""

from pathlib import Path
from typing import Any

from .. import bundle


def run(params: dict[str, Any]) -> dict[str, Any]:
    """Return the piece of `archive` at `offset`."""
    return bundle.piece(Path(params["archive"]), params["offset"])
