"""Runs a turn's points on the clients, shows their progress, and files their results."""

import contextlib
import shutil
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tsbed import capacity, diagnosis, progress
from tsbed.action import Action
from tsbed.clients import connection
from tsbed.clients.process import Client
from tsbed.clients.team import Team
from tsbed.errors import TsbedError
from tsbed.results import manifest, point, summary
from tsbed.results.turn import Turn

FETCHED = "fetched"
# A load beside a user's own statement is `unchecked` for that statement; its rows were checked.
LOADED = {"verified", "unchecked"}
# Where lines cannot be replaced, as in a log, they come less often as time goes on.
FIRST_LINE_SECONDS = 5
SLOWEST_LINE_SECONDS = 60
# A file system may keep a page or two of a file whatever it is told.
NEGLIGIBLE_CACHED_BYTES = 64 << 10


class ActionModule(Action):
    """Arguments: `turn`, the context that the role `experiment` defines.

    With `job` and `slice` it runs that part of the turn; `restart` is the result of the cold starts
    before it. Without them it reads the servers' settings back.
    """

    def _facts(self, host: str) -> Mapping[str, Any]:
        facts: Mapping[str, Any] = self.variables["hostvars"][host]["ansible_facts"]["tsbed_host"]
        return facts

    def _services(self, turn: Turn, args: dict[str, Any]) -> list[Mapping[str, Any]]:
        return [self._facts(server)["services"][turn.db] for server in args["servers"]]

    def _team(self, turn: Turn, args: dict[str, Any], name: str, label: str) -> Team:
        began, next_line = time.monotonic(), FIRST_LINE_SECONDS

        def show(report: Mapping[str, Any]) -> None:
            nonlocal next_line
            seconds = time.monotonic() - began
            if self.on_terminal or seconds >= next_line:
                self.show(f"{label} {progress.under_way(report, seconds)}", passing=True)
                next_line += min(next_line, SLOWEST_LINE_SECONDS)

        if self.on_terminal:
            self.show(f"{label} starting", passing=True)
        place = args["state_dir"], args["user"]
        return Team(
            clients=[
                Client(host, connection.to_host(self, host), self._facts(host), *place)
                for host in args["clients"]
            ],
            servers=[service["connection"] for service in self._services(turn, args)],
            folder=f"{args['folder']}/{name}",
            fetched=turn.work / FETCHED / name,
            show=show,
            lost_seconds=lambda: self.lost_seconds,
        )

    def _read_settings(self, turn: Turn, args: dict[str, Any]) -> None:
        first = turn.jobs[0].spec
        spec = {key: first[key] for key in ("format", "dataset", "timeouts")} | {"describe": True}
        team = self._team(turn, args, "settings", "  settings")
        # The manifest keeps those that are read last: the first server's.
        for server, service in reversed(list(enumerate(self._services(turn, args)))):
            result = team.alone(spec, f"-{server}", server)
            if "described" not in result or result["status"] == "failed":
                raise TsbedError(result["message"])
            turn.accept_settings(service, result["described"])

    def _explained(self, turn: Turn, args: dict[str, Any], result: point.Result) -> point.Result:
        if result["status"] in point.PASSING:
            return result
        healths, asked = {}, {"name": turn.db, "state_dir": args["state_dir"]}
        for server in args["servers"]:
            with contextlib.suppress(TsbedError):  # the result counts for more than its cause
                healths[server] = connection.to_host(self, server).operate("health", asked)
        return diagnosis.explained(result, healths)

    def _measure(self, turn: Turn, args: dict[str, Any], label: str) -> tuple[point.Result, Path]:
        """Return a slice's result, and the folder of its files."""
        job, name = turn.jobs[args["job"]], f"{args['job']}-{args['slice']}"
        spec = job.slice_spec(args["slice"])
        if "capacity" not in spec:
            team = self._team(turn, args, name, label)
            result = team.run(spec, "it is cold" if job.cold else None)
            return self._explained(turn, args, result), team.fetched
        folders: list[Path] = []

        def attempt(trial: dict[str, Any], note: str) -> tuple[point.Result, Path]:
            team = self._team(turn, args, f"{name}-{len(folders)}", f"{label} {note}:")
            folders.append(team.fetched)
            result = team.run(trial, "it is a capacity search")
            return self._explained(turn, args, result), team.fetched

        return capacity.search(spec, attempt), folders[-1]

    def _run_slice(self, turn: Turn, args: dict[str, Any], label: str) -> point.Result:
        position = args["job"]
        job = turn.jobs[position]
        load = turn.result_of(job.needs) if job.needs is not None else None
        if load and load["status"] not in LOADED:
            # Rows that are wrong, or that cannot be loaded, make a query's point just that.
            cause = f"not run, as the load before it is {load['status']}: {load['message']}"
            result = point.failure(cause)
            if load["status"] in {"wrong", "unsupported"}:
                result["status"] = load["status"]
            turn.add_slice(position, None, result)
            return result
        result, fetched = self._measure(turn, args, label)
        if job.cold:
            restarts = args["restart"]["results"]
            result |= {
                "restart_seconds": sum(restart["seconds"] for restart in restarts),
                "cached_bytes": max(restart["cached_bytes"] for restart in restarts),
            }
            if result["cached_bytes"] > NEGLIGIBLE_CACHED_BYTES:
                manifest.warn(
                    turn.run,
                    f"The files of {turn.db} could not be taken out of the page cache, "
                    "so its cold queries were partly served from memory.",
                )
        turn.add_slice(position, fetched, result)
        shutil.rmtree(turn.work / FETCHED, ignore_errors=True)
        return result

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Run a slice, and put its point in place if it is the last or has failed."""
        args |= args["turn"]
        turn = Turn(Path(args["run"]), args["turn"])
        if "job" not in args:
            self._read_settings(turn, args)
            return {"healthy": True}
        position = args["job"]
        job = turn.jobs[position]
        if turn.result_of(position):
            return {"healthy": True}
        label = progress.label(job, position + 1, len(turn.jobs))
        part = f" run {args['slice'] + 1} of {job.slices}:" if job.cold else ""
        result = self._run_slice(turn, args, label + part)
        if args["slice"] == job.slices - 1 or result["status"] == "failed":
            self.show(f"{label} {progress.ended(turn.finish(position))}")
            summary.rebuild(turn.run)
        # After a failure of its own the server may be dead or stuck, so the next job restarts it.
        ran = job.needs is None or point.is_from_tsbench(result)
        return {
            "changed": True,
            "healthy": not (ran and result["status"] in {"failed", "unverified"}),
        }
