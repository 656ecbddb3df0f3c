"""Takes a point through its phases on the clients, against one server or several."""

import contextlib
import itertools
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsbed.action import HostLostError
from tsbed.clients import shares
from tsbed.clients.process import Client, Process
from tsbed.clients.shares import Spec
from tsbed.results import merge, point

POLL_SECONDS = 1
READY_POLL_SECONDS = 0.1
# The start is set so far ahead that all hear of it in time: this, and some round trips to each.
START_LEAD_US = 300_000
START_LEAD_TRIPS = 4
# After these, the other hosts' work would be for nothing.
FATAL = {"failed", "unsupported"}


@dataclass(frozen=True)
class Team:
    """The hosts of a turn, at work on one slice.

    `servers` are the `target` of a point file for each. The slice's folders on the clients start
    with `folder`, and its files come to `fetched`. `show` takes tsbench's progress.
    """

    clients: Sequence[Client]
    servers: Sequence[Mapping[str, Any]]
    folder: str
    fetched: Path
    show: Callable[[Mapping[str, Any]], None]
    lost_seconds: Callable[[], float]

    def alone(self, spec: Spec, phase: str = "", server: int = 0) -> point.Result:
        """Run a point file as it is, on the first client."""
        spec = spec | {"target": self.servers[server]}
        fetched = self.fetched.with_name(self.fetched.name + phase)
        process = Process(self.clients[0], self.folder + phase, fetched, spec)
        while process.result is None:
            self.show(process.report)
            process.watch(POLL_SECONDS)
        return process.result

    def run(self, spec: Spec, obstacle: str | None = None) -> point.Result:
        """Run a point, shared if it can be. `obstacle` is a reason against that."""
        if len(self.clients) == 1:
            return self._run(spec, shared=False)
        obstacle = obstacle or shares.obstacle(spec)
        result = self._run(spec, shared=not obstacle)
        if obstacle:
            result |= {"hosts": {self.clients[0].name: {}}, "not_shared": obstacle}
        return result

    def _run(self, spec: Spec, *, shared: bool) -> point.Result:
        table = spec.get("table", {})
        if not shared and len(self.servers) == 1:
            return self.alone(spec)
        if table.get("reuse"):
            kept = self.alone(shares.check_only(spec), "-kept")
            if kept["status"] == "verified":
                return kept | {"reused": True}
            return self._run(shares.without_reuse(spec), shared=shared) | {"reused": False}
        reset = None
        if table.get("reset"):
            # Each server empties its own shard. The first is last, so it finds the whole empty.
            for server in reversed(range(0 if shared else 1, len(self.servers))):
                reset = self.alone(shares.reset_only(spec), f"-reset-{server}", server)
                if reset["status"] != "verified":
                    return reset
        if not shared:
            return self.alone(spec)
        parts = self._together(shares.split(spec, len(self.clients)))
        merge.logs(parts, self.fetched)
        check = None
        whole = not any(part.result["status"] in FATAL for part in parts)
        if whole and (table.get("rows") or table.get("settle")):
            check = self.alone(shares.check_only(spec), "-check")
        return merge.results(parts, reset, check)

    def _watch(self, processes: list[Process], done: Callable[[], bool], seconds: float) -> bool:
        """Watch them until something is done, and return True, or until one has failed."""
        while not any(p.result and p.result["status"] in FATAL for p in processes):
            if done():
                return True
            running = [process for process in processes if process.result is None]
            for process in running:
                process.watch(seconds if process is running[0] else 0)
            count = sum(process.report.get("done", 0) for process in processes)
            self.show(running[0].report | {"done": count})
        return False

    def _read_clocks(self, clients: Sequence[Client]) -> list[tuple[int, int]]:
        """Read each machine's clock once, so that hosts which share one agree exactly."""
        machines = {client.facts["boot_id"]: client.host for client in clients}
        read = {boot_id: host.read_clock(boot_id) for boot_id, host in machines.items()}
        return [read[client.facts["boot_id"]] for client in clients]

    def _start(self, processes: list[Process], offsets_us: Sequence[int]) -> None:
        began_us = time.time_ns() // 1000
        for process in processes:
            process.watch(0)
        now_us = time.time_ns() // 1000
        start_us = now_us + START_LEAD_US + START_LEAD_TRIPS * (now_us - began_us)
        for process, offset_us in zip(processes, offsets_us, strict=True):
            process.start_at(start_us + offset_us)

    def _together(self, specs: list[Spec]) -> list[merge.Part]:
        """Run a share on each client, from a common start. None outlives a failure of another."""
        clients = self.clients[: len(specs)]
        clocks = self._read_clocks(clients)
        # Files are fetched last: meanwhile the others would go unwatched, and their watchdogs bite.
        options = {"wait_seconds": 0, "unheard_seconds": self.lost_seconds(), "leave_files": True}
        processes: list[Process] = []
        try:
            for index, (client, spec, server) in enumerate(
                zip(clients, specs, itertools.cycle(self.servers), strict=False)
            ):
                fetched = self.fetched.with_name(f"{self.fetched.name}-{index}")
                share = spec | {"target": server}
                processes.append(Process(client, self.folder, fetched, share, **options))
            if self._watch(
                processes, lambda: all(p.ready or p.result for p in processes), READY_POLL_SECONDS
            ):
                self._start(processes, [offset for offset, _ in clocks])
                self._watch(processes, lambda: all(p.result for p in processes), POLL_SECONDS)
        finally:
            cancelled = [process for process in processes if process.result is None]
            for process in cancelled:
                with contextlib.suppress(HostLostError):  # there it ends by itself
                    process.cancel()
        for process in processes:
            process.fetch()
        return [
            merge.Part(
                host=process.client.name,
                group=spec["groups"][0],
                result=process.result or point.failure("it was lost"),
                folder=process.fetched,
                clock_offset_us=offset_us - clocks[0][0],
                clock_error_us=error_us,
                cancelled=process in cancelled,
            )
            for process, spec, (offset_us, error_us) in zip(processes, specs, clocks, strict=True)
        ]
