"""Starts tsbench detached on one point, and returns its files once it has ended.

Calling it again for the same folder starts nothing, so a lost connection loses no work. While
tsbench runs it holds a lock on the file `running`, which a caller can wait on cheaply.

wait_seconds     how long this call waits for the end
unheard_seconds  start the watchdog with it
cancel           end it now
leave_files      return its result alone
"""

import contextlib
import fcntl
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from .. import bundle, processes
from ..detached import Detached, log_tail

WAIT_SECONDS = 1
RESULTS = ("ops.csv", "answers.jsonl")


def _watchdog_command(params: dict[str, Any]) -> list[str]:
    package = Path(__file__).parents[2]
    program = [sys.executable, "-S", "-m", f"{__package__}.watchdog"]
    arguments = [params["state_dir"], params["folder"], f"{params['unheard_seconds']:g}"]
    return ["env", f"PYTHONPATH={package}", *program, *arguments]


def run(params: dict[str, Any]) -> dict[str, Any]:
    """Start the point unless it was started, and wait a little for its end."""
    folder = Path(params["folder"])
    tsbench = Detached(Path(params["state_dir"]), "tsbench")
    watchdog = Detached(Path(params["state_dir"]), "watchdog")
    log = folder / "tsbench.log"
    seconds = params.get("wait_seconds", WAIT_SECONDS)
    if params.get("cancel"):
        tsbench.stop()
    elif log.exists():
        processes.wait_until(lambda: not tsbench.process(), seconds)
    else:
        point = bundle.work_folder(folder, params["user"]) / "point.json"
        point.write_text(json.dumps(params["point"]))
        point.chmod(0o644)
        with (folder / "running").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            command = [*params["command"], point.name, "."]
            child = tsbench.start(command, log, params["user"], hold=[lock.fileno()])
        if "unheard_seconds" in params:
            watchdog.start(_watchdog_command(params), log)
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(seconds)
    if tsbench.process():
        return {"changed": True, "running": True}
    tsbench.stop()
    watchdog.stop()
    result = folder / "result.json"
    ended = {"changed": True, "running": False, "log": log_tail(log)}
    ended["result"] = json.loads(result.read_text()) if result.exists() else None
    if not params.get("leave_files"):
        members = {name: folder / name for name in RESULTS}
        ended["bundle"] = bundle.pack(folder / "results.tar.gz", members)
    return ended
