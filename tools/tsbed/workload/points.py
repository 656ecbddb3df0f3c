"""Expands a step's sweeps into points, and a point into the groups that tsbench runs."""

import hashlib
import itertools
import math
from dataclasses import dataclass
from typing import Any

from tsbed import units
from tsbed.workload.schema import Dataset, FieldError, Group, Query, Step, Workload

MAX_POINTS = 10_000
MAX_COLD_RUNS = 1000
MAX_ROWS_IN_FLIGHT = 200_000_000
MAX_VALUE = 2**31 - 1

# What each type of query is, in the terms of tsbench's one query struct.
_SHAPES: dict[str, dict[str, Any]] = {
    "raw": {"exclusive": True, "per_sensor": True},
    "out_of_range": {"functions": ["max", "min"]},
    "aggregate": {},
    "downsample": {"per_sensor": True},
    "difference": {"difference": True},
}
_ALWAYS_LABELLED = {"clients", "batch_size", "cache", "rate"}
_LABEL_ORDER = ["clients", "batch_size", "batches", "cache", "function", "window", "bucket", "rate"]

Choice = dict[str, Any]


@dataclass(frozen=True)
class Point:
    """One value for everything that a step sweeps."""

    step: Step
    dataset: Dataset
    label: str
    ingest: Choice | None
    query: Choice | None

    @property
    def rows(self) -> int:
        """How many rows it writes."""
        if self.ingest is None:
            return 0
        if "batches" not in self.ingest:
            return self.dataset.rows
        return int(self.ingest["clients"] * self.ingest["batches"] * self.ingest["batch_size"])

    @property
    def clients(self) -> int:
        """How many connections it holds at once."""
        return sum(group["clients"] for group in (self.ingest, self.query) if group)

    @property
    def cold(self) -> bool:
        """Whether the server is restarted before each query."""
        return self.query is not None and self.query["cache"] == "cold"

    def groups(self, seed: int, repeat: int) -> list[dict[str, Any]]:
        """Return the point's groups in tsbench's format, writers first."""
        groups = []
        if self.ingest:
            write = {"batch_size": self.ingest["batch_size"], "rows": self.rows}
            groups.append(_group(self.ingest) | {"write": write})
        if self.query:
            name = f"{seed}/{self.step.name.lower()}/{repeat}".encode()
            read = {
                "key": int.from_bytes(hashlib.sha256(name).digest()[:8]) >> 1,
                "warm": not self.cold and not self.ingest,
                "mix": [_mix_entry(self.query, self.dataset)],
            }
            groups.append(_group(self.query) | {"operations": self.query["runs"], "read": read})
        return groups


def _group(choice: Choice) -> dict[str, Any]:
    return {key: choice[key] for key in ("clients", "warmup", "rate") if key in choice}


def _half_matching_bounds(readings: float) -> list[int]:
    """Return bounds that about half of all buckets with so many uniform readings cross."""
    tail = round(MAX_VALUE * (1 - 0.5 ** (1 / max(readings, 1))) / 2)
    return [tail, MAX_VALUE - tail]


def _mix_entry(query: Choice, dataset: Dataset) -> dict[str, Any]:
    entry = _SHAPES[query["type"]] | {
        "name": query["type"],
        "type": query["type"],
        "sensors": query["sensors"],
        "window_us": query["window"],
        "bucket_us": query.get("bucket", 0),
    }
    if "function" in query:
        entry["functions"] = [query["function"]]
    if "min" in query:
        entry["outside"] = [query["min"], query["max"]]
    elif query["type"] == "out_of_range":
        # A window at a random offset is cut into window / bucket + 1 pieces, on average.
        pieces = query["window"] / query["bucket"] + 1
        entry["outside"] = _half_matching_bounds(query["window"] / dataset.interval / pieces)
    return entry


def _sweeps(group: Group | None) -> dict[str, list[Any]]:
    return {key: values for key in _LABEL_ORDER if (values := getattr(group, key, None))}


def _label_value(key: str, value: object) -> str:
    if key in {"window", "bucket"} and isinstance(value, int):
        return units.format_duration(value)
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _choices(group: Group | None, prefix: str = "") -> list[tuple[Choice | None, list[str]]]:
    """Return every combination of a group's sweeps, with its part of the label."""
    if group is None:
        return [(None, [])]
    sweeps = _sweeps(group)
    fixed = {key: value for key, value in group if value is not None}
    shown = [key for key, values in sweeps.items() if key in _ALWAYS_LABELLED or len(values) > 1]
    choices = [
        fixed | dict(zip(sweeps, values, strict=True))
        for values in itertools.product(*sweeps.values())
    ]
    return [(c, [f"{prefix}{key}={_label_value(key, c[key])}" for key in shown]) for c in choices]


def _check_ingest(point: Point, ingest: Choice) -> None:
    if point.rows > point.dataset.rows:
        raise FieldError(
            f"{point.label} needs {point.rows:,} rows and the dataset has "
            f"{point.dataset.rows:,}. Lower it, or lengthen the dataset's span.",
            "ingest",
            "batches",
        )
    if ingest["clients"] * ingest["batch_size"] > MAX_ROWS_IN_FLIGHT:
        raise FieldError(
            f"{point.label} holds more than {MAX_ROWS_IN_FLIGHT:,} rows in memory. Lower it.",
            "ingest",
            "batch_size",
        )
    if ingest["warmup"] >= math.ceil(point.rows / ingest["batch_size"]):
        raise FieldError(f"warmup leaves {point.label} no batch to time. Lower it.", "ingest")


def _check_query(point: Point, query: Choice, model: Query) -> None:
    dataset = point.dataset
    span = point.rows // dataset.sensors * dataset.interval if point.ingest else dataset.span
    if query["window"] > span:
        raise FieldError(
            f"{units.format_duration(query['window'])} is longer than the data "
            f"({units.format_duration(span)}). Shorten it, or lengthen the data.",
            "query",
            "window",
        )
    highest = max(model.sensors) if isinstance(model.sensors, list) else model.sensors - 1
    if highest >= dataset.sensors:
        raise FieldError(
            f"the dataset has only {dataset.sensors:,} sensors, with ids from 0 to "
            f"{dataset.sensors - 1}. Choose among them.",
            "query",
            "sensors",
        )
    if model.warmup >= model.runs:
        raise FieldError("warmup leaves no query to time. Lower it, or raise runs.", "query")
    if point.cold and model.runs > MAX_COLD_RUNS:
        raise FieldError(
            f"each cold run restarts the server. Use at most {MAX_COLD_RUNS:,}.", "query", "runs"
        )


def _step_points(step: Step, dataset: Dataset) -> list[Point]:
    points = []
    for (ingest, first), (query, second) in itertools.product(
        _choices(step.ingest), _choices(step.query, "query_" if step.ingest else "")
    ):
        point = Point(step, dataset, ",".join(first + second), ingest, query)
        if ingest:
            _check_ingest(point, ingest)
        if query and step.query:
            _check_query(point, query, step.query)
        points.append(point)
    return points


def expand(workload: Workload) -> list[Point]:
    """Return the points of the steps that are not skipped. An impossible one is a FieldError."""
    points: list[Point] = []
    for index, step in enumerate(workload.steps):
        if step.skip:
            continue
        sweeps = [*_sweeps(step.ingest).values(), *_sweeps(step.query).values()]
        if len(points) + math.prod(map(len, sweeps)) > MAX_POINTS:
            raise FieldError(f"more than {MAX_POINTS:,} points. Shorten the lists.", "steps", index)
        try:
            points += _step_points(step, workload.dataset)
        except FieldError as error:
            raise FieldError(str(error), "steps", index, *error.location) from None
    return points
