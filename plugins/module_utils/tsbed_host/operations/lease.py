"""Keeps two runs from using one host at a time.

held       take the lease if it is free or ours; else return its `holder`. If that is `replace`, end
           what it left running and take the lease.
released   give the lease back
abandoned  if the lease is still ours, end what runs and give it back
"""

import fcntl
import json
from pathlib import Path
from typing import Any

from ..detached import Detached
from ..service import Service
from . import wait_for_others

# One for the host, whatever its testbeds' folders are: they share its processors. /run is emptied
# at boot, as the processes of a lease are.
LEASE = Path("/run/tsbed.lease")


def _stop_all(state_dir: Path) -> bool:
    """Stop the client first, then the servers, then whatever else is recorded."""
    stopped = [Detached(state_dir, "tsbench").stop()]
    stopped += [service.stop() for service in Service.every(state_dir)]
    stopped += [
        Detached(state_dir, path.stem).stop() for path in state_dir.glob("processes/*.json")
    ]
    return any(stopped)


def clear(state_dir: Path) -> bool:
    """End what a run left. An operation that was under way may start something yet."""
    stopped = _stop_all(state_dir)
    wait_for_others()
    return _stop_all(state_dir) or stopped


def run(params: dict[str, Any]) -> dict[str, Any]:
    """Carry out a state. Holding a lease is bookkeeping, and no change to the host."""
    changed = False
    with LEASE.open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        holder = json.loads(file.read() or "null")
        if holder and holder != params["holder"]:
            if holder != params.get("replace"):
                return {"holder": holder}
            changed = clear(Path(holder["state_dir"]))
        elif holder and params["state"] == "abandoned":
            changed = clear(Path(holder["state_dir"]))
        file.truncate(0)
        if params["state"] == "held":
            json.dump(params["holder"], file)
    return {"changed": changed, "holder": None}
