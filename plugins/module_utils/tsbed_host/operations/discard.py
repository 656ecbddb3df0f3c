"""Removes what the run `uid` left under `state_dir`."""

import shutil
from pathlib import Path
from typing import Any


def run(params: dict[str, Any]) -> dict[str, Any]:
    """Remove it, if it is there."""
    folder = Path(params["state_dir"], "runs", params["uid"])
    if not folder.exists():
        return {}
    shutil.rmtree(folder)
    return {"changed": True}
