#!/usr/bin/python
"""Keeps two runs from using one host at a time.

held      take the lease if it is free, ours or that of `replace`; else return its `holder`
cleared   end what an interrupted run left running
released  give the lease back
"""

import fcntl
import json
from pathlib import Path
from typing import Any

from ansible.module_utils.tsbed_host import run_module
from ansible.module_utils.tsbed_host.detached import Detached
from ansible.module_utils.tsbed_host.service import Service

ARGUMENTS: dict[str, dict[str, Any]] = {
    "state": {"choices": ["held", "cleared", "released"], "required": True},
    "state_dir": {"type": "path", "required": True},
    "holder": {"type": "dict", "required": True},
    "replace": {"type": "dict"},
}
# One for the host, whatever its testbeds' folders are: they share its processors. /run is emptied
# at boot, as the processes of a lease are.
LEASE = Path("/run/tsbed.lease")


def clear(state_dir: Path) -> bool:
    """Stop the client first, then the servers, then whatever else is recorded."""
    stopped = [Detached(state_dir, "tsbench").stop()]
    stopped += [service.stop() for service in Service.every(state_dir)]
    stopped += [
        Detached(state_dir, path.stem).stop() for path in state_dir.glob("processes/*.json")
    ]
    return any(stopped)


def manage(params: dict[str, Any]) -> dict[str, Any]:
    """Carry out a state. Holding a lease is bookkeeping, and no change to the host."""
    if params["state"] == "cleared":
        return {"changed": clear(Path(params["state_dir"]))}
    with LEASE.open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        holder = json.loads(file.read() or "null")
        if holder and holder not in (params["holder"], params["replace"]):
            return {"holder": holder}
        file.truncate(0)
        if params["state"] == "held":
            json.dump(params["holder"], file)
    return {"holder": None}


if __name__ == "__main__":
    run_module(ARGUMENTS, manage)
