"""Puts a stopped server's data folder into a state.

inspected  return whether the seed is current
blank      an empty folder, for the database's role to initialise
sealed     turn the folder into the seed
restored   a copy of the seed, unless the data was kept (or `reuse` allows any that is there)
kept       leave the data for the next turn
absent     delete the data
"""

from pathlib import Path
from typing import Any

from .. import pagecache
from ..data import Data
from ..service import Service


def run(params: dict[str, Any]) -> dict[str, Any]:
    """Carry out a state, and return how much the folder held before."""
    data = Data(Service(Path(params["state_dir"]), params["name"]))
    if params["state"] == "inspected":
        return {"seeded": data.seeded()}
    result = {"changed": True, "bytes": pagecache.bytes_under(data.folder)}
    {
        "blank": data.blank,
        "sealed": data.seal,
        "restored": lambda: data.restore(reuse=params["reuse"]),
        "kept": lambda: data.mark("kept" if data.marked("used", "kept") else "absent"),
        "absent": data.delete,
    }[params["state"]]()
    return result
