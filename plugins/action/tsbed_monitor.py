"""Drives a host's monitors, measures the host's clock, and puts its logs in the turn."""

from pathlib import Path
from typing import Any

from tsbed.action import Action
from tsbed.results import files, manifest, summary
from tsbed.results.turn import Turn


class ActionModule(Action):
    """Arguments: the operation's, and `run`, `turn` and the host's `boot_id`."""

    def _collect(self, turn: Turn, args: dict[str, Any]) -> None:
        host = args["host"]
        hosts = files.read_json(turn.folder / summary.TURN).get("hosts", {})
        offsets = [facts.get("clock_offset_us", 0) for facts in hosts.values()]
        ends = [end for windows in turn.windows().values() for _, end in windows]
        until_us = max(ends, default=0) + max(offsets, default=0) - min(offsets, default=0)
        result = self.operate("monitor", args | {"until_us": until_us})
        if "bundle" not in result:
            return
        self.unpack(result["bundle"], turn.folder)
        turn.note_host(host, neighbours=result["neighbours"])
        warnings = [
            f"{name}, which tsbed did not start, was busy on {host} while {turn.db} ran."
            for name in result["neighbours"]
        ]
        warnings += [f"By the end of {turn.name}, {fault}." for fault in result["array_faults"]]
        if not result["glances_ran_to_the_end"]:
            warnings.append(
                f"Glances ended early on {host}: {turn.name} may have a gap in its log."
            )
        manifest.warn(turn.run, *warnings)

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Carry out a state."""
        turn = Turn(Path(args.pop("run")), args.pop("turn"))
        boot_id = args.pop("boot_id")
        if args["state"] == "collected":
            self._collect(turn, args)
            return {}
        self.operate("monitor", args)
        if args["state"] == "started":
            turn.note_host(args["host"], clock_offset_us=self.clock_offset_us(boot_id))
        return {}
