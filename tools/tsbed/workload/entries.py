"""What each type of query is, in the terms of tsbench's one query struct."""

from collections.abc import Iterable, Mapping
from typing import Any

from tsbed import catalogue, units
from tsbed.workload.dataset import Data, Dataset
from tsbed.workload.fields import FieldError
from tsbed.workload.query import ALL_TIME, format_window

MAX_VALUE = 2**31 - 1
# Slower sampling could step over the low eighth of the machine's angle.
LONGEST_CYCLE_STEP_US = 10_000

_SHAPES: dict[str, dict[str, Any]] = {
    "raw": {"exclusive": True, "per_sensor": True},
    "out_of_range": {"functions": ["max", "min"]},
    "aggregate": {},
    "downsample": {"per_sensor": True},
    "difference": {"difference": True},
    "exact": {"per_sensor": True},
    "latest": {"per_sensor": True, "unbounded": True, "descending": True, "limit": 1},
    "cycle": {"per_sensor": True, "cycle": True},
    "custom": {"per_sensor": True, "unchecked": True},
}
_PASSED_ON = {key: key for key in ("weight", "limit", "search", "aligned")} | {
    "recent": "recent_us"
}

Choice = dict[str, Any]


def _kind(question: Choice) -> str:
    return str(question.get("same_as", question["type"]))


def _half_matching_bounds(question: Choice, dataset: Data) -> list[int]:
    """Return bounds that about half of all buckets of uniform readings cross."""
    window = question["window"] or dataset.span
    # A window at a random offset is cut into window / bucket + 1 pieces, on average.
    whole = question.get("aligned") or question.get("rollup")
    pieces = window / question["bucket"] + (0 if whole else 1)
    readings = window / dataset.step_us / pieces
    tail = round(MAX_VALUE * (1 - 0.5 ** (1 / max(readings, 1))) / 2)
    return [tail, MAX_VALUE - tail]


def statement_for(question: Choice, target: Mapping[str, Any]) -> str | None:
    """Return a custom query's text: the target's, its database's, or that of the one it extends."""
    names = [target["name"], target["database"], catalogue.databases()[target["database"]].driver]
    return next(filter(None, map(question["statements"].get, names)), None)


def entry(question: Choice, dataset: Data, target: Mapping[str, Any] | None) -> dict[str, Any]:
    """Return an entry of a point file's `mix`."""
    kind = _kind(question)
    found = _SHAPES[kind] | {
        "name": question.get("name", question["type"]),
        "type": question["type"],
        "sensors": question["sensors"],
        "window_us": question.get("window", 0),
        "bucket_us": question.get("bucket", 0),
    }
    found |= {theirs: question[ours] for ours, theirs in _PASSED_ON.items() if ours in question}
    if question.get("window") == ALL_TIME:
        found |= {"unbounded": True, "exclusive": False}
    if question.get("order") == "newest_first":
        found["descending"] = True
    if question.get("rollup"):
        found |= {"rollup": True, "aligned": True}
    if "function" in question:
        found["functions"] = [question["function"]]
    if "min" in question:
        found["outside" if kind == "out_of_range" else "filter"] = [
            question["min"],
            question["max"],
        ]
    elif kind == "out_of_range":
        found["outside"] = _half_matching_bounds(question, dataset)
    if kind == "cycle" and isinstance(question["sensors"], int):
        found["sensors"] = list(range(question["sensors"]))
    if "statements" in question:
        found["statement"] = (target and statement_for(question, target)) or ""
    return found


def check(question: Choice, dataset: Data, span: int) -> None:
    """Refuse a question that so much of a dataset cannot answer."""
    if question.get("window", 0) > span:
        raise FieldError(
            f"{format_window(question['window'])} is longer than the data "
            f"({units.format_duration(span)}). Shorten it, or lengthen the data.",
            "window",
        )
    sensors = question["sensors"]
    if (max(sensors) if isinstance(sensors, list) else sensors - 1) >= dataset.sensors:
        raise FieldError(
            f"the dataset has only {dataset.sensors:,} sensors, with ids from 0 to "
            f"{dataset.sensors - 1}. Choose among them.",
            "sensors",
        )
    values = (dataset.values or "uniform") if isinstance(dataset, Dataset) else None
    if _kind(question) == "out_of_range" and "min" not in question and values != "uniform":
        raise FieldError("give min and max: only uniform values have bounds by default.", "type")
    if _kind(question) == "cycle" and not (
        isinstance(dataset, Dataset)
        and values == "cycle"
        and dataset.interval <= LONGEST_CYCLE_STEP_US
    ):
        raise FieldError(
            "a cycle needs a dataset with `values: cycle` and an interval of at most 10ms.", "type"
        )


def describe(question: Choice) -> str:
    """Say briefly what is asked."""
    words = [question["type"], question.get("function")]
    words += [f"sensors={question['sensors']}".replace(" ", "")]
    words += [
        f"{key}={format_window(question[key])}"
        for key in ("window", "bucket", "recent")
        if key in question
    ]
    words += [f"{key}={question[key]:.15g}" for key in ("min", "max") if key in question]
    words += [f"{key}={question[key]}" for key in ("order", "limit", "same_as") if key in question]
    words += [key for key in ("aligned", "rollup") if question.get(key)]
    return " ".join(filter(None, words))


def round_size(mix: Iterable[Mapping[str, Any]]) -> int:
    """Return after how many queries every entry of a mix has had its share."""
    return sum(entry.get("weight", 1) for entry in mix)
