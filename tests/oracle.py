"""The rows and the right answers once more, from the documentation and apart from the C code."""

import csv
import json
import math
import statistics
from collections import defaultdict

M32, M64 = 2**32 - 1, 2**64 - 1
CYCLE_US = 331_000
ODD = 0x9E3779B97F4A7C15
FUNCTIONS = {
    "avg": statistics.fmean,
    "stddev": lambda values: statistics.stdev(values) if len(values) > 1 else None,
    "min": min,
    "max": max,
    "sum": sum,
    "count": len,
}


def _mix64(x):
    for factor in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
        x = (x ^ x >> 33) * factor & M64
    return x ^ x >> 33


def _mix32(x):
    x = (x ^ x >> 16) * 0x85EBCA6B & M32
    x = (x ^ x >> 13) * 0xC2B2AE35 & M32
    return x ^ x >> 16


def value(seed, sensor, tick):
    key = _mix64(_mix64(seed + ODD & M64) + (tick + 1) * ODD & M64)
    return _mix32(_mix32(sensor + key & M32) ^ key >> 32) >> 1


def printed(text):
    """A dataset from what `tsbed dataset` prints."""
    readings = defaultdict(list)
    for time, sensor, reading in list(csv.reader(text.splitlines()))[1:]:
        readings[int(sensor)].append((int(time), float(reading)))
    return {"readings": readings}


def series(dataset, sensor):
    if "readings" in dataset:
        return dataset["readings"][sensor]
    return [
        (dataset["start_us"] + tick * dataset["interval_us"], value(dataset["seed"], sensor, tick))
        for tick in range(dataset["ticks"])
    ]


def _window(dataset, query, sensor):
    filtered = "min" in query and query["type"] != "out_of_range"
    return [
        (time, reading)
        for time, reading in series(dataset, sensor)
        if query.get("all_time") or query["from_us"] <= time <= query["to_us"]
        if not filtered or query["min"] <= reading <= query["max"]
    ]


def _buckets(dataset, query, sensor):
    buckets = defaultdict(list)
    for time, reading in _window(dataset, query, sensor):
        buckets[time - time % query.get("bucket_us", 2**62)].append(reading)
    return buckets


def _readings(dataset, query):
    rows = [[t, s, v] for s in query["sensors"] for t, v in _window(dataset, query, s)]
    if query["type"] == "raw" and not query.get("all_time"):
        rows = [row for row in rows if query["from_us"] < row[0] < query["to_us"]]
    direction = -1 if query.get("newest_first") else 1
    return sorted(rows, key=lambda row: (direction * row[0], row[1]))[: query.get("limit")]


def _cycle(dataset, query):
    """By the signal's known period, where tsbench goes by thresholds."""
    first = series(dataset, 0)[0][0]
    middle = (query["from_us"] + query["to_us"]) // 2
    high = next(t for t, v in series(dataset, 0) if t > middle and v > 2048)
    turn = high - (high - first) % CYCLE_US
    angles = [(v, t) for t, v in series(dataset, 0) if turn <= t < turn + CYCLE_US]
    start = min(angles)[1]
    return [
        [start, s, sum(v for t, v in series(dataset, s) if start <= t < turn + CYCLE_US)]
        for s in query["sensors"]
    ]


def answer(dataset, query):
    """The rows that a line of answers.jsonl should have."""
    sensors, function = query["sensors"], FUNCTIONS.get(query["function"])
    if query["type"] in {"raw", "exact", "latest"}:
        return _readings(dataset, query)
    if query["type"] == "cycle":
        return _cycle(dataset, query)
    groups = [_buckets(dataset, query, sensor) for sensor in sensors]
    if query["type"] == "out_of_range":
        rows = [[time, max(values), min(values)] for time, values in groups[0].items()]
        return [row for row in rows if row[2] < query["min"] or row[1] > query["max"]]
    if query["type"] == "aggregate":
        values = [reading for group in groups for reading in group[0]]
        rows = [[function(values)]] if values else []
    elif query["type"] == "downsample":
        rows = [
            [t, s, function(v)]
            for s, group in zip(sensors, groups, strict=True)
            for t, v in group.items()
        ]
    else:
        pairs = [(t, function(v), function(groups[1][t])) for t, v in groups[0].items()]
        rows = [[t, a - b] for t, a, b in pairs if a is not None]
    return sorted(row for row in rows if row[-1] is not None)


def read_answers(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def read_csv(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def assert_right(dataset, query):
    expected = answer(dataset, query)
    assert query["row_count"] == len(expected), query["statement"]
    for got, wanted in zip(query.get("rows", expected), expected, strict=True):
        assert got[:-1] == wanted[:-1], query["statement"]
        assert math.isclose(got[-1], wanted[-1], rel_tol=1e-12, abs_tol=1e-4), query["statement"]
