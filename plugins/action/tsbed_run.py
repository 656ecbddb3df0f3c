"""Opens the run folder and returns the turns to do, closes it, or fails unless it has passed."""

from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from tsbed import paths, testbed
from tsbed.action import Action
from tsbed.results import manifest, run
from tsbed.results.turn import Turn


def _outline(turn: Turn, place: str) -> dict[str, Any]:
    """Return no more of a turn than the tasks loop over; the rest stays in the run folder.

    A stretch is the slices that one task runs: a cold one alone, or all up to the next cold one.
    """
    slices = [
        {"job": position, "slice": index, "cold": job.cold}
        for position, job in enumerate(turn.jobs)
        for index in range(job.slices)
    ]
    stretches: list[list[dict[str, int]]] = []
    for cold, alike in groupby(slices, key=lambda part: part["cold"]):
        parts = list(alike)
        stretches += [[part] for part in parts] if cold else [parts]
    return {"name": turn.name, "db": turn.db, "place": place, "stretches": stretches}


class ActionModule(Action):
    """Arguments: `state` open, with `variables`, `servers`, `clients`, `baselines`; or `run`.

    The callback plug-in prints `unfinished` if the playbook ends before the run is closed.
    """

    _requires_connection = False

    def _role_variables(self, values: Mapping[str, Any]) -> dict[str, Any]:
        prefixes = ("bench_", *(f"{role.name}_" for role in paths.ROLES.iterdir()))
        return {name: values[name] for name in values if name.startswith(prefixes)}

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Carry out a state: open, closed or passed."""
        if args["state"] == "passed":
            faults = run.faults(Path(args["run"]))
            return {"failed": bool(faults), "msg": "\n".join(faults)}
        if args["state"] == "closed":
            run.close_run(Path(args["run"]))
            return {"unfinished": ""}
        wish = run.request(args["variables"])
        servers, clients = args["servers"], args["clients"]
        hosts = {name: self.variables["hostvars"][name] for name in (*servers, *clients)}
        facts = {name: values["ansible_facts"]["tsbed_host"] for name, values in hosts.items()}
        described = testbed.describe(wish.plan, facts, servers, clients)
        described["variables"] = dict(args["role_variables"])
        for values in hosts.values():
            described["variables"] |= self._role_variables(values)
        described["baselines"] = args["baselines"]
        folder, turns, unclosed = run.open_run(wish, described)
        self.show(f"Results go to {folder}")
        return {
            "changed": True,
            "folder": str(folder),
            "unfinished": f"To go on later, add {run.how_to_resume(folder)}.",
            "uid": manifest.read(folder)["uid"],
            "keep_data": wish.keep_data,
            "resumed": wish.resume,
            "turns": [_outline(turn, f"{i + 1} of {len(turns)}") for i, turn in enumerate(turns)],
            "unclosed": [{"name": turn.name, "db": turn.db} for turn in unclosed],
        }
