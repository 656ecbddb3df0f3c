"""What every database must do, with tsbench under sanitizers against the real server."""

import os
import runpy
import signal
import subprocess
import time
from pathlib import Path

import pytest
from ansible.module_utils.tsbed_host import pagecache, processes

import oracle
from cutting_proxy import cutting_proxy
from tsbed.workload.load import load
from tsbed_dev import harness
from workload_runs import WorkloadRun

SENSORS, TICKS = 12, 1560
ROWS = SENSORS * TICKS
DATASET = harness.dataset(SENSORS, TICKS)
MINUTE, HOUR = 60_000_000, 3_600_000_000
FUNCTIONS = list(oracle.FUNCTIONS)

# The damage is done to sensor 3's first reading.
TIME_US, VALUE = oracle.series(DATASET, 3)[0]
NEIGHBOUR = oracle.value(1, 4, 0)
DAMAGE = {
    "lost": ([3], []),
    "doubled": ([], [(TIME_US, 3, VALUE)]),
    "extra": ([], [(TIME_US, SENSORS, VALUE)]),
    "altered": ([3], [(TIME_US, 3, VALUE + 1)]),
    "under the wrong sensor": ([3, 4], [(TIME_US, 3, NEIGHBOUR), (TIME_US, 4, VALUE)]),
    "at the wrong time": ([3], [(TIME_US + 1, 3, VALUE)]),
}


@pytest.fixture
def point(service):
    return {"target": harness.target_of(service), "dataset": DATASET}


@pytest.fixture
def loaded(tsbench, point):
    result = tsbench.run(
        point
        | harness.load(ROWS, 3, 1000)
        | {"table": {"reset": True, "rows": ROWS, "reuse": True}}
    )
    assert result["status"] == "verified", result["message"]
    return point


def entry(kind, window, **more):
    shape = {
        "raw": {"exclusive": True, "per_sensor": True, "sensors": 11},
        "out_of_range": {"functions": ["max", "min"], "sensors": 1, "outside": [2e7, 2127483647.5]},
        "aggregate": {"sensors": 3},
        "downsample": {"per_sensor": True, "sensors": [10, 2, 9]},
        "difference": {"difference": True, "sensors": [7, 1]},
    }[kind]
    return {"name": kind, "type": kind, "window_us": window, **shape, **more}


def readers(mix, operations, **group):
    return {"clients": 2, "operations": operations, "read": {"key": 7, "mix": mix}, **group}


def ask(tsbench, point, mix, operations):
    result = tsbench.run(point | {"groups": [readers(mix, operations)]})
    return result, oracle.read_answers(tsbench.folder / "answers.jsonl")


def test_every_type_function_and_window_edge(tsbench, loaded):
    # Windows that end on a tick, before the next, and that hold one tick or (for raw) none.
    windows = [1, MINUTE, 10 * MINUTE, 3 * HOUR + 1, 24 * HOUR]
    mix = [entry("raw", window) for window in windows[:4]]
    mix += [entry("out_of_range", window, bucket_us=HOUR) for window in windows]
    for function in FUNCTIONS:
        for window in windows:
            mix.append(entry("aggregate", window, functions=[function]))
            for bucket in (90_000_001, 7 * HOUR):
                mix += [
                    entry(kind, window, functions=[function], bucket_us=bucket)
                    for kind in ("downsample", "difference")
                ]
    mix.append(entry("aggregate", 1, functions=["stddev"], sensors=1))
    mix = [item | {"name": f"q{index}"} for index, item in enumerate(mix)]

    result, answers = ask(tsbench, loaded, mix, 8 * len(mix))
    assert result["status"] == "verified", result["message"]
    by_name = {answer["operation"]: answer for answer in answers}
    assert len(by_name) == len(mix)
    for answer in by_name.values():
        oracle.assert_right(DATASET, answer)
    assert {answer["type"] for answer in answers if not answer["row_count"]} == {
        item["type"] for item in mix
    }


def test_value_filters_order_and_limits(tsbench, loaded):
    narrow = {"filter": [1e9, 1.1e9]}
    mix = [
        entry("raw", HOUR, **narrow),
        entry("raw", HOUR, descending=True, limit=15),
        entry("aggregate", HOUR, functions=["count"], filter=[-2, -1]),
        entry(
            "downsample",
            HOUR,
            functions=["stddev"],
            bucket_us=20 * MINUTE,
            descending=True,
            limit=4,
            **narrow,
        ),
        entry("out_of_range", 9 * HOUR, functions=["avg"], bucket_us=HOUR),
        entry("difference", HOUR, functions=["max"], bucket_us=10 * MINUTE, **narrow),
    ]
    result, answers = ask(tsbench, loaded, mix, 60)
    assert result["status"] == "verified", result["message"]
    assert {answer["type"] for answer in answers if answer["row_count"]} == {
        "raw",
        "downsample",
        "out_of_range",
        "difference",
    }


def test_devices_late_rows_bursts_and_the_queries_of_the_shipped_mixes(tsbench, service):
    burst = {"readings": 3, "gap": "1ms"}
    dataset = {"sensors": 12, "devices": 3, "interval": "15s", "burst": burst, "span": "30m"}
    late = {"share": "30%", "lag": "1m"}
    half = {"min": 2**30, "max": 2**31}
    mix = [
        *load("iot").workload.dump()["steps"][-2]["query"]["mix"],
        {"name": "several", "type": "exact", "sensors": 5, "recent": "1m"},
        {"name": "ever", "type": "raw", "window": "all", "order": "newest_first", "limit": 7},
        {"name": "ever-max", "type": "aggregate", "function": "max", "window": "all", **half},
        {"name": "never", "type": "aggregate", "window": "all", "min": -2, "max": -1},
        {"name": "whole", "type": "downsample", "window": "4m", "bucket": "2m", "aligned": True},
    ]
    run = WorkloadRun(
        tsbench,
        service,
        dataset,
        write={"ingest": {"clients": 2, "timestamps": 8, "late": late}},
        read={"query": {"mix": mix, "runs": 2 * len(mix)}},
        both={
            "ingest": {"timestamps": 20, "rate": 5000},
            "query": {"mix": [{"type": "latest"}, mix[-3]], "runs": 10, "rate": 15},
        },
    )
    assert not run.unverified
    run.assert_right("read")
    assert {a["operation"] for a in run.answers["read"] if not a["row_count"]} == {"never"}


def test_a_file_with_gaps_and_any_number_is_replayed(tsbench, service):
    values = [-0.1, 1e-7, 123456.789, -5, 0, 1 / 3, 1e15 + 0.5, 2.5e-300]
    lines = [
        f"{1_700_000_000_000_000 + tick * 1_000_003},s{sensor},{values[(tick + sensor) % 8]!r}"
        for tick in range(60)
        for sensor in range(5)
        if (tick * 7 + sensor) % 3
    ]
    (tsbench.folder / "readings.csv").write_text("\n".join(["time,sensor,value", *lines]))
    mix = [
        {"type": "raw", "sensors": 4, "window": "20s", "min": -0.1, "max": 1 / 3},
        {"type": "latest"},
        {"type": "exact", "sensors": 3},
        {"type": "downsample", "function": "min", "sensors": 2, "window": "30s", "bucket": "7s"},
    ]
    run = WorkloadRun(
        tsbench,
        service,
        {"file": "readings.csv", "repeat": {"time": 3, "sensors": 2}},
        write={"ingest": {"clients": 2, "batch_size": 97}},
        read={"query": {"mix": mix, "runs": 12}},
    )
    assert not run.unverified
    run.assert_right("read")


def test_each_form_of_the_cycle_search_finds_the_known_cycle(tsbench, service):
    dataset = {"sensors": 3, "interval": "2ms", "span": "4s", "values": "cycle"}
    steps = {
        search: {"query": {"type": "cycle", "sensors": 3, "search": search, "runs": 3}}
        for search in ("queries", "fetch", "angle_first")
    }
    run = WorkloadRun(tsbench, service, dataset, **steps)
    assert not run.unverified
    run.assert_right(*steps)
    assert [run.answers[step][0]["statement"].count("; ") for step in steps] == [5, 0, 1]


def damage(tsbench, target, removed, added):
    """Remove some sensors' first readings, then add rows, in the way of the target's driver."""
    way = runpy.run_path(Path(__file__).with_name("damage") / f"{target['driver']}.py")
    way["damage"](tsbench, target, removed, added)


@pytest.mark.parametrize("kind", DAMAGE)
def test_damaged_data_is_wrong(tsbench, loaded, kind):
    damage(tsbench, loaded["target"], *DAMAGE[kind])
    statements = loaded["target"]["statements"]
    scanning = {
        key: value for key, value in statements.items() if key not in {"digest", "quiet_ms"}
    }
    digests = []
    for way in (statements, scanning):
        result = tsbench.run(
            loaded | {"target": loaded["target"] | {"statements": way}, "table": {"rows": ROWS}}
        )
        assert result["status"] == "wrong", result["message"]
        digests.append(result["digest"]["stored"])
    assert digests[0] == digests[1]

    everything = entry("raw", 26 * HOUR, sensors=[3, SENSORS], exclusive=False)
    result, [answer] = ask(tsbench, loaded, [everything], 1)
    assert (result["status"], answer["status"]) == ("wrong", "wrong")


def test_a_load_starts_from_an_empty_table(tsbench, loaded):
    result = tsbench.run(loaded | harness.load(10, 4, 7))
    assert (result["status"], result["digest"]["stored"]["rows"]) == ("verified", 10)


def test_a_connection_cut_within_a_batch_fails_and_nothing_is_sent_again(tsbench, point):
    target, writers = point["target"], harness.load(3000, 1, 1000)
    sent = tsbench.run(point | writers)["groups"][0]["bytes_sent"]
    tsbench.run(point | {"table": {"reset": True}})
    with cutting_proxy((target["host"], target["port"]), sent // 2) as proxy:
        through = {"target": target | {"port": proxy.server_address[1]}, "table": {}}
        result = tsbench.run(point | writers | through)
    assert (result["status"], proxy.connections) == ("failed", 1)
    assert [op["outcome"] for op in oracle.read_csv(tsbench.folder / "ops.csv")] == ["ok", "error"]
    assert tsbench.run(point | {"table": {"rows": 1000}})["status"] == "verified"


def test_a_day_and_two_hours_make_three_chunks_of_twelve_hours(tsbench, loaded, service):
    if "chunk_interval" not in service.facts["target"]["schema"]:
        pytest.skip("this database has no chunks")
    assert len(tsbench.execute(loaded["target"], "SELECT show_chunks('sensor_data')")) == 3


def test_a_refused_login_names_authentication_and_no_secret(tsbench, point, tmp_path):
    (tmp_path / "password").write_text("not-the-password")
    target = point["target"] | {"password_file": str(tmp_path / "password")}
    result = tsbench.run(point | harness.load(10, 1, 10) | {"target": target})
    assert result["status"] == "failed"
    assert "authentication failed" in result["message"].lower()
    assert "not-the-password" not in result["message"]


def test_the_server_is_unprivileged_on_loopback_with_its_data_on_the_mount(
    tsbench, loaded, service
):
    server = service.manager.server()
    assert Path(f"/proc/{server.pid}").stat().st_uid != 0
    pids = [
        f"pid={member.pid},"
        for member in (server, *processes.descendants(server.pid, processes.everything()))
    ]
    lines = harness.must(["ss", "-Hlntup"]).splitlines()
    sockets = [line.split()[4] for line in lines if any(pid in line for pid in pids)]
    # One that cannot be told where to listen is fenced instead: see test_iotdb_service.py.
    host = "*" if service.facts.get("binds_everywhere") else "127.0.0.1"
    assert sorted(sockets) == sorted(f"{host}:{port}" for _, port in service.facts["ports"])
    size = tsbench.run(loaded | {"table": {"rows": ROWS}})["size_bytes"]
    assert service.data_dir.is_relative_to(harness.TESTBED["storage_mount"])
    assert 3 * ROWS < size <= pagecache.bytes_under(service.data_dir)


def test_readers_beside_writers_are_verified_and_free_of_races(builds, tmp_path, point):
    tsbench = harness.Tsbench(builds("thread"), tmp_path)
    mixed = harness.load(ROWS, 3, 250, rate=10_000)
    mix = [
        entry("raw", 10 * MINUTE),
        entry("downsample", HOUR, functions=["count"], bucket_us=HOUR),
    ]
    mixed["groups"] += [readers(mix, 40), readers(mix, 20, rate=15)]
    result = tsbench.run(point | mixed)
    assert result["status"] == "verified", result["message"]
    starts = {name: [] for name in ("ingest", "raw", "downsample")}
    for op in oracle.read_csv(tmp_path / "ops.csv"):
        starts[op["operation"]].append(int(op["start_us"]))
    assert len(starts["raw"]) + len(starts["downsample"]) == 60
    assert min(starts["raw"]) < max(starts["ingest"])


def wait_for_rows(tsbench, process):
    progress = tsbench.folder / "progress.json"
    assert processes.wait_until(
        lambda: progress.exists() and "writing" in progress.read_text(), 120
    )
    assert process.poll() is None


def test_a_stall_shows_in_every_batch_that_it_delayed(tsbench, point, service):
    server = service.manager.server()
    with subprocess.Popen(
        tsbench.command(point | harness.load(ROWS, 1, 180, rate=1872))
    ) as process:
        wait_for_rows(tsbench, process)
        family = [server, *processes.descendants(server.pid, processes.everything())]
        for number, seconds in [(signal.SIGSTOP, 2), (signal.SIGCONT, 0)]:
            for member in family:
                os.kill(member.pid, number)
            time.sleep(seconds)
    assert tsbench.result()["status"] == "verified"
    ops = oracle.read_csv(tsbench.folder / "ops.csv")
    latency, service_time = (
        sorted(float(op[name]) for op in ops) for name in ("latency_ms", "service_ms")
    )
    p95 = int(0.95 * len(ops))
    assert latency[p95] > 1000
    assert service_time[p95] < latency[p95] / 2


def test_a_rate_that_is_not_held_is_flagged(tsbench, point):
    met = {}
    for rate in (500, 1e9):
        result = tsbench.run(point | harness.load(1000, 2, 500, rate=rate))
        met[rate] = result["groups"][0]["rate_met"]
    assert met == {500: True, 1e9: False}


def test_a_starved_client_is_flagged(builds, tmp_path, point):
    tsbench = harness.Tsbench(builds(""), tmp_path)
    paced = point | harness.load(ROWS, 1, 180, rate=9000)
    assert not tsbench.run(paced)["groups"][0]["client_bound"]

    (tmp_path / "progress.json").unlink()
    with subprocess.Popen(tsbench.command(paced)) as process:
        wait_for_rows(tsbench, process)
        # As a CPU quota does: it runs for a fraction of each period.
        while process.poll() is None and "writing" in (tmp_path / "progress.json").read_text():
            process.send_signal(signal.SIGSTOP)
            time.sleep(0.3)
            process.send_signal(signal.SIGCONT)
            time.sleep(0.03)
    assert tsbench.result()["groups"][0]["client_bound"]
