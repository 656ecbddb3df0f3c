"""What a provisioned run spends per point on anything but loading, querying and their checks."""

import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from tsbed import units
from tsbed.results import files, manifest, point, summary
from tsbed_dev import harness
from tsbed_dev.harness import Json

_WORK = ("settle_seconds", "quiet_seconds", "check_seconds", "answers_seconds")


@dataclass(frozen=True)
class Overhead:
    """Seconds by what they went into."""

    parts: dict[str, float]
    points: int


def _seconds(stamp: str) -> float:
    return units.parse_time(stamp) / units.US_PER_S + 0.5  # a stamp is cut to the second


def _inside_tsbench(part: Json) -> dict[str, float]:
    timed = max((group["seconds"] for group in part.get("groups", [])), default=0)
    work = timed + sum(part.get(name, 0) for name in _WORK)
    reset = part.get("reset_seconds", 0)
    return {
        "emptying the table": reset,
        "logins, warm-up queries and idle margins": part["elapsed_seconds"] - work - reset,
    }


def profile(run: Path, began: float, ended: float) -> Overhead:
    """Share out a run's time by the stamps in its folder."""
    parts: dict[str, float] = defaultdict(float)
    turns = {_seconds(files.read_json(p)["started"]): p.parent for p in run.rglob(summary.TURN)}
    closed = _seconds(manifest.read(run)["finished"])
    parts["preflight and provisioning"] = min(turns) - began
    for (clock, folder), end in zip(
        sorted(turns.items()), [*sorted(turns)[1:], closed], strict=True
    ):
        results = sorted(
            map(files.read_json, folder.rglob(point.RESULT)), key=lambda r: r["finished_us"]
        )
        gap, last = "starting a turn", clock
        for result in results:
            parts[gap] += result["finished_us"] / units.US_PER_S - last
            for part in result["slices"]:
                parts[gap] -= part["elapsed_seconds"] + part.get("restart_seconds", 0)
                for name, seconds in _inside_tsbench(part).items():
                    parts[name] += seconds
            gap, last = "between runs of tsbench", result["finished_us"] / units.US_PER_S
        parts["ending a turn"] += end - last
    parts["the report"] = ended - closed
    return Overhead(dict(parts), len(summary.results(run)))


def measure(variables: Json, folder: Path) -> Overhead:
    """Run site.yml."""
    began = time.time()
    harness.must(harness.playbook_command(variables | {"results_dir": folder, "run_id": "run"}))
    return profile(folder / "run", began, time.time())
