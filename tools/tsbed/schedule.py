"""The order of work: by repeat, then target (rotated each repeat), then point."""

import itertools
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from tsbed.plan import Plan
from tsbed.workload.load import Loaded
from tsbed.workload.points import Point
from tsbed.workload.schema import Dataset, Workload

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


def dataset_spec(dataset: Dataset, seed: int) -> dict[str, int]:
    """Return a dataset as the generator takes it."""
    return {
        "seed": seed,
        "sensors": dataset.sensors,
        "ticks": dataset.ticks,
        "start_us": dataset.start,
        "interval_us": dataset.interval,
    }


def _spec(workload: Workload, seed: int, groups: list[dict[str, Any]], rows: int) -> dict[str, Any]:
    timeouts = workload.timeouts
    usual_us = (BASE_WAIT_S + rows // WAIT_ROWS_PER_S) * 1_000_000
    bounds = {"operation": timeouts.operation, "settle": timeouts.settle, "check": timeouts.check}
    return {
        "format": POINT_FORMAT,
        "dataset": dataset_spec(workload.dataset, seed),
        "timeouts": {f"{name}_ms": -(-(us or usual_us) // 1000) for name, us in bounds.items()},
        "guard_ms": GUARD_MS,
        "table": {"reset": rows > 0, "rows": rows},
        "groups": groups,
    }


def _load_spec(workload: Workload, seed: int, *, reuse: bool) -> dict[str, Any]:
    rows = workload.dataset.rows
    writers = {"clients": LOAD_CLIENTS, "write": {"batch_size": LOAD_BATCH_SIZE, "rows": rows}}
    spec = _spec(workload, seed, [writers], rows)
    spec["table"]["reuse"] = reuse
    return spec


def _turn(plan: Plan, db: str, repeat: int, points: list[tuple[Loaded, Point]]) -> list[Job]:
    jobs: list[Job] = []
    stored: Dataset | None = None  # what the table holds in whole, and the job that put it there
    loader = 0
    for loaded, point in points:
        workload = loaded.workload
        if not point.ingest and stored != workload.dataset:
            # Only a turn's first job can find rows that an earlier run kept.
            spec = _load_spec(workload, plan.seed, reuse=not jobs)
            stored, loader = workload.dataset, len(jobs)
            jobs.append(Job(db, repeat, loaded.name, None, "load", spec))
        if point.ingest:
            stored = workload.dataset if point.rows == workload.dataset.rows else None
            loader = len(jobs)
        spec = _spec(workload, plan.seed, point.groups(plan.seed, repeat), point.rows)
        needs = None if point.ingest else loader
        jobs.append(
            Job(db, repeat, loaded.name, point.step.name, point.label, spec, point.cold, needs)
        )
    return jobs


def turns(plan: Plan, finished: Collection[Key] = ()) -> Iterator[list[Job]]:
    """Yield the jobs of each turn that a target has. Finished points are left out."""
    names = [target["name"] for target in plan.targets]
    for repeat, place in itertools.product(
        range(1, max(plan.repeats.values()) + 1), range(len(names))
    ):
        db = names[(place + repeat - 1) % len(names)]
        points = [
            (loaded, point)
            for loaded in plan.workloads
            if repeat <= plan.repeats[loaded.name]
            for point in loaded.points
            if (loaded.name, db, point.step.name, point.label, repeat) not in finished
        ]
        if points:
            yield _turn(plan, db, repeat, points)
