"""What only IoTDB has: two processes, a first password, open sockets, a column per sensor."""

import os
import runpy
import signal
import socket
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from ansible.module_utils.tsbed_host import processes

import oracle
from testbed_runs import provision
from tsbed import paths
from tsbed_dev import harness

pytestmark = pytest.mark.slow

# From the ranges kept for tests and for private use: this machine's address, and the stranger's.
ENDS = {"198.18.77.1": "198.18.77.2/30", "fd75:be0::1": "fd75:be0::2/126"}
CONNECT = """
import socket, sys
for port in sys.argv[2:]:
    try:
        socket.create_connection((sys.argv[1], int(port)), 5).close()
        print(port)
    except ConnectionRefusedError:
        pass
"""


@pytest.fixture(scope="module")
def iotdb():
    provision("iotdb")
    with harness.serving("iotdb") as running:
        yield running


@pytest.fixture
def stranger():
    """The start of a command line that runs in a network namespace wired to this one."""
    name = f"tsbed{os.getpid()}"
    harness.must(["ip", "netns", "add", name])
    with ExitStack() as stack:
        stack.callback(harness.must, ["ip", "netns", "delete", name])
        harness.must(f"ip link add {name} type veth peer name wire netns {name}".split())
        stack.callback(harness.must, ["ip", "link", "delete", name])
        for ours, theirs in ENDS.items():
            at_once = ["nodad"] * (":" in ours)
            network = theirs.partition("/")[2]
            harness.must(["ip", "address", "add", f"{ours}/{network}", "dev", name, *at_once])
            harness.must(["ip", "-n", name, "address", "add", theirs, "dev", "wire", *at_once])
        harness.must(["ip", "link", "set", name, "up"])
        harness.must(["ip", "-n", name, "link", "set", "wire", "up"])
        yield ["ip", "netns", "exec", name]


def reached(inside, address, ports):
    printed = harness.must([*inside, sys.executable, "-c", CONNECT, address, *ports])
    return list(map(int, printed.split()))


def nodes(iotdb):
    return processes.descendants(iotdb.manager.server().pid, processes.everything())


def test_every_socket_is_reached_over_loopback_alone(iotdb, stranger):
    owners = [f"pid={node.pid}," for node in nodes(iotdb)]
    lines = harness.must(["ss", "-Hlntup"]).splitlines()
    sockets = [line.split()[4] for line in lines if any(owner in line for owner in owners)]
    ports = [port for _, port in iotdb.facts["ports"]]
    assert sorted(sockets) == sorted(f"*:{port}" for port in ports)
    assert reached([], "127.0.0.1", ports) == ports
    for address in ENDS:
        # A socket without a fence shows that the way is open.
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        with socket.create_server((address, 0), family=family) as control:
            port = control.getsockname()[1]
            for inside in (stranger, []):
                assert reached(inside, address, [*ports, port]) == [port]


def test_sensors_are_combined_across_devices_and_across_blocks_of_rows(iotdb, tsbench):
    # A block holds 1,000 rows, and the server keeps parts of an expression from one to the next.
    minute = 60_000_000
    long = {"window_us": 1400 * minute, "sensors": 4}
    buckets = long | {"bucket_us": minute}
    half = {"filter": [0, 1e9]}
    mix = [long | half | {"per_sensor": True}]
    for function in oracle.FUNCTIONS:
        one = {"functions": [function]}
        mix += [one | long | {"sensors": 10}, one | buckets, one | buckets | half]
    outside = {"functions": ["max", "min"], "outside": [1e8, 2e9]}
    mix += [buckets | outside, buckets | outside | {"per_sensor": True}]
    mix += [long | {"sensors": 32, "functions": [function]} for function in ("min", "stddev")]

    target = harness.target_of(iotdb)
    target["options"] = target["options"] | {"device_sensors": 7}
    point = {"target": target, "dataset": harness.dataset(40, 1500)}
    assert tsbench.run(point | harness.load(60_000, 3, 999))["status"] == "verified"
    failures = []
    for entry in mix:
        read = {"key": 1, "mix": [{"name": "q", "type": "q", **entry}]}
        result = tsbench.run(point | {"groups": [{"clients": 1, "operations": 2, "read": read}]})
        if result["status"] != "verified":
            failures.append(f"{entry}: {result['message'][:300]}")
    assert not failures, "\n".join(failures)


def test_the_first_password_is_gone(iotdb, tsbench, tmp_path):
    (tmp_path / "password").write_text("root")
    target = harness.target_of(iotdb) | {"password_file": str(tmp_path / "password")}
    with pytest.raises(RuntimeError, match="Authentication failed"):
        tsbench.execute(target, "SHOW VERSION")


def test_the_meter_sees_both_nodes(iotdb):
    meter = runpy.run_path(paths.ROLES / "glances" / "files" / "meter.py")
    launcher = int(iotdb.pid_file.read_text())
    children = meter["read"](f"/proc/{launcher}/task/{launcher}/children").split()
    assert [Path(f"/proc/{int(pid)}/comm").read_text() for pid in children] == ["java\n"] * 2


def test_a_stop_keeps_rows_that_were_only_in_memory(iotdb, tsbench):
    target = harness.target_of(iotdb)
    tsbench.execute(target, "INSERT INTO root.tsbed.kept(time, s1) ALIGNED VALUES (7, 1.5)")
    iotdb.stop()
    iotdb.start()
    assert tsbench.execute(target, "SELECT s1 AS value FROM root.tsbed.kept") == [
        {"Time": "7", "value": "1.5"}
    ]


def test_the_death_of_one_node_ends_the_server_and_then_its_fence(iotdb):
    table = iotdb.facts["fence"]["table"]
    processes.send(nodes(iotdb)[-1:], signal.SIGKILL)
    assert processes.wait_until(lambda: not iotdb.manager.active(), 120)
    assert "ended with status -9" in iotdb.log.read_text()
    assert table in harness.must(["nft", "list", "tables"])
    iotdb.stop()
    assert table not in harness.must(["nft", "list", "tables"])
