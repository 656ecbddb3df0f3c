"""Watches a host during a turn: Glances on every host, and the meter on the server's.

started    start them
sampling   wait for Glances' first row
collected  wait for a row after `until_us`, stop them, and return the logs
"""

import shutil
import time
from pathlib import Path
from typing import Any

from .. import HostError, bundle, neighbours, processes, sysfs
from ..detached import Detached, log_tail
from ..service import Service

FIRST_ROW_SECONDS = 60
# A row is stamped about a second after it was sampled.
STAMP_DELAY_SECONDS = 1
LAST_ROW_SECONDS = 5


class Monitor:
    """The watchers of one turn on one host. `service` is given on a server's host only.

    `suffix` sets the files of a further server apart from those of the first.
    """

    def __init__(self, params: dict[str, Any]) -> None:
        self.params = params
        self.state_dir, self.folder = Path(params["state_dir"]), Path(params["folder"])
        self.glances = Detached(self.state_dir, "glances")
        self.meter = Detached(self.state_dir, "meter")
        self.samples = self.folder / "glances.csv"
        self.log = self.folder / "glances.log"
        self.neighbours = self.folder / "neighbours.json"

    def started(self) -> dict[str, Any]:
        """Start watching."""
        user = self.params["user"]
        if self.folder.exists():
            shutil.rmtree(self.folder)
        bundle.work_folder(self.folder, user)
        neighbours.remember(self.neighbours, user)
        command = [*self.params["glances"], "--export-csv-file", str(self.samples)]
        self.glances.start(command, self.log, user)
        if self.params.get("service"):
            command = [*self.params["meter"], str(self.state_dir / "server.pid"), "meter.csv"]
            self.meter.start(command, self.folder / "meter.log", user)
        return {"changed": True}

    def _has_rows(self) -> bool:
        return self.samples.exists() and self.samples.stat().st_size > 0

    def sampling(self) -> dict[str, Any]:
        """Wait until the first point would be covered."""
        processes.wait_until(
            lambda: self._has_rows() or not self.glances.process(), FIRST_ROW_SECONDS
        )
        if not self._has_rows():
            raise HostError(f"Glances wrote nothing. The end of its log:\n{log_tail(self.log)}")
        return {}

    def collected(self) -> dict[str, Any]:
        """Stop watching once the last point is covered, and pack the logs."""
        if not self.folder.exists():
            return {}
        if self.glances.process() and self._has_rows():
            wanted = min(self.params["until_us"] / 1e6, time.time()) + STAMP_DELAY_SECONDS
            processes.wait_until(lambda: self.samples.stat().st_mtime > wanted, LAST_ROW_SECONDS)
        whole = self.glances.stop()
        self.meter.stop()
        faults = []
        members = {f"glances-{self.params['host']}.csv": self.samples}
        if self.params.get("service"):
            service = Service(self.state_dir, self.params["service"])
            faults = sysfs.array_faults(service.data_dir.parents[1])
            suffix = self.params["suffix"]
            members[f"meter{suffix}.csv"] = self.folder / "meter.csv"
            members[f"server{suffix}.log"] = service.log
            members |= {
                f"config{suffix}/{Path(path).name}": Path(path) for path in service.facts["configs"]
            }
        return {
            "changed": True,
            "glances_ran_to_the_end": whole,
            "array_faults": faults,
            "neighbours": neighbours.busy_since(self.neighbours, self.params["user"]),
            "bundle": bundle.pack(self.folder / "logs.tar.gz", members),
        }


def run(params: dict[str, Any]) -> dict[str, Any]:
    """Carry out a state."""
    result: dict[str, Any] = getattr(Monitor(params), params["state"])()
    return result
