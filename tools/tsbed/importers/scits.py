"""The workload that a configuration file of the SciTS benchmark describes."""

from collections.abc import Callable
from typing import Any

import yaml
from pydantic import ValidationError

from tsbed import catalogue, units
from tsbed.errors import TsbedError, suggest
from tsbed.importers.app_settings import AppSettings
from tsbed.workload import fields, points, schema

# A file for reading does not say how its data was written. This is the paper's.
READ_INTERVAL = "45s"
_QUERIES = {
    "RangeQueryRawData": ("q1", {"type": "raw"}),
    "OutOfRangeQuery": ("q2", {"type": "out_of_range"}),
    "STDDevQuery": ("q3", {"type": "aggregate", "function": "stddev"}),
    "RangeQueryAggData": ("q4", {"type": "downsample", "function": "avg"}),
    "DifferenceAggQuery": ("q5", {"type": "difference", "function": "avg"}),
}
_QUERY_WORDS = {name.lower(): [name] for name in _QUERIES} | {
    "all": list(_QUERIES),
    "agg": ["STDDevQuery", "RangeQueryAggData", "DifferenceAggQuery"],
}
# The key to blame for a fault in one of ours.
_ORIGINS = {
    "start": "StartTime",
    "span": "DaySpan",
    "window": "DurationMinutes",
    "min": "MinValue",
    "batch_size": "BatchSizeOptions",
    "batches": "TestRetries",
}

Json = dict[str, Any]


def _counts(low: int, high: int) -> Callable[[str], list[int]]:
    def read(text: str) -> list[int]:
        counts = map(fields.count_within(low, high), units.parse_list(text) or [text])
        return list(dict.fromkeys(counts))

    return read


def _lasting(unit: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        count = fields.count_within(1, fields.MAX_DURATION_US // units.parse_duration(f"1{unit}"))
        return f"{count(text)}{unit}"

    return read


def _start(text: str) -> int:
    start = units.parse_time(text)
    if not 0 <= start < fields.LAST_TIME_US:
        raise ValueError("the data must lie between the years 1970 and 2200.")
    return start


def _bound(text: str) -> int | float:
    number = units.parse_number(text)
    return int(number) if number.denominator == 1 else float(number)


def _query_names(text: str) -> list[str]:
    names = []
    for word in units.parse_list(text) or [text]:
        if word.lower() not in _QUERY_WORDS:
            raise ValueError(f"unknown query '{word}'. {suggest(word, [*_QUERIES, 'All', 'Agg'])}")
        names += _QUERY_WORDS[word.lower()]
    return [name for name in _QUERIES if name in names]


def _database(settings: AppSettings) -> list[str]:
    """Return the catalogue's entry that TargetDatabase names, if there is one."""
    word = settings.get("TargetDatabase", str.lower) if "TargetDatabase" in settings else ""
    return [
        name
        for name, entry in catalogue.databases().items()
        if {word, word.removesuffix("db")} & {name, *entry.aliases}
    ]


def _interval_for(rows: int, dataset: Json) -> str:
    """Return the longest round interval at which the dataset has so many rows."""
    exact = units.parse_duration(dataset["span"]) // -(-rows // dataset["sensors"])
    unit = next((size for size in (units.US_PER_S, 1000) if exact >= size), 1)
    return units.format_duration(max(1, exact // unit * unit))


def _writing(settings: AppSettings, dataset: Json) -> tuple[list[Json], str, list[str]]:
    days = settings.get("DaySpan", units.parse_count)
    clients = settings.get("ClientNumberOptions", _counts(1, fields.MAX_CLIENTS))
    sizes = settings.get("BatchSizeOptions", _counts(1, fields.MAX_BATCH_SIZE))
    batches = days * settings.get("TestRetries", fields.count_within(1, fields.MAX_RUNS // days))
    step = {
        "name": "write",
        "ingest": {"clients": clients, "batch_size": sizes, "batches": batches},
    }
    notes = [
        "Batches are TestRetries times DaySpan, for each client.",
        "The interval is chosen so that the largest point's rows fit into the span.",
    ]
    return [step], _interval_for(max(clients) * max(sizes) * batches, dataset), notes


def _query(settings: AppSettings, shape: Json, sensors: int) -> Json:
    query = dict(shape)
    sensor = fields.count_within(0, sensors - 1)
    if query["type"] == "out_of_range":
        query["sensors"] = [settings.get("SensorID", sensor)]
        query |= {"min": settings.get("MinValue", _bound), "max": settings.get("MaxValue", _bound)}
    elif query["type"] == "difference":
        query["sensors"] = [settings.get(f"{n}SensorID", sensor) for n in ("First", "Second")]
        if len(set(query["sensors"])) == 1:
            raise settings.refusal("SecondSensorID", "it is FirstSensorID again. Choose another.")
    else:
        query["sensors"] = settings.get("SensorsFilter", _counts(0, sensors - 1))
    query["window"] = settings.get("DurationMinutes", _lasting("m"))
    if query["type"] not in {"raw", "aggregate"}:
        query["bucket"] = settings.get("AggregationIntervalHour", _lasting("h"))
    return query | {"runs": settings.get("TestRetries", fields.count_within(1, fields.MAX_RUNS))}


def _reading(settings: AppSettings, dataset: Json) -> tuple[list[Json], str, list[str]]:
    steps: list[Json] = [
        {"name": name, "query": _query(settings, shape, dataset["sensors"])}
        for name, shape in map(_QUERIES.__getitem__, settings.get("QueryType", _query_names))
    ]
    notes = [
        f"The file does not give the interval; {READ_INTERVAL} is the paper's.",
        "Queries run warm, on one client. The paper's ran with `cache: cold`.",
    ]
    if any("min" in step["query"] for step in steps):
        notes += [f"Values lie between 0 and {points.MAX_VALUE}: see that min and max suit them."]
    return steps, READ_INTERVAL, notes


def _check(settings: AppSettings, workload: Json) -> None:
    def refusal(location: tuple[str | int, ...], problem: object) -> TsbedError:
        if key := next((_ORIGINS[str(part)] for part in location if part in _ORIGINS), None):
            return settings.refusal(key, str(problem))
        return TsbedError(f"{settings.path}:1: {problem}")

    try:
        points.expand(schema.Workload.model_validate(workload))
    except ValidationError as error:
        detail = error.errors()[0]
        cause = detail.get("ctx", {}).get("error", detail["msg"])
        raise refusal((*detail["loc"], *getattr(cause, "location", ())), cause) from None
    except fields.FieldError as error:
        raise refusal(error.location, error) from None


def convert(settings: AppSettings, *, writes: bool) -> str:
    """Return a workload's text. It holds only numbers and our own words, and none of the file's."""
    dataset = {
        "sensors": settings.get("SensorNumber", fields.count_within(1, fields.MAX_SENSORS)),
        "start": units.format_time(settings.get("StartTime", _start)),
        "span": settings.get("DaySpan", _lasting("d")),
    }
    steps, dataset["interval"], notes = (_writing if writes else _reading)(settings, dataset)
    workload: Json = {"version": 1}
    if databases := _database(settings):
        workload["databases"] = databases
    else:
        notes += ["TargetDatabase names none of tsbed's databases. Choose with -e db=NAME."]
    workload |= {"dataset": dataset, "steps": steps}
    _check(settings, workload)
    comments = "".join(f"# {note}\n" for note in ["From a SciTS configuration file.", *notes])
    return f"---\n{comments}{yaml.safe_dump(workload, sort_keys=False, default_flow_style=None)}"
