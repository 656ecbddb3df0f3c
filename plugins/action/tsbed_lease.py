"""Takes or releases a host's lease for this playbook. The lease of a dead one does not block."""

import os
import socket
from pathlib import Path
from typing import Any

from tsbed import keeper, units
from tsbed.action import Action
from tsbed.errors import TsbedError


def _born(pid: int) -> str | None:
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return None
    return None if fields[0] == "Z" else fields[19]


def _is_dead(holder: dict[str, Any]) -> bool:
    """Only the control machine that ran a playbook can tell."""
    if holder["controller"] != socket.gethostname():
        return False
    if holder["born"] is not None:
        return bool(_born(holder["pid"]) != holder["born"])
    try:  # a control machine without /proc
        os.kill(holder["pid"], 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


class ActionModule(Action):
    """Arguments: `state`; `run_id` and `state_dir`, which describe this run; `take_over`."""

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Call the operation, and once more if a dead run is in the way."""
        pid = os.getppid()
        us = {"controller": socket.gethostname(), "pid": pid, "born": _born(pid)}
        us |= {"run": args["run_id"], "state_dir": args["state_dir"]}
        call = {"state": args["state"], "holder": us}
        if args["state"] == "released":
            keeper.dismiss(self.host_name)
            self.operate("lease", call)
            return {}
        result = self.operate("lease", call)
        holder = result["holder"]
        if holder and (_is_dead(holder) or units.parse_flag(args["take_over"])):
            result = self.operate("lease", call | {"replace": holder})
        if holder := result["holder"]:
            name = f"run {holder['run']}" if holder["run"] else "run"
            raise TsbedError(
                f"This host is in use by another {name}: process {holder['pid']} on "
                f"{holder['controller']}. Wait for it to end; if it has, add "
                "-e testbed_take_over=true."
            )
        keeper.appoint(
            self.host_name,
            ended=lambda: _is_dead(us),
            tidy=lambda: self.operate_once("lease", call | {"state": "abandoned"}),
        )
        return result
