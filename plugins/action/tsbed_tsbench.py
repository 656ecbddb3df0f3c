"""Runs tsbench on the client: starts it detached, shows its progress, and fetches its files."""

import json
import shlex
import shutil
import time
from pathlib import Path
from typing import Any

from tsbed import progress
from tsbed.action import Action
from tsbed.errors import TsbedError
from tsbed.results import files, manifest, point, summary
from tsbed.results.turn import Turn

POLL_SECONDS = 1
# Where lines cannot be replaced, as in a log, they come less often as time goes on.
FIRST_LINE_SECONDS = 5
SLOWEST_LINE_SECONDS = 60
# A file system may keep a page or two of a file whatever it is told.
NEGLIGIBLE_CACHED_BYTES = 64 << 10


class ActionModule(Action):
    """Arguments: `turn`, the context that the role `experiment` defines.

    With `job` and `slice` it runs that part of the turn; `restart` is the result of the cold start
    before it. Without them it reads the server's settings back.
    """

    def _follow(self, folder: str, label: str, began: float) -> None:
        """Show progress until tsbench ends. This costs a shared machine next to nothing."""
        lock, report = (shlex.quote(f"{folder}/{name}") for name in ("running", "progress.json"))
        command = f"flock --shared --timeout {POLL_SECONDS} {lock} echo ended || cat {report}"
        next_line = FIRST_LINE_SECONDS
        while "ended" not in (text := self.shell(command)).split():
            seconds = time.monotonic() - began
            if self.on_terminal or seconds >= next_line:
                state = json.loads(text[text.index("{") :]) if "}" in text else {}
                self.show(f"{label} {progress.under_way(state, seconds)}", passing=True)
                next_line += min(next_line, SLOWEST_LINE_SECONDS)

    def _tsbench(
        self, args: dict[str, Any], name: str, spec: dict[str, Any], label: str, fetched: Path
    ) -> point.Result:
        began = time.monotonic()
        client = args["client"]
        target = args["service"]["connection"] | {"password_file": client["password_file"]}
        call: dict[str, Any] = {key: args[key] for key in ("state_dir", "user")} | {
            "folder": f"{args['folder']}/{name}",
            "command": client["command"],
            "point": spec | {"target": target},
        }
        if self.on_terminal:
            self.show(f"{label} starting", passing=True)
        while (ran := self.operate("tsbench", call))["running"]:
            self._follow(call["folder"], label, began)
        shutil.rmtree(fetched, ignore_errors=True)
        self.unpack(ran["bundle"], fetched)
        if not (fetched / point.RESULT).exists():
            return point.failure(
                f"tsbench ended without a result. {ran['log'] or 'Was it killed?'}"
            )
        result: point.Result = files.read_json(fetched / point.RESULT)
        return result

    def _read_settings(self, turn: Turn, args: dict[str, Any]) -> None:
        first = turn.jobs[0].spec
        spec = {key: first[key] for key in ("format", "dataset", "timeouts")} | {"describe": True}
        result = self._tsbench(args, "settings", spec, "  settings", turn.work / "fetched")
        if "described" not in result or result["status"] == "failed":
            raise TsbedError(result["message"])
        turn.accept_settings(args["service"], result["described"])

    def _run_slice(self, turn: Turn, args: dict[str, Any], label: str) -> point.Result:
        position, index = args["job"], args["slice"]
        job = turn.jobs[position]
        load = turn.result_of(job.needs) if job.needs is not None else None
        if load and load["status"] != "verified":
            # Rows that are wrong, or that cannot be loaded, make a query's point just that.
            cause = f"not run, as the load before it is {load['status']}: {load['message']}"
            result = point.failure(cause)
            if load["status"] in {"wrong", "unsupported"}:
                result["status"] = load["status"]
            turn.add_slice(position, None, result)
            return result
        fetched = turn.work / "fetched"
        result = self._tsbench(args, f"{position}-{index}", job.slice_spec(index), label, fetched)
        if job.cold:
            restart = args["restart"]
            result |= {
                "restart_seconds": restart["seconds"],
                "cached_bytes": restart["cached_bytes"],
            }
            if restart["cached_bytes"] > NEGLIGIBLE_CACHED_BYTES:
                manifest.warn(
                    turn.run,
                    f"The files of {turn.db} could not be taken out of the page cache, "
                    "so its cold queries were partly served from memory.",
                )
        turn.add_slice(position, fetched, result)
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
        ran = job.needs is None or "peak_memory_kb" in result
        return {
            "changed": True,
            "healthy": not (ran and result["status"] in {"failed", "unverified"}),
        }
