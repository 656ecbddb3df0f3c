"""Expands a step's sweeps into points, and refuses one that cannot run."""

import itertools
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from tsbed import units
from tsbed.workload import entries
from tsbed.workload.dataset import Data, Dataset, opened
from tsbed.workload.entries import MAX_VALUE, Choice
from tsbed.workload.fields import MAX_BATCH_SIZE, FieldError, Model
from tsbed.workload.point import Point
from tsbed.workload.query import format_window
from tsbed.workload.schema import Step, Workload

__all__ = ["MAX_VALUE", "Point", "expand"]

MAX_POINTS = 10_000
MAX_COLD_RUNS = 1000
MAX_ROWS_IN_FLIGHT = 200_000_000
MAX_LAG_TICKS = 100_000
MAX_SECONDS = 2**31 - 1

_ALWAYS_LABELLED = {"clients", "batch_size", "timestamps", "cache", "rate"}
_LABEL_ORDER = ["clients", "batch_size", "timestamps", "batches", "cache", "function", "window"]
_LABEL_ORDER += ["bucket", "search", "rate"]


@contextmanager
def _under(*location: str | int) -> Iterator[None]:
    try:
        yield
    except FieldError as error:
        raise FieldError(str(error), *location, *error.location) from None


def _sweeps(group: Model | None) -> dict[str, list[Any]]:
    return {key: values for key in _LABEL_ORDER if (values := getattr(group, key, None))}


def _label_value(key: str, value: object) -> str:
    if key in {"window", "bucket"} and isinstance(value, int):
        return format_window(value)
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _choices(group: Model | None, prefix: str = "") -> list[tuple[Choice | None, list[str]]]:
    """Return every combination of a group's sweeps, with its part of the label."""
    if group is None:
        return [(None, [])]
    sweeps = _sweeps(group)
    fixed = {key: value for key, value in group if value is not None}
    if "mix" in fixed:
        fixed["mix"] = [_choices(entry)[0][0] for entry in fixed["mix"]]
    shown = [key for key, values in sweeps.items() if key in _ALWAYS_LABELLED or len(values) > 1]
    choices = [
        fixed | dict(zip(sweeps, values, strict=True))
        for values in itertools.product(*sweeps.values())
    ]
    return [(c, [f"{prefix}{key}={_label_value(key, c[key])}" for key in shown]) for c in choices]


def _too_much_warmup(group: Choice, problem: str) -> FieldError:
    millions = isinstance(group["warmup"], int) and group["warmup"] % 10**6 == 0
    return FieldError(problem + " There, 5m is five million: write minutes as 5min." * millions)


def _check_rate(group: Choice, work: int) -> None:
    if work / group.get("rate", math.inf) > MAX_SECONDS:
        raise FieldError("at this rate the step would take over 68 years. Raise it.", "rate")


def _check_devices(point: Point, ingest: Choice) -> None:
    dataset = point.dataset
    if not isinstance(dataset, Dataset):
        raise FieldError("a file's readings have no devices. Use batch_size.", "timestamps")
    if "batches" in ingest and ingest["clients"] * ingest["batches"] % (dataset.devices or 1):
        raise FieldError(
            f"{point.label} would leave some of the {dataset.devices:,} devices a batch behind. "
            "Make clients x batches a multiple of them.",
            "batches",
        )
    if "late" in ingest and not 1 <= ingest["late"].lag / dataset.step_us <= MAX_LAG_TICKS:
        raise FieldError(f"it must be from 1 to {MAX_LAG_TICKS:,} intervals.", "late", "lag")


def _check_ingest(point: Point, ingest: Choice) -> None:
    size_key = "timestamps" if "timestamps" in ingest else "batch_size"
    if size_key == "timestamps":
        _check_devices(point, ingest)
    if point.rows > point.dataset.rows:
        raise FieldError(
            f"{point.label} needs {point.rows:,} rows and the dataset has "
            f"{point.dataset.rows:,}. Lower it, or lengthen the dataset's span.",
            "batches",
        )
    size = point.batch_size()
    if size > MAX_BATCH_SIZE:
        raise FieldError(f"a batch has more than {MAX_BATCH_SIZE:,} rows. Lower it.", size_key)
    if "late" in ingest:
        size += round(size / ingest["timestamps"] * ingest["late"].lag / point.dataset.step_us)
    if ingest["clients"] * size > MAX_ROWS_IN_FLIGHT:
        raise FieldError(
            f"{point.label} holds more than {MAX_ROWS_IN_FLIGHT:,} rows in memory. Lower it.",
            size_key,
        )
    warmup = point.groups(0, 1)[0]["warmup"]
    batches = math.ceil(point.rows / point.batch_size())
    if not point.step.capacity and warmup >= batches:
        raise _too_much_warmup(ingest, f"warmup leaves {point.label} no batch to time. Lower it.")
    _check_rate(ingest, batches * point.batch_size())


def _check_query(point: Point, query: Choice) -> None:
    span = point.dataset.span_of(point.rows) if point.ingest else point.dataset.span
    if not span:
        raise FieldError("the writers do not give every sensor a reading. Write more rows.")
    for index, question in enumerate(point.questions):
        with _under(*(("mix", index) if "mix" in query else ())):
            entries.check(question, point.dataset, span)
    warmup = point.groups(0, 1)[-1]["warmup"]
    if warmup >= query["runs"]:
        raise _too_much_warmup(query, "warmup leaves no query to time. Lower it, or raise runs.")
    _check_rate(query, query["runs"])
    round_size = entries.round_size(point.questions)
    needed = (-(-warmup // round_size) + 1) * round_size
    if query["runs"] < needed and not point.step.capacity:
        raise FieldError(f"to time every entry of the mix, it must be {needed:,} or more.", "runs")
    if point.cold and query["runs"] > MAX_COLD_RUNS:
        raise FieldError(
            f"each cold run restarts the server. Use at most {MAX_COLD_RUNS:,}.", "runs"
        )


def _datasets(step: Step, base: Data) -> list[tuple[Data, list[str]]]:
    """Return the datasets of a step, each with its part of the label."""
    if step.dataset is None:
        return [(base, [])]
    if not isinstance(base, Dataset):
        raise FieldError("a step cannot change a file's readings. Remove it.", "dataset")
    try:
        datasets = step.dataset.over(base)
    except ValidationError as error:
        cause = error.errors()[0]["ctx"]["error"]
        raise FieldError(str(cause), "dataset", *getattr(cause, "location", ())) from None
    return [
        (each, [f"sensors={each.sensors}"] if step.dataset.sensors else []) for each in datasets
    ]


def _step_points(step: Step, base: Data) -> Iterator[Point]:
    for (dataset, size), (ingest, first), (query, second) in itertools.product(
        _datasets(step, base),
        _choices(step.ingest),
        _choices(step.query, "query_" if step.ingest else ""),
    ):
        label = ",".join(["capacity"] * bool(step.capacity) + size + first + second)
        point = Point(step, dataset, label, ingest, query)
        if step.capacity and point.rows > dataset.rows:
            problem = f"the dataset spans only {units.format_duration(dataset.span)}. Lower it."
            raise FieldError(problem, "capacity", "preload")
        for name, choice, check in [
            ("ingest", ingest, _check_ingest),
            ("query", query, _check_query),
        ]:
            if choice:
                with _under(name):
                    check(point, choice)
        yield point


def expand(workload: Workload) -> list[Point]:
    """Return the points of the steps that are not skipped. An impossible one is a FieldError."""
    points: list[Point] = []
    dataset = opened(workload.dataset)
    for index, step in enumerate(workload.steps):
        if step.skip:
            continue
        sweeps = [*_sweeps(step.ingest).values(), *_sweeps(step.query).values()]
        sweeps += [step.dataset.sensors] if step.dataset and step.dataset.sensors else []
        with _under("steps", index):
            if len(points) + math.prod(map(len, sweeps)) > MAX_POINTS:
                raise FieldError(f"more than {MAX_POINTS:,} points. Shorten the lists.")
            points += _step_points(step, dataset)
    return points
