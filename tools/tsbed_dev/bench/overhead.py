"""What a provisioned run spends per point on anything but loading, querying and their checks."""

import time
from pathlib import Path

from tsbed.results import files, point
from tsbed_dev import harness
from tsbed_dev.harness import Json

_WORK = ("settle_seconds", "quiet_seconds", "check_seconds", "answers_seconds", "restart_seconds")


def _work_seconds(part: Json) -> float:
    timed = max((group["seconds"] for group in part.get("groups", [])), default=0)
    return float(timed + sum(part.get(name, 0) for name in _WORK))


def measure(variables: Json, folder: Path) -> tuple[float, float]:
    """Run site.yml, and return its seconds of overhead and its number of points."""
    began = time.monotonic()
    harness.must(harness.playbook_command(variables | {"results_dir": folder, "run_id": "run"}))
    wall = time.monotonic() - began
    results = [files.read_json(path) for path in (folder / "run").rglob(point.RESULT)]
    work = sum(_work_seconds(part) for result in results for part in result["slices"])
    return wall - work, sum(result["step"] is not None for result in results)
