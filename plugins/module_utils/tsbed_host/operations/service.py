"""Runs one database at a time.

started  stop every server of ours, see them gone, then start this one with a new log
cold     stop it, take its files out of the page cache, start it
stopped  stop it and see it gone

`data` is a state for its data folder (data.py) while it is stopped, which saves a call.
"""

import time
from pathlib import Path
from typing import Any

from .. import pagecache
from ..service import Service
from . import data


def run(params: dict[str, Any]) -> dict[str, Any]:
    """Carry out a state. A start ends when the server answers."""
    began = time.monotonic()
    service = Service(Path(params["state_dir"]), params["name"])
    result: dict[str, Any] = {"changed": service.stop() or params["state"] != "stopped"}
    if "data" in params:
        result["changed"] = data.run(params | {"state": params["data"]})["changed"]
    if params["state"] == "started":
        for other in Service.every(service.state_dir):
            if other.name != service.name:
                other.stop()
        service.log.unlink(missing_ok=True)
    if params["state"] == "cold":
        result["cached_bytes"] = pagecache.evict(
            service.data_dir, whole_cache=params["whole_cache"]
        )
    if params["state"] != "stopped":
        service.start()
    return result | {"seconds": time.monotonic() - began}
