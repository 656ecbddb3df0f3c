"""One run of tsbench on one client: started detached, watched, and its files fetched."""

import json
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from tsbed.results import point


class Host(Protocol):
    """What tsbed.action.Action offers of a host."""

    def operate(self, name: str, args: Mapping[str, Any]) -> dict[str, Any]:
        """Run an operation."""

    def shell(self, command: str) -> str:
        """Run a command."""

    def unpack(self, piece: Mapping[str, Any], folder: Path) -> None:
        """Fetch an archive."""

    def read_clock(self, boot_id: str) -> tuple[int, int]:
        """Return its clock less ours, and how far that may be off."""


@dataclass(frozen=True)
class Client:
    """A host in `clients`. `facts` is its `tsbed_host`."""

    name: str
    host: Host
    facts: Mapping[str, Any]
    state_dir: str
    user: str


class Process:
    """`result` is None until it has ended, and `report` is its last progress.json."""

    def __init__(
        self,
        client: Client,
        folder: str,
        fetched: Path,
        spec: Mapping[str, Any],
        **options: float,
    ) -> None:
        """Start it. `options` are those of tsbed_host/operations/tsbench.py."""
        self.client, self.folder, self.fetched = client, folder, fetched
        self.result: point.Result | None = None
        self.report: dict[str, Any] = {}
        self.ready = False
        tsbench = client.facts["client"]
        target = spec["target"] | {"password_file": tsbench["password_file"]}
        self._call = {
            "state_dir": client.state_dir,
            "user": client.user,
            "folder": folder,
            "command": tsbench["command"],
            "point": {**spec, "target": target},
            **options,
        }
        self._ask()

    def _ask(self, **more: bool) -> None:
        ran = self.client.host.operate("tsbench", self._call | more)
        if ran["running"]:
            return
        cause = f"tsbench ended without a result. {ran['log'] or 'Was it killed?'}"
        self.result = ran["result"] or point.failure(cause)
        if "bundle" in ran:
            shutil.rmtree(self.fetched, ignore_errors=True)
            self.client.host.unpack(ran["bundle"], self.fetched)

    def watch(self, seconds: float) -> None:
        """Wait up to so long for its end. This costs a shared machine next to nothing."""
        text = self.client.host.shell(
            f"cd {shlex.quote(self.folder)} || exec echo ended; touch -h running; "
            f"flock --shared --timeout {seconds} running echo ended || cat progress.json; "
            "test -e ready && echo is-ready"
        )
        self.ready = "is-ready" in text
        if "}" in text:
            self.report = json.loads(text[text.index("{") : text.rindex("}") + 1])
        elif "ended" in text.split():
            self._ask()

    def start_at(self, time_us: int) -> None:
        """Tell one that awaits its start when that is, on its own clock."""
        self.client.host.shell(
            f"cd {shlex.quote(self.folder)} && umask 022 && "
            f"echo {time_us} >start.part && mv start.part start"
        )

    def cancel(self) -> None:
        """End it."""
        self._ask(cancel=True)

    def fetch(self) -> None:
        """Fetch the files of one that was told to leave them."""
        self._ask(leave_files=False)
