"""The disk and the time that a plan needs, roughly."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tsbed import catalogue, schedule, units
from tsbed.errors import TsbedError
from tsbed.plan import Plan

# Write-ahead logs and merges take room beside the data, but level off.
SCRATCH_BYTES_PER_ROW = 200
MOST_SCRATCH_BYTES = 8 * 10**9
EMPTY_SERVER_BYTES = 10**8
SOFTWARE_BYTES = 2 * 10**9

TURN_SECONDS = 6
POINT_SECONDS = 1
SETTLE_SECONDS = 2
RESTART_SECONDS = 3
QUERY_SECONDS = 0.05
CHECK_SHARE = 0.5
SEARCH_TRIALS = 7
SEARCH_HOLDS = 2


@dataclass
class Needs:
    """What one target takes, over all repeats."""

    rows: int = 0
    disk_bytes: int = 0
    seconds: float = 0


def _search_seconds(job: schedule.Job) -> float:
    wish = job.spec.get("capacity")
    return float(SEARCH_TRIALS * wish["trial_s"] + SEARCH_HOLDS * wish["hold_s"]) if wish else 0


def _job_seconds(job: schedule.Job, rows_per_s: int) -> float:
    durations = []
    for group in job.spec["groups"]:
        if "write" in group:
            rows = group["write"]["rows"]
            after = SETTLE_SECONDS + CHECK_SHARE * rows / rows_per_s
            durations.append(rows / min(rows_per_s, group.get("rate", rows_per_s)) + after)
        else:
            each = (
                max(QUERY_SECONDS, 1 / group["rate"])
                if "rate" in group
                else QUERY_SECONDS / group["clients"]
            )
            durations.append(group["operations"] * (RESTART_SECONDS if job.cold else each))
    return POINT_SECONDS + float(max(durations)) + _search_seconds(job)


def needs(plan: Plan) -> dict[str, Needs]:
    """Return the needs of each target."""
    entries = {t["name"]: catalogue.databases()[t["database"]] for t in plan.targets}
    totals = {name: Needs() for name in entries}
    for jobs in schedule.turns(plan):
        total, entry = totals[jobs[0].db], entries[jobs[0].db]
        total.seconds += TURN_SECONDS
        for job in jobs:
            fastest = min(
                entry.rows_per_s, job.spec.get("capacity", {}).get("max_rate") or math.inf
            )
            rows = job.spec["table"]["rows"] + round(_search_seconds(job) * fastest)
            scratch = min(rows * SCRATCH_BYTES_PER_ROW, MOST_SCRATCH_BYTES) + EMPTY_SERVER_BYTES
            total.rows += rows
            total.disk_bytes = max(total.disk_bytes, rows * entry.bytes_per_row + scratch)
            total.seconds += _job_seconds(job, entry.rows_per_s)
    return totals


def check_disk(  # noqa: PLR0913
    plan: Plan,
    name: str,
    host: Mapping[str, Any],
    *,
    keep_data: bool,
    unmounted_bytes: int = 0,
    shards: int = 1,
) -> None:
    """Refuse a server on which the software or the data would not fit.

    `unmounted_bytes` is the size of the disks that are yet to be mounted for the data.
    """
    storage, home = host["storage"], host["home"]
    if unmounted_bytes:
        storage = storage | {"device": None, "free_bytes": unmounted_bytes}
    software = 0 if home["exists"] else SOFTWARE_BYTES
    # A target's data goes at the end of its turn unless it is kept, and replaces what it has now.
    sizes = {
        target: need.disk_bytes // shards - storage["used_bytes"].get(target, 0)
        for target, need in needs(plan).items()
    }
    data = sum(sizes.values()) if keep_data else max(sizes.values())
    data += software if home["device"] == storage["device"] else 0
    largest = max(sizes, key=lambda target: sizes[target])
    for place, needed, remedy in [
        (storage, data, f"Use a smaller scale, leave out {largest}, or set storage_mount"),
        (home, software, "Set testbed_home"),
    ]:
        if needed > place["free_bytes"]:
            raise TsbedError(
                f"Not enough disk on {name}: {place['path']} needs about "
                f"{units.format_count(needed, 'B')} and has "
                f"{units.format_count(place['free_bytes'], 'B')} free. Nothing was changed. "
                f"{remedy} to a larger disk."
            )
