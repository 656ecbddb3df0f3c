"""Keeps the record of a target's turn: opened, failed with a cause, or closed."""

from pathlib import Path
from typing import Any

from tsbed.action import Action, lost_hosts
from tsbed.results import manifest, run
from tsbed.results.turn import Turn


class ActionModule(Action):
    """Arguments: `run`, `turn`, `state`, and what that state takes."""

    _requires_connection = False

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Record a state. Opening returns `go: false` once the run has been stopped."""
        turn = Turn(Path(args["run"]), args["turn"])
        if args["state"] == "opened":
            if manifest.read(turn.run)["stopped"]:
                return {"go": False}
            turn.note(repeat=turn.jobs[0].repeat, started=manifest.now())
            self.show(f"\n{turn.db}, repeat {turn.jobs[0].repeat} (turn {args['place']})")
            return {"go": True}
        if args["state"] == "failed":
            failures = [args["result"], *args["result"].get("results", [])]
            cause = [str(part["msg"]) for part in failures if part.get("failed")][-1]
            self.show(f"  failed: {cause}")
            turn.fail(cause)
        else:
            turn.close(args["servers"], args["clients"])
            if lost := lost_hosts():
                with manifest.editing(turn.run) as described:
                    described["stopped"] = (
                        f"{', '.join(lost)} could not be reached. When all hosts are back, go on "
                        f"with {run.how_to_resume(turn.run)}."
                    )
        return {}
