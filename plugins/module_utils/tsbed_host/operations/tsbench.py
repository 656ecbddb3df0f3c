"""Starts tsbench detached on one point, and returns its files once it has ended.

Calling it again for the same folder starts nothing, so a lost connection loses no work. While
tsbench runs it holds a lock on the file `running`, which a caller can wait on cheaply.
"""

import contextlib
import fcntl
import json
import subprocess
from pathlib import Path
from typing import Any

from .. import bundle, processes
from ..detached import Detached, log_tail

WAIT_SECONDS = 1
RESULTS = ("result.json", "ops.csv", "answers.jsonl")


def run(params: dict[str, Any]) -> dict[str, Any]:
    """Start the point unless it was started, and wait a little for its end."""
    folder = Path(params["folder"])
    tsbench = Detached(Path(params["state_dir"]), "tsbench")
    log = folder / "tsbench.log"
    if log.exists():
        processes.wait_until(lambda: not tsbench.process(), WAIT_SECONDS)
    else:
        point = bundle.work_folder(folder, params["user"]) / "point.json"
        point.write_text(json.dumps(params["point"]))
        point.chmod(0o644)
        with (folder / "running").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            command = [*params["command"], point.name, "."]
            child = tsbench.start(command, log, params["user"], hold=[lock.fileno()])
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(WAIT_SECONDS)
    if tsbench.process():
        return {"changed": True, "running": True}
    tsbench.stop()
    files = bundle.pack(folder / "results.tar.gz", {name: folder / name for name in RESULTS})
    return {"changed": True, "running": False, "log": log_tail(log), "bundle": files}
