"""The capacity search, with the real tsbench, against a stand-in whose capacity is known."""

import json
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from background import serving_in_background
from tsbed import capacity, schedule
from tsbed.plan import make_plan
from tsbed.results import point

ROWS_PER_S = 2000
WORKLOAD = """
version: 1
dataset: {sensors: 10, interval: 1s, span: 1m}
steps:
  - name: most
    capacity: {write_p99: 300ms, trial: 500ms, hold: 2s, precision: 20%%, preload: 10s, %s}
    ingest: {clients: 2, batch_size: 100}
"""


class Store(BaseHTTPRequestHandler):
    """Speaks as InfluxDB does, and takes its rows one batch at a time at a fixed speed."""

    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        status, reply = self.write(body) if "/write" in self.path else (200, self.query(body))
        self.send_response(status)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply.encode())

    def write(self, body):
        store, lines = self.server, body.splitlines()
        with store.lock:
            store.writes += 1
            if store.writes == store.refused_write:
                return 500, "overloaded"
            time.sleep(len(lines) / ROWS_PER_S)
            for series, field, stamp in map(str.split, lines[store.writes == store.lossy_write :]):
                store.rows[series.partition("=")[2]].append([int(stamp), float(field[6:])])
        return 204, ""

    def query(self, body):
        if "DROP" in body:
            self.server.rows.clear()
        series = [
            {"tags": {"sensor_id": sensor}, "columns": ["time", "value"], "values": rows}
            for sensor, rows in self.server.rows.items()
            if "SELECT" in body
        ]
        return json.dumps({"results": [{"series": series}]})

    def log_message(self, *_):
        pass


@pytest.fixture
def store():
    with serving_in_background(ThreadingHTTPServer(("127.0.0.1", 0), Store)) as server:
        server.lock, server.rows, server.writes = threading.Lock(), defaultdict(list), 0
        server.refused_write = server.lossy_write = None
        yield server


@pytest.fixture
def search(tsbench, store, workload_file, tmp_path):
    target = {"driver": "influxdb", "host": "127.0.0.1", "port": store.server_port}
    target |= {"user": "u", "database": "d", "statements": {"reset": ["DROP"]}}

    def run(more=""):
        plan = make_plan({"workload": [workload_file(WORKLOAD % more)], "db": "influxdb"})
        [job] = next(schedule.turns(plan))
        result = capacity.search(
            job.spec, lambda spec, _: (tsbench.run(spec | {"target": target}), tsbench.folder)
        )
        point.add_slice(tmp_path / "pending", tsbench.folder, result)
        [row] = point.finish(job, tmp_path / "pending", tmp_path / "point")["summary"]
        return row, result["capacity"]["trials"]

    return run


def test_the_bracket_lies_at_the_known_capacity(search, store):
    row, trials = search()
    assert row["status"] == "verified"
    # A busy machine can only make the stand-in slower, so the lower bound is loose.
    assert ROWS_PER_S / 4 < row["capacity_rows_per_s"] < 1.1 * ROWS_PER_S
    assert row["capacity_rows_per_s"] == row["rate"] < row["capacity_failed_rows_per_s"]
    assert (trials[-1]["confirming"], trials[-1]["held"]) == (True, True)
    assert row["table_rows"] == sum(map(len, store.rows.values())) > 600


def test_an_error_fails_its_trial_and_the_table_is_filled_again(search, store):
    store.refused_write = 13  # after the preload's one and the probe's ten
    row, trials = search("max_rate: 800")
    assert "overloaded" in trials[0]["reason"]
    assert row["status"] == "verified"
    assert 0 < row["capacity_rows_per_s"] < row["capacity_failed_rows_per_s"] <= 800


def test_an_error_in_the_probe_is_told(search, store):
    store.refused_write = 3
    row, _ = search("max_rate: 200")
    assert (row["status"], row["capacity_rows_per_s"]) == ("verified", 200)
    assert "overloaded" in row["message"]


def test_a_row_lost_in_any_trial_is_wrong(search, store):
    store.lossy_write = 13
    row, _ = search("max_rate: 400")
    assert (row["status"], row["capacity_rows_per_s"]) == ("wrong", None)


def modelled(tmp_path, workload_file, holds, more=""):
    """Search with `holds(rate, confirming)` in place of tsbench and a server. None is a kill."""

    def attempt(spec, _):
        rate = spec["groups"][0].get("rate")
        met = rate is None or holds(rate, "rows" in spec["table"])
        if met is None:
            return point.failure("tsbench ended without a result"), tmp_path
        group = {"writes": True, "seconds": 0.1, "rate_met": met, "client_bound": False}
        return {"status": "verified", "groups": [group], "settle_seconds": 0}, tmp_path

    plan = make_plan({"workload": [workload_file(WORKLOAD % more)], "db": "influxdb"})
    found = capacity.search(next(schedule.turns(plan))[0].spec, attempt)["capacity"]
    return found["rows_per_s"], found["failed_rows_per_s"]


@pytest.mark.parametrize("limit", [210, 4999, 5000, 77_777, 10**8])
def test_the_bracket_is_as_narrow_as_asked_from_any_first_guess(tmp_path, workload_file, limit):
    held, failed = modelled(tmp_path, workload_file, lambda rate, _: rate <= limit)
    assert held <= limit < failed <= 1.2 * held


def test_a_rate_counts_only_if_it_survives_the_hold(tmp_path, workload_file):
    held, failed = modelled(tmp_path, workload_file, lambda r, long: r <= (3e3 if long else 1e4))
    assert 1000 < held <= 3000 < failed


def test_the_ends_of_the_search(tmp_path, workload_file):
    assert modelled(tmp_path, workload_file, lambda *_: False) == (0, 200)
    assert modelled(tmp_path, workload_file, lambda *_: True, "max_rate: 7k") == (7000, None)


def test_a_killed_tsbench_ends_the_search_and_is_no_verdict_on_a_rate(tmp_path, workload_file):
    def killed_above(rate, _):
        return rate <= 1000 or None

    assert modelled(tmp_path, workload_file, killed_above) == (None, None)
