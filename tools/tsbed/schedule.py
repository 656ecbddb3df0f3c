"""The order of work: by repeat, then target (rotated each repeat), then point."""

import itertools
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from tsbed import units
from tsbed.plan import Plan
from tsbed.workload.dataset import Data
from tsbed.workload.load import Loaded
from tsbed.workload.point import Point, Target
from tsbed.workload.schema import Workload

POINT_FORMAT = 1
# Longer than the period of the meter on the server (roles/glances/files/meter.py).
GUARD_MS = 70
LOAD_CLIENTS = 8
LOAD_BATCH_SIZE = 20_000
# Default bounds for settling and checking: this long, plus a second for so many rows.
BASE_WAIT_S = 600
WAIT_ROWS_PER_S = 20_000

Key = tuple[str, str, str, str, int]


@dataclass(frozen=True)
class Job:
    """A point for tsbench, or (without a step) the untimed load that later points need."""

    db: str
    repeat: int
    workload: str
    step: str | None
    point: str
    spec: dict[str, Any]
    cold: bool = False
    needs: int | None = None  # the position in the turn of the job that loads its rows

    @property
    def key(self) -> Key:
        """What identifies a point within a run."""
        return (self.workload, self.db, self.step or "", self.point, self.repeat)

    @property
    def slices(self) -> int:
        """How many times tsbench runs: a cold point has a restart before each query."""
        return int(self.spec["groups"][0]["operations"]) if self.cold else 1

    def slice_spec(self, index: int) -> dict[str, Any]:
        """Return the point file for one of those times, without its target."""
        if not self.cold:
            return self.spec
        group = self.spec["groups"][0] | {"first_operation": index, "operations": 1}
        return self.spec | {"groups": [group]}


def dataset_spec(dataset: Data, seed: int) -> dict[str, Any]:
    """Return a dataset as the generator takes it."""
    return dataset.spec(seed)


def loaders(rows: int) -> dict[str, Any]:
    """Return the group that writes rows which are needed but not timed."""
    return {"clients": LOAD_CLIENTS, "write": {"batch_size": LOAD_BATCH_SIZE, "rows": rows}}


def _spec(
    workload: Workload, dataset: dict[str, Any], groups: list[dict[str, Any]], rows: int
) -> dict[str, Any]:
    timeouts = workload.timeouts
    usual_us = (BASE_WAIT_S + rows // WAIT_ROWS_PER_S) * 1_000_000
    bounds = {"operation": timeouts.operation, "settle": timeouts.settle, "check": timeouts.check}
    return {
        "format": POINT_FORMAT,
        "dataset": dataset,
        "timeouts": {f"{name}_ms": -(-(us or usual_us) // 1000) for name, us in bounds.items()},
        "guard_ms": GUARD_MS,
        "table": {"reset": rows > 0, "rows": rows},
        "groups": groups,
    }


def _capacity(point: Point) -> dict[str, Any] | None:
    wish, dataset = point.step.capacity, point.dataset
    if wish is None:
        return None
    limits = {"write_p99_ms": wish.write_p99, "query_p99_ms": wish.query_p99}
    return {
        "limits": {key: us and us / 1000 for key, us in limits.items()},
        "trial_s": wish.trial / units.US_PER_S,
        "hold_s": wish.hold / units.US_PER_S,
        "precision": wish.precision,
        "max_rate": wish.max_rate,
        "dataset_rows": dataset.rows,
        "interval_us": dataset.step_us,
        "required_rows_per_s": dataset.sensors * units.US_PER_S / dataset.step_us,
    }


def _point_spec(
    workload: Workload, point: Point, target: Target, seed: int, repeat: int
) -> dict[str, Any]:
    spec = _spec(workload, point.dataset.spec(seed), point.groups(seed, repeat, target), point.rows)
    extras = {
        "capacity": _capacity(point),
        "lossy": bool(point.ingest and target.get("lossy")),
        "unsupported": point.unsupported(target),
    }
    return spec | {key: value for key, value in extras.items() if value}


def _turn(plan: Plan, target: Target, repeat: int, points: list[tuple[Loaded, Point]]) -> list[Job]:
    jobs: list[Job] = []
    db = target["name"]
    # What the table holds in whole, and the job that put it there. A turn may begin with kept rows.
    stored: Data | None = None
    loader, in_doubt = 0, True
    for loaded, point in points:
        workload, dataset = loaded.workload, point.dataset
        if not point.ingest and (in_doubt or stored != dataset):
            spec = _spec(workload, dataset.spec(plan.seed), [loaders(dataset.rows)], dataset.rows)
            spec["table"]["reuse"] = in_doubt
            stored, loader, in_doubt = dataset, len(jobs), False
            jobs.append(Job(db, repeat, loaded.name, None, "load", spec))
        spec = _point_spec(workload, point, target, plan.seed, repeat)
        if point.ingest:
            whole = point.rows == dataset.rows and not spec.keys() & {"capacity", "unsupported"}
            stored, loader = dataset if whole else None, len(jobs)
            in_doubt = whole and "lossy" in spec
        needs = None if point.ingest else loader
        jobs.append(
            Job(db, repeat, loaded.name, point.step.name, point.label, spec, point.cold, needs)
        )
    return jobs


def turns(plan: Plan, finished: Collection[Key] = ()) -> Iterator[list[Job]]:
    """Yield the jobs of each turn that a target has. Finished points are left out."""
    count = len(plan.targets)
    for repeat, place in itertools.product(range(1, max(plan.repeats.values()) + 1), range(count)):
        target = plan.targets[(place + repeat - 1) % count]
        db = target["name"]
        points = [
            (loaded, point)
            for loaded in plan.workloads
            if repeat <= plan.repeats[loaded.name]
            for point in loaded.points
            if (loaded.name, db, point.step.name, point.label, repeat) not in finished
        ]
        if points:
            yield _turn(plan, target, repeat, points)
