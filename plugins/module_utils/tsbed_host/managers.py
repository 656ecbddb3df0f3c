"""What keeps a server running: systemd, supervisord on a host without it, or Docker."""

import contextlib
import signal
from pathlib import Path
from typing import Any, Protocol

from . import HostError, commands, processes
from .detached import Detached

DRAIN_SECONDS = 10
SUPERVISOR_LOG = "supervisord.log"


class Manager(Protocol):
    """Starts and stops one server. Neither call waits for it."""

    def start(self) -> None:
        """Ask for the server to start."""

    def active(self) -> bool:
        """Tell whether it runs, or is about to."""

    def server(self) -> processes.Process | None:
        """Return the server's first process."""

    def ask_to_stop(self) -> None:
        """Send the server its stop signal."""

    def clean_up(self) -> None:
        """End what is left of the manager's own, once the server is gone."""

    def remove(self) -> None:
        """Forget the stopped server for good."""


class Systemd:
    """A unit of ours, which is never enabled."""

    def __init__(self, manager: dict[str, Any]) -> None:
        self.unit, self.file = manager["unit"], Path(manager["config"])

    def _call(self, *arguments: str) -> str:
        return commands.output("systemctl", *arguments, self.unit)

    def _state(self) -> str:
        return self._call("show", "--value", "--property=ActiveState")

    def start(self) -> None:
        """Start the unit."""
        self._call("start")

    def active(self) -> bool:
        """Tell whether the unit has processes."""
        return self._state() not in {"inactive", "failed"}

    def server(self) -> processes.Process | None:
        """Return the unit's main process."""
        return processes.read(int(self._call("show", "--value", "--property=MainPID")))

    def ask_to_stop(self) -> None:
        """Queue the unit's stop."""
        self._call("stop", "--no-block")

    def clean_up(self) -> None:
        """Wait for the stop, and leave no failed unit behind."""
        if self.active():
            self._call("stop")
        if self._state() == "failed":
            self._call("reset-failed")

    def remove(self) -> None:
        """Delete the unit."""
        self.file.unlink(missing_ok=True)
        commands.output("systemctl", "daemon-reload")


class Supervisor:
    """A supervisord for this server alone, so that nothing stays once the server has stopped."""

    def __init__(self, state_dir: Path, service: dict[str, Any]) -> None:
        self.daemon = Detached(state_dir, f"server-{service['name']}")
        self.command = service["manager"]["command"]
        self.log = Path(service["folder"], SUPERVISOR_LOG)
        self.stop_signal = signal.Signals[f"SIG{service['stop_signal']}"]

    def start(self) -> None:
        """Start supervisord, which starts the server."""
        self.log.unlink(missing_ok=True)
        self.daemon.start(self.command, self.log)

    def active(self) -> bool:
        """Tell whether supervisord runs and has not seen the server end."""
        return self.daemon.process() is not None and " exited: " not in self.log.read_text()

    def server(self) -> processes.Process | None:
        """Return supervisord's one child."""
        daemon = self.daemon.process()
        children = [p for p in processes.everything() if daemon and p.parent == daemon.pid]
        return children[0] if children else None

    def ask_to_stop(self) -> None:
        """Signal both: supervisord alone would pass the signal on up to a second later."""
        server, daemon = self.server(), self.daemon.process()
        processes.send([daemon] if daemon else [], signal.SIGTERM)
        processes.send([server] if server else [], self.stop_signal)

    def clean_up(self) -> None:
        """See supervisord gone."""
        self.daemon.stop()

    def remove(self) -> None:
        """Do nothing: its configuration goes with the target's folder."""


class Docker:
    """A container that provisioning created. An attached client carries its output to the log."""

    def __init__(self, state_dir: Path, service: dict[str, Any]) -> None:
        self.client = Detached(state_dir, f"server-{service['name']}")
        self.container = service["manager"]["container"]
        self.log = Path(service["log"])
        self.stop_signal = signal.Signals[f"SIG{service['stop_signal']}"]

    def start(self) -> None:
        """Start the container."""
        self.client.start(["docker", "start", "--attach", self.container], self.log)

    def active(self) -> bool:
        """Tell whether the client, which ends with the container, or the container runs."""
        return bool(self.client.process() or self.server())

    def server(self) -> processes.Process | None:
        """Return the container's first process. Without an engine there is none."""
        with contextlib.suppress(HostError, FileNotFoundError):
            asked = ["docker", "container", "inspect", "--format={{.State.Pid}}", self.container]
            return processes.read(int(commands.output(*asked)))
        return None

    def ask_to_stop(self) -> None:
        """Signal the server."""
        server = self.server()
        processes.send([server] if server else [], self.stop_signal)

    def clean_up(self) -> None:
        """Let the client write the log's end, and see it gone."""
        processes.wait_until(lambda: not self.client.process(), DRAIN_SECONDS)
        self.client.stop()

    def remove(self) -> None:
        """Delete the container, and the volumes that its image asked for."""
        commands.output("docker", "rm", "--force", "--volumes", self.container)


def manager_of(state_dir: Path, service: dict[str, Any]) -> Manager:
    """Return the manager that a service was provisioned for."""
    kind = service["manager"]["kind"]
    if kind == "systemd":
        return Systemd(service["manager"])
    return (Docker if kind == "docker" else Supervisor)(state_dir, service)
