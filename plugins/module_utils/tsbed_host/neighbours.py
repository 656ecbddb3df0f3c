"""Finds programs that are not ours and that used the processor during a turn."""

import contextlib
import json
import os
import pwd
import time
from pathlib import Path

from . import processes

# Of one core, on average over the turn.
BUSY_SHARE = 0.05
KTHREADD = 2


def _foreign(user: str) -> list[processes.Process]:
    """Return all but the kernel, init, our user's processes, and the chain that runs this one."""
    everything = {process.pid: process for process in processes.everything()}
    ours = {1}
    pid = os.getpid()
    while pid in everything:
        ours.add(pid)
        pid = everything[pid].parent
    uid = pwd.getpwnam(user).pw_uid
    kernel = KTHREADD in everything and everything[KTHREADD].name == "kthreadd"
    found = []
    for process in everything.values():
        with contextlib.suppress(OSError):
            mine = process.pid in ours or Path(f"/proc/{process.pid}").stat().st_uid == uid
            if not mine and not (kernel and KTHREADD in {process.pid, process.parent}):
                found.append(process)
    return found


def _cpu(process: processes.Process) -> int:
    # A server's short-lived workers count through their parent.
    return process.own_cpu + process.reaped_cpu


def remember(record: Path, user: str) -> None:
    """Note what each foreign process has used so far."""
    used = {str(process.identity): _cpu(process) for process in _foreign(user)}
    record.write_text(json.dumps({"time": time.time(), "used": used}))


def busy_since(record: Path, user: str) -> dict[str, float]:
    """Return the share of a core that each busy program has used since remember()."""
    if not record.exists():
        return {}
    before = json.loads(record.read_text())
    ticks = (time.time() - before["time"]) * os.sysconf("SC_CLK_TCK")
    shares: dict[str, float] = {}
    for process in _foreign(user):
        used = _cpu(process) - before["used"].get(str(process.identity), 0)
        shares[process.name] = shares.get(process.name, 0) + used / ticks
    return {name: round(share, 2) for name, share in shares.items() if share >= BUSY_SHARE}
