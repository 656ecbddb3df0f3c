"""Each way of grouping readings into records, on the real servers that have a choice."""

import json
import os
import signal
import subprocess

import pytest
from ansible.module_utils.tsbed_host import processes

import oracle
from testbed_runs import provision
from tsbed import catalogue
from tsbed.readings.convert import convert
from tsbed.readings.options import Options
from tsbed_dev import harness

pytestmark = pytest.mark.slow

TARGETS = [
    database if name == "stock" else f"{database}@{name}"
    for database, entry in catalogue.databases().items()
    for name, variant in entry.variants.items()
    if "layout" in variant.layout
]
SECOND = 1_000_000
# Five channels for six seconds, from within a second, at times that are no whole milliseconds.
CHANNELS, TICKS = 5, 600
ROWS = CHANNELS * TICKS
DATASET = harness.dataset(CHANNELS, TICKS) | {
    "start_us": harness.START_US + SECOND // 2,
    "interval_us": 10_001,
}
COUNT = {
    "mariadb": "SELECT count(*) AS n FROM sensor_data",
    "mongodb": json.dumps({"count": "sensor_data"}),
}


@pytest.fixture(scope="module", params=TARGETS)
def service(request):
    provision(request.param)
    with harness.serving(request.param) as running:
        yield running


@pytest.fixture
def point(service):
    return {"target": harness.target_of(service), "dataset": DATASET}


def verified(tsbench, point):
    result = tsbench.run(point)
    assert result["status"] == "verified", result["message"]
    return result


def ask(tsbench, point, mix, operations):
    mix = [item | {"name": f"q{index}"} for index, item in enumerate(mix)]
    readers = {"clients": 1, "operations": operations, "read": {"key": 7, "mix": mix}}
    result = verified(tsbench, point | {"groups": [readers]})
    answers = oracle.read_answers(tsbench.folder / "answers.jsonl")
    assert len({answer["operation"] for answer in answers if answer["row_count"]}) == len(mix)
    return result, answers


def raw(sensors, window_us, **more):
    return {"type": "raw", "per_sensor": True, "sensors": sensors, "window_us": window_us, **more}


def test_one_batch_makes_the_layout_s_records(tsbench, point):
    verified(tsbench, point | harness.load(ROWS, 1, ROWS))
    target = point["target"]
    [counted] = tsbench.execute(target, COUNT[target["driver"]])
    records = {
        "readings": ROWS,
        "individual": {"mariadb": ROWS, "mongodb": TICKS}[target["driver"]],
        "bulk": 7,
    }
    assert int(counted["n"]) == records[target["options"]["layout"]]


@pytest.mark.parametrize("batch_size", [CHANNELS, 7, 1003])
def test_every_query_is_right_however_batches_cut_times_and_seconds(tsbench, point, batch_size):
    verified(tsbench, point | harness.load(ROWS, 3, batch_size))
    narrow = {"filter": [1e9, 1.5e9]}
    buckets = {"window_us": 3 * SECOND, "bucket_us": 700_001}
    mix = [
        raw(CHANNELS, 2 * SECOND),
        raw([3, 1], 30_003, exclusive=True),
        raw(3, 2 * SECOND, descending=True, limit=8),
        raw(3, 2 * SECOND, descending=True, limit=8, **narrow),
        raw(1, 2 * SECOND, descending=True, limit=1, **narrow),
        raw(1, 2 * SECOND, exclusive=True, limit=1, **narrow),
        {"type": "aggregate", "functions": ["stddev"], "sensors": 3, "window_us": SECOND},
        {"type": "aggregate", "functions": ["count"], "sensors": 1, "window_us": SECOND, **narrow},
        {"type": "downsample", "functions": ["sum"], "per_sensor": True, "sensors": 2, **buckets},
        {"type": "difference", "functions": ["avg"], "difference": True, "sensors": 2, **buckets},
        {"type": "out_of_range", "functions": ["max", "min"], "sensors": 1, **buckets}
        | {"outside": [2e7, 2.13e9]},
    ]
    ask(tsbench, point, mix, 8 * len(mix))


def test_late_rows_of_devices_are_stored_and_found(tsbench, point):
    devices = point | {"dataset": DATASET | {"sensors": 2 * CHANNELS, "device_sensors": CHANNELS}}
    load = harness.load(2 * ROWS, 2, 0)
    late = {"share": 0.2, "ticks": 150}
    load["groups"][0]["write"] = {"rows": 2 * ROWS, "timestamps": 50, "late": late}
    verified(tsbench, devices | load)
    everything = {"type": "aggregate", "functions": ["count"], "sensors": 1, "window_us": 0}
    mix = [raw(7, 2 * SECOND, descending=True), raw(1, 0), everything | {"unbounded": True}]
    ask(tsbench, devices, mix, 24)


def test_any_double_at_any_microsecond_comes_back_exactly(tsbench, point, tmp_path):
    values = [0.1, 1 / 3, -7.0, 1e15 + 0.5, 2.0**63, -1.2345678901234567e-15, 5e-324, -1.7e308]
    times = ["1970-01-01 00:00:00.000001", "2000-02-29 23:59:59.999999", "2100-03-01 00:00:00"]
    lines = [f"{time},{sensor},{v!r}\n" for time in times for sensor, v in enumerate(values)]
    (tmp_path / "odd.csv").write_text("time,sensor,value\n" + "".join(lines))
    (tmp_path / "scratch").mkdir()
    convert(tmp_path / "odd.csv", Options(), tmp_path / "scratch", tmp_path / "odd.readings")
    recorded = point | {"dataset": {"folder": str(tmp_path), "file": "odd.readings"}}
    verified(tsbench, recorded | harness.load(len(lines), 1, 5))
    every = raw(len(values), 0, unbounded=True)
    _, answers = ask(tsbench, recorded, [every, every | {"filter": [-1.79e308, 1e19]}], 8)
    for answer in answers:
        assert [float(row[2]) for row in answer["rows"]] == values * len(times)


def test_the_latest_reading_is_right_or_in_bulk_unsupported(tsbench, point):
    verified(tsbench, point | harness.load(ROWS, 1, 1000))
    latest = raw(1, 0, name="latest", unbounded=True, descending=True, limit=1)
    readers = {"clients": 1, "operations": 3, "read": {"key": 7, "mix": [latest]}}
    bulk = point["target"]["options"]["layout"] == "bulk"
    result = tsbench.run(point | {"groups": [readers]})
    assert result["status"] == ("unsupported" if bulk else "verified"), result["message"]


def test_a_batch_above_the_size_of_one_record_or_command_is_split(tsbench, point):
    wide = {"dataset": harness.dataset(sensors=100_001, ticks=2)}
    verified(tsbench, point | wide | harness.load(200_002, 1, 200_002))


def test_only_bulk_sends_the_client_more_than_it_asked_for(tsbench, point):
    verified(tsbench, point | harness.load(ROWS, 1, ROWS))
    result, _ = ask(tsbench, point, [raw(1, 2 * SECOND, limit=1)], 1)
    options = point["target"]["options"]
    fetched = result["groups"][0]["bytes_received"] > 200 * CHANNELS * 8
    assert fetched == (options["layout"] == "bulk") == (options["cycle_search"] == "fetch")


@pytest.mark.parametrize("rows", [ROWS - 1, ROWS + 1])
def test_the_check_counts_readings_and_not_records(tsbench, point, rows):
    longer = point | {"dataset": DATASET | {"ticks": TICKS + 1}}
    verified(tsbench, longer | harness.load(rows, 1, 1000))
    result = tsbench.run(longer | {"table": {"rows": ROWS}})
    assert (result["status"], result["digest"]["stored"]["rows"]) == ("wrong", rows)


def test_a_write_to_a_frozen_server_ends_at_its_deadline(tsbench, point, service):
    load = harness.load(ROWS, 1, CHANNELS, rate=50) | {"timeouts": {"operation_ms": 3000}}
    progress, server = tsbench.folder / "progress.json", service.manager.server()
    with subprocess.Popen(tsbench.command(point | load)) as client:
        try:
            assert processes.wait_until(
                lambda: progress.exists() and "writing" in progress.read_text(), 120
            )
            os.kill(server.pid, signal.SIGSTOP)
            client.wait(120)
        finally:
            os.kill(server.pid, signal.SIGCONT)
            client.kill()
    result = tsbench.result()
    assert result["status"] == "failed"
    assert "timed out" in result["message"]
