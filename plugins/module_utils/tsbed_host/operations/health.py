"""Tells whether a server still runs, and how much room its disk has left."""

import shutil
from pathlib import Path
from typing import Any

from ..service import Service


def run(params: dict[str, Any]) -> dict[str, Any]:
    """Look, and change nothing."""
    service = Service(Path(params["state_dir"]), params["name"])
    return {
        "running": service.manager.server() is not None,
        "free_bytes": shutil.disk_usage(service.data_dir).free,
    }
