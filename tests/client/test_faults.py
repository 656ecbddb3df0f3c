"""tsbench against a stand-in that misbehaves in ways that a real server cannot be made to."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import oracle
from tsbed_dev import harness

EMPTY = b'{"results":[{"statement_id":0}]}'
DATASET = harness.dataset(sensors=10, ticks=10)
LOAD = harness.load(100, clients=1, batch_size=10)
MIX = [{"name": "raw", "type": "raw", "sensors": 1, "window_us": 120_000_000, "per_sensor": True}]
QUERIES = {"groups": [{"clients": 1, "operations": 3, "read": {"key": 1, "mix": MIX}}]}


class StandIn(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.startswith("/write"):
            self.server.writes.append(body)
            reply = self.server.third_write if len(self.server.writes) == 3 else (204, b"")
        else:
            reply = self.server.select if b"SELECT" in body else (200, EMPTY)
        if reply is None:
            self.close_connection = True
            return
        self.send_response(reply[0])
        self.send_header("Content-Length", str(len(reply[1])))
        self.end_headers()
        self.wfile.write(reply[1])

    def log_message(self, *_):
        pass


def target(port, driver="influxdb"):
    return {"driver": driver, "host": "127.0.0.1", "port": port, "user": "u", "database": "d"}


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as stand_in:
        stand_in.writes, stand_in.third_write, stand_in.select = [], (204, b""), (200, EMPTY)
        stand_in.point = {"target": target(stand_in.server_port), "dataset": DATASET}
        threading.Thread(target=stand_in.serve_forever, args=[0.01], daemon=True).start()
        yield stand_in
        stand_in.shutdown()


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((400, b'{"error":"partial write: dropped=1"}'), "partial write"),
        (None, "closed the connection"),
    ],
)
def test_a_failed_batch_is_an_error_and_is_never_sent_again(tsbench, server, reply, message):
    server.third_write = reply
    result = tsbench.run(server.point | LOAD)
    assert result["status"] == "failed"
    assert message in result["message"]
    assert len(server.writes) == 3
    ops = oracle.read_csv(tsbench.folder / "ops.csv")
    assert [(op["outcome"], op["rows"], bool(op["latency_ms"])) for op in ops] == [
        ("ok", "10", True),
        ("ok", "10", True),
        ("error", "0", False),
    ]


def test_rows_that_were_acknowledged_and_not_stored_are_wrong(tsbench, server):
    result = tsbench.run(server.point | LOAD)
    assert (result["status"], result["message"]) == (
        "wrong",
        "the table holds 0 rows, expected 100",
    )


def test_a_check_that_cannot_finish_keeps_the_timings(tsbench, server):
    server.select = (500, b"busy")
    result = tsbench.run(server.point | LOAD)
    assert (result["status"], result["groups"][0]["succeeded"]) == ("unverified", 10)


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (b'{"results":[{"error":"shard is gone"}]}', "failed", "shard is gone"),
        (b'{"results":[{"partial":true}]}', "failed", "cut off"),
        (b"<html>", "failed", "not JSON"),
        (EMPTY, "wrong", "0 rows, expected 3"),
    ],
)
def test_status_200_is_not_taken_for_a_right_answer(tsbench, server, body, status, message):
    server.select = (200, body)
    result = tsbench.run(server.point | QUERIES)
    assert result["status"] == status
    assert message in result["message"]


@pytest.mark.parametrize("clients", [1, 3, 7])
@pytest.mark.parametrize("batch_size", [1, 7, 1000])
def test_keys_never_repeat_and_rows_do_not_depend_on_delivery(tsbench, server, clients, batch_size):
    tsbench.run(server.point | harness.load(100, clients, batch_size))
    assert sorted(b"".join(server.writes).decode().splitlines()) == sorted(
        f"sensor_data,sensor_id={sensor} value={value} {time}"
        for sensor in range(10)
        for time, value in oracle.series(DATASET, sensor)
    )


def test_slices_of_a_group_share_its_batches(tsbench, server):
    for first, count in [(0, 1), (1, 2)]:
        tsbench.run(
            server.point | harness.load(100, 3, 10, first_client=first, local_clients=count)
        )
        ops = oracle.read_csv(tsbench.folder / "ops.csv")
        assert {int(op["index"]) % 3 for op in ops} == set(range(first, first + count))
    assert len(set(server.writes)) == len(server.writes) == 10


def test_a_proxy_in_the_environment_is_ignored(tsbench, server):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        quickly = {"timeouts": {"operation_ms": 20_000}}
        tsbench.run(
            server.point | LOAD | quickly, http_proxy=address, all_proxy=address, no_proxy=""
        )
    assert len(server.writes) == 10


@pytest.mark.parametrize("driver", ["clickhouse", "influxdb", "postgresql"])
def test_a_silent_server_times_out(tsbench, driver):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        point = {"target": target(silent.getsockname()[1], driver), "dataset": DATASET}
        result = tsbench.run(point | QUERIES | {"timeouts": {"operation_ms": 200}})
    assert result["status"] == "failed"
    assert "timed out" in result["message"]


def test_background_work_that_never_ends_fails_the_point(tsbench, server):
    server.select = (200, b'{"results":[{"series":[{"name":"m","columns":["n"],"values":[[1]]}]}]}')
    server.point["target"]["statements"] = {"backlog": [{"statement": "SELECT n"}]}
    result = tsbench.run(server.point | {"table": {"rows": 100}, "timeouts": {"settle_ms": 1000}})
    assert result["status"] == "failed"
    assert "did not settle within 1 s" in result["message"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "'format' must be"),
        ({"target": {"driver": "oracle"}}, "no driver 'oracle'"),
        (harness.load(101, 1, 10), "'rows' must be a whole number from 0 to 100"),
        ({"groups": LOAD["groups"] * 2}, "only one group may write"),
    ],
)
def test_a_bad_point_file_exits_2(tsbench, server, change, message):
    done = harness.run(tsbench.command(server.point | change))
    assert done.returncode == 2
    assert message in done.stdout
