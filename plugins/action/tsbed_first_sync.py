"""Waits until the arrays under `path` have worked out their parity, and shows how far they are."""

import time
from typing import Any

from tsbed import units
from tsbed.action import Action
from tsbed.errors import TsbedError

POLL_SECONDS = 2
LINE_SECONDS = 60
STALL_SECONDS = 1800


class ActionModule(Action):
    """A rebuild after a failed disk is not waited for: it is for a person to look at."""

    def _done(self, path: str) -> float | None:
        arrays = self.operate("arrays", {"path": path})["arrays"]
        return min((array["done"] for array in arrays if array["work"] == "resync"), default=None)

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Poll. Large disks take a day, so only a sync that stands still is given up."""
        began = moved = next_line = time.monotonic()
        first = last = done = self._done(args["path"])
        while done is not None and first is not None:
            now = time.monotonic()
            if done != last:
                last, moved = done, now
            if now - moved > STALL_SECONDS:
                raise TsbedError(f"The array's sync is stuck at {done:.1%}. See /proc/mdstat.")
            if self.on_terminal or now >= next_line:
                line = f"  Waiting for the array's first sync: {done:.1%}"
                if done > first:
                    left = (now - began) * (1 - done) / (done - first)
                    line += f", about {units.format_roughly(left)} to go"
                self.show(line, passing=True)
                next_line = now + LINE_SECONDS
            time.sleep(POLL_SECONDS)
            done = self._done(args["path"])
        if first is not None:
            self.show("  The array is in sync.")
        return {}
