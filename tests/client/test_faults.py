"""tsbench against a stand-in that misbehaves in ways that a real server cannot be made to."""

import socket
import socketserver
import struct
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import oracle
from background import serving_in_background
from tsbed import paths
from tsbed_dev import harness

EMPTY = b'{"results":[{"statement_id":0}]}'
DATASET = harness.dataset(sensors=10, ticks=10)
LOAD = harness.load(100, clients=1, batch_size=10)
MIX = [{"name": "raw", "type": "raw", "sensors": 1, "window_us": 120_000_000, "per_sensor": True}]
QUERIES = {"groups": [{"clients": 1, "operations": 3, "read": {"key": 1, "mix": MIX}}]}
# More than the sockets hold, so the client is still sending when the connection is cut.
LARGE_BATCH = 1_000_000
LARGE_LOAD = harness.load(3 * LARGE_BATCH, 1, LARGE_BATCH) | {
    "dataset": harness.dataset(sensors=LARGE_BATCH, ticks=3)
}


def outcomes(tsbench):
    return [(op["outcome"], int(op["rows"])) for op in oracle.read_csv(tsbench.folder / "ops.csv")]


class StandIn(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        size = int(self.headers["Content-Length"])
        if self.path.startswith("/write") and len(self.server.writes) == self.server.cut_write:
            self.server.writes.append(self.rfile.read(size // 2))
            self.close_connection = True
            return
        body = self.rfile.read(size)
        if self.path.startswith("/write"):
            self.server.writes.append(body)
            reply = self.server.third_write if len(self.server.writes) == 3 else (204, b"")
        else:
            reply = self.server.select if b"SELECT" in body else (200, EMPTY)
        if reply is None:
            self.close_connection = True
            return
        self.send_response(reply[0])
        missing = self.server.missing_bytes if b"SELECT" in body else 0
        self.close_connection = missing > 0
        self.send_header("Content-Length", str(len(reply[1]) + missing))
        self.end_headers()
        self.wfile.write(reply[1])

    def log_message(self, *_):
        pass


def target(port, driver="influxdb"):
    return {"driver": driver, "host": "127.0.0.1", "port": port, "user": "u", "database": "d"}


@pytest.fixture
def server():
    with serving_in_background(ThreadingHTTPServer(("127.0.0.1", 0), StandIn)) as stand_in:
        stand_in.writes, stand_in.third_write, stand_in.select = [], (204, b""), (200, EMPTY)
        stand_in.cut_write, stand_in.missing_bytes = None, 0
        stand_in.point = {"target": target(stand_in.server_port), "dataset": DATASET}
        yield stand_in


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((400, b'{"error":"partial write: dropped=1"}'), "partial write"),
        ((422, b'{"message":"partial write has occurred"}'), "partial write"),
        ((200, b'{"error":"engine is closed"}'), "engine is closed"),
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


def test_a_batch_that_is_cut_in_the_middle_is_never_sent_again(tsbench, server):
    server.cut_write = 1
    result = tsbench.run(server.point | LARGE_LOAD)
    assert (result["status"], len(server.writes)) == ("failed", 2)
    assert outcomes(tsbench) == [("ok", LARGE_BATCH), ("error", 0)]


def test_an_answer_that_is_whole_json_but_not_all_that_was_announced_fails(tsbench, server):
    server.missing_bytes = 100
    assert tsbench.run(server.point | QUERIES)["status"] == "failed"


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


def texts(*words):
    return b"".join(bytes([len(word)]) + word.encode() for word in words)


def native_block(*rows):
    columns = [("time", "DateTime64(6)", "q"), ("sensor_id", "Int64", "q"), ("v", "Float64", "d")]
    return b"\1\0\0\3%c" % len(rows) + b"".join(
        texts(name, kind) + struct.pack(f"<{len(rows)}{code}", *(row[i] for row in rows))
        for i, (name, kind, code) in enumerate(columns)
    )


HELLO = b"\0" + texts("ClickHouse") + b"\1\1\1" + texts("UTC", "m1") + b"\1"
END = b"\5"
THROWN = b"\2" + struct.pack("<i", 241) + texts("DB::Exception", "Memory limit exceeded")


class NativeStandIn(socketserver.BaseRequestHandler):
    """Says its whole script at once, and hangs up when it has heard enough."""

    def handle(self):
        self.request.sendall(HELLO + self.server.script)
        heard = 0
        while heard < self.server.enough and (piece := self.request.recv(1 << 16)):
            self.server.heard += piece
            heard += len(piece)


@pytest.fixture
def native():
    with serving_in_background(
        socketserver.ThreadingTCPServer(("127.0.0.1", 0), NativeStandIn)
    ) as stand_in:
        stand_in.heard, stand_in.enough = bytearray(), 1 << 40
        port = stand_in.server_address[1]
        stand_in.point = {"target": target(port, "clickhouse"), "dataset": DATASET}
        yield stand_in


def test_an_exception_in_the_middle_of_an_answer_fails_the_query(tsbench, native):
    native.script = native_block() + native_block((harness.START_US, 0, 1.0)) + THROWN
    result = tsbench.run(native.point | QUERIES)
    assert result["status"] == "failed"
    assert "code 241: Memory limit exceeded" in result["message"]
    assert outcomes(tsbench) == [("error", 0)]


def test_an_exception_after_the_rows_of_an_insert_counts_none_of_them(tsbench, native):
    native.script = native_block() + END + native_block() + THROWN
    result = tsbench.run(native.point | LOAD)
    assert "code 241" in result["message"]
    assert (result["status"], outcomes(tsbench)) == ("failed", [("ok", 10), ("error", 0)])


def test_a_native_batch_that_is_cut_in_the_middle_is_never_sent_again(tsbench, native):
    native.script, native.enough = native_block() + END + native_block(), 30 * LARGE_BATCH
    result = tsbench.run(native.point | LARGE_LOAD)
    assert (result["status"], native.heard.count(b"INSERT INTO")) == ("failed", 2)
    assert outcomes(tsbench) == [("ok", LARGE_BATCH), ("error", 0)]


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


@pytest.mark.parametrize(
    "driver", [path.name for path in sorted(paths.TSBENCH.glob("src/drivers/*/"))]
)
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
