"""A provisioned server, as db_service described it in service.json."""

import contextlib
import http.client
import json
import pwd
import socket
import urllib.request
from pathlib import Path
from typing import Any

from . import HostError, commands, managers, ports, processes
from .detached import log_tail

PROBE_SECONDS = 5


class Service:
    """Starts a server once it is alone, and stops it until it is seen to be gone."""

    def __init__(self, state_dir: Path, name: str) -> None:
        try:
            text = (state_dir / "targets" / name / "service.json").read_text()
        except FileNotFoundError:
            raise HostError(f"{name} is not provisioned. Run playbooks/provision.yml.") from None
        self.name = name
        self.facts: dict[str, Any] = json.loads(text)
        self.state_dir = state_dir
        self.log = Path(self.facts["log"])
        self.data_dir = Path(self.facts["data_dir"])
        self.manager = managers.manager_of(state_dir, self.facts)
        # The meter follows the process named here.
        self.pid_file = state_dir / "server.pid"

    @classmethod
    def every(cls, state_dir: Path) -> list["Service"]:
        """Return all that were ever provisioned on this host."""
        found = sorted(state_dir.glob("targets/*/service.json"))
        return [cls(state_dir, path.parent.name) for path in found]

    def _orphans(self, among: list[processes.Process]) -> list[processes.Process]:
        """Return what a killed server left: our user's processes that work in its data folder."""
        try:
            uid = pwd.getpwnam(self.facts["user"]).pw_uid
        except KeyError:  # it went with another testbed of this host
            return []
        found = []
        for process in among:
            with contextlib.suppress(OSError):
                folder = Path(f"/proc/{process.pid}")
                if folder.stat().st_uid == uid and (folder / "cwd").samefile(self.data_dir):
                    found.append(process)
        return found

    def stop(self) -> bool:
        """Stop it, by force after its time is up. Return whether anything ran."""
        everything = processes.everything()
        server = self.manager.server()
        family = [server, *processes.descendants(server.pid, everything)] if server else []
        family += self._orphans(everything)
        active = self.manager.active()
        if active:
            self.manager.ask_to_stop()
        if not processes.see_gone(family, self.facts["stop_seconds"]):
            raise HostError(f"{self.name} does not end, even killed. Is its disk stuck?")
        self.manager.clean_up()
        if fence := self.facts["fence"]:
            commands.output(
                "nft", f"add table inet {fence['table']}; delete table inet {fence['table']}"
            )
        return active or bool(family)

    def _check_ports(self) -> None:
        for address, port in self.facts["ports"]:
            host = ports.EVERY_ADDRESS if self.facts.get("binds_everywhere") else address
            if why := ports.obstacle(host, port):
                raise HostError(
                    f"{self.name} cannot listen on {host}:{port}: {why}. tsbed does not stop what "
                    "it did not start: free the port, or set another in the variables of the role "
                    f"{self.facts['database']}."
                )

    def _ready(self) -> bool:
        probe = self.facts["ready"]
        try:
            if "url" in probe:
                direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                direct.open(probe["url"], timeout=PROBE_SECONDS).close()
                return True
            # The port first: until it is open, the file may be that of a server that was killed.
            socket.create_connection(tuple(self.facts["ports"][0]), PROBE_SECONDS).close()
            return not probe or probe["word"] in Path(probe["file"]).read_text().split()
        except (OSError, http.client.HTTPException):
            return False

    def start(self) -> None:
        """Start it and wait until it answers. A server that fails is stopped, and its log shown."""
        self._check_ports()
        if fence := self.facts["fence"]:
            commands.output("nft", "--file", fence["rules"])
        self.manager.start()
        seconds = self.facts["start_seconds"]
        in_time = processes.wait_until(lambda: not self.manager.active() or self._ready(), seconds)
        server = self.manager.server()
        if not (in_time and server and self.manager.active()):
            self.stop()
            what = "ended while starting" if in_time else f"was not ready within {seconds} s"
            said = log_tail(self.log) or log_tail(self.log.with_name(managers.SUPERVISOR_LOG))
            raise HostError(f"{self.name} {what}. The end of its log:\n{said}")
        self.pid_file.write_text(f"{server.pid}\n")
        self.pid_file.chmod(0o644)
