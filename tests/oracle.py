"""The rows and the right answers once more, from the documentation and apart from the C code."""

import csv
import json
import math
import statistics
from collections import defaultdict

M32, M64 = 2**32 - 1, 2**64 - 1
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


def series(dataset, sensor):
    return [
        (dataset["start_us"] + tick * dataset["interval_us"], value(dataset["seed"], sensor, tick))
        for tick in range(dataset["ticks"])
    ]


def _buckets(dataset, query, sensor):
    buckets = defaultdict(list)
    for time, reading in series(dataset, sensor):
        if query["from_us"] <= time <= query["to_us"]:
            buckets[time - time % query.get("bucket_us", 2**62)].append(reading)
    return buckets


def answer(dataset, query):
    """The rows that a line of answers.jsonl should have."""
    sensors, function = query["sensors"], FUNCTIONS.get(query["function"])
    if query["type"] == "raw":
        readings = ([t, s, v] for s in sensors for t, v in series(dataset, s))
        return sorted(row for row in readings if query["from_us"] < row[0] < query["to_us"])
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
