"""Two clients and two servers, as separate hosts. The tests share them, provisioned once."""

import json
import os
import signal
import statistics

import pytest

import oracle
from testbed_runs import Playbook, our_processes
from tsbed_dev import harness
from tsbed_dev.lab import namespaces

pytestmark = pytest.mark.slow

SERVERS, CLIENTS = ["s1", "s2"], ["c1", "c2"]
DB = "clickhouse@cluster"
WORKLOAD = """\
version: 1
dataset: {sensors: 20, interval: 1m, span: 400m}
steps:
  - {name: alone, ingest: {batch_size: 100, batches: 4}}
  - name: most
    capacity: {trial: 500ms, hold: 500ms, max_rate: 200}
    ingest: {clients: 2, batch_size: 100}
  - {name: shared, ingest: {clients: 3, batch_size: 100, rate: 4000}, warmup: 3}
  - {name: look, query: {type: downsample, sensors: 4, window: 2h, bucket: 1h, runs: 8, clients: 2}}
  - {name: cold, query: {type: difference, window: 2h, bucket: 1h, runs: 1, cache: cold}}
"""
# Left alone, each would take over half an hour.
ENDLESS = """\
version: 1
dataset: {sensors: 20, interval: 1m, span: 7d}
steps:
  - {name: killed, ingest: {clients: 2, batch_size: 10, rate: 100}}
  - {name: next, ingest: {clients: 2, batch_size: 10, batches: 2}}
  - {name: unplugged, ingest: {clients: 2, batch_size: 10, rate: 100}}
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    # One host fills /opt/tsbed, which four would write at once.
    variables = {"db": "clickhouse", "scale": "smoke"}
    harness.must(harness.playbook_command(variables, "playbooks/provision.yml"))
    hosts = dict.fromkeys([*SERVERS, *CLIENTS], False) | {"c2": True}
    with namespaces.hosts(tmp_path_factory.mktemp("lab"), hosts) as running:
        yield running


@pytest.fixture(scope="module")
def run(lab, tmp_path_factory):
    playbook = Playbook(tmp_path_factory.mktemp("run"))
    workload = playbook.folder / "plant.yml"
    workload.write_text(WORKLOAD)
    inventory = lab.inventory(SERVERS, CLIENTS)
    playbook.passes("site.yml", "-i", str(inventory), db=DB, workload=workload, keep_data=True)
    return playbook


def point_of(playbook, step):
    [row] = [row for row in playbook.summary if row["step"] == step]
    folder = playbook.results / row["folder"]
    return row, folder, json.loads((folder / "result.json").read_text())["slices"][0]


def test_every_point_is_verified_across_the_shards(run):
    steps = ("alone", "most", "shared", "look", "cold")
    assert run.statuses == [(DB, step, "verified") for step in steps]
    assert run.manifest["servers"][DB]["live_settings"]["profile.insert_distributed_sync"] == "1"
    assert our_processes() == {}


def test_clients_write_disjoint_rows_and_their_samples_are_merged(run):
    row, folder, result = point_of(run, "shared")
    operations = oracle.read_csv(folder / "ops.csv")
    assert sorted(int(line["index"]) for line in operations) == list(range(80))
    assert {name: host["succeeded"] for name, host in result["hosts"].items()} == {
        "c1": 54,
        "c2": 26,
    }
    assert result["digest"]["stored"]["rows"] == 8000
    timed = [float(line["latency_ms"]) for line in operations if line["warmup"] == "0"]
    assert float(row["latency_p50_ms"]) == pytest.approx(statistics.median(timed))

    # The hosts have one clock, so all that was measured is error, and must be within its bound.
    second = result["hosts"]["c2"]
    assert 0 < abs(second["clock_offset_us"]) <= second["clock_error_us"]


def test_no_client_starts_before_all_have_warmed_up(run):
    _, folder, _ = point_of(run, "shared")
    operations = oracle.read_csv(folder / "ops.csv")
    warming = [line for line in operations if line["warmup"] == "1"]
    assert {line["client"] for line in warming} == {"0", "1", "2"}
    warm_us = max(int(line["start_us"]) + 1000 * float(line["latency_ms"]) for line in warming)
    assert warm_us < min(int(line["start_us"]) for line in operations if line not in warming)


def test_readers_share_their_queries(run):
    _, folder, result = point_of(run, "look")
    assert [host["succeeded"] for host in result["hosts"].values()] == [4, 4]
    assert len((folder / "answers.jsonl").read_text().splitlines()) == 8


@pytest.mark.parametrize(
    ("step", "why"), [("alone", "one client"), ("cold", "cold"), ("most", "capacity")]
)
def test_a_point_that_is_not_shared_says_why(run, step, why):
    _, _, result = point_of(run, step)
    assert list(result["hosts"]) == ["c1"]
    assert why in result["not_shared"]


def test_each_server_holds_a_shard_and_is_watched(run, lab):
    row, _, _ = point_of(run, "shared")
    sizes = [
        sum(path.stat().st_size for path in lab.state(name).glob("data/*/data/store/*/*/2022*/*"))
        for name in SERVERS
    ]
    assert min(sizes) > 0
    turn = run.results / DB / "repeat-1"
    hosts = json.loads((turn / "turn.json").read_text())["hosts"]
    used = [hosts[name]["counters"][row["folder"]] for name in SERVERS]
    assert all(counters["server_cpu_s"] > 0 for counters in used)
    assert int(row["server_io_bytes"]) == sum(counters["server_io_bytes"] for counters in used)
    for name in (*SERVERS, *CLIENTS):
        assert oracle.read_csv(turn / f"glances-{name}.csv")
    for name in ("server.log", "server-s2.log", "config/config.xml", "config-s2/config.xml"):
        assert (turn / name).exists()

    password = (lab.state("s2") / "password").read_bytes()
    assert not [p for p in run.results.rglob("*") if p.is_file() and password in p.read_bytes()]


def test_several_servers_are_refused_for_a_database_that_runs_on_one(lab, tmp_path):
    playbook = Playbook(tmp_path)
    inventory = lab.inventory(SERVERS, CLIENTS)
    assert playbook.run("site.yml", "-i", str(inventory), db=f"{DB},influxdb") != 0
    assert "only one can run influxdb. Nothing was changed" in playbook.output
    assert not playbook.results.exists()


@pytest.mark.usefixtures("run")
def test_a_lost_client_fails_the_point_and_leaves_nothing_running(lab, tmp_path, workload_file):
    playbook = Playbook(tmp_path)
    playbook.start(
        "playbooks/benchmark.yml",
        *("-i", str(lab.inventory(SERVERS, CLIENTS))),
        db=DB,
        workload=workload_file(ENDLESS),
        testbed_lost_seconds=15,
        ansible_timeout=5,
    )

    def wait_until_writing(job):
        playbook.wait_for_phase("*/*", "writing", f"{job}-0", lab.state("c2"))

    try:
        wait_until_writing(0)
        record = json.loads((lab.state("c2") / "processes" / "tsbench.json").read_text())
        os.kill(record[1], signal.SIGKILL)
        wait_until_writing(2)
        lab.plug("c2", connected=False)
        assert playbook.wait() != 0
    finally:
        playbook.end()
        lab.plug("c2", connected=True)

    killed, following, unplugged = playbook.summary
    assert [row["status"] for row in (killed, following, unplugged)] == [
        "failed",
        "verified",
        "failed",
    ]
    assert "c2: tsbench ended without a result" in killed["message"]
    assert "c2 is lost" in unplugged["message"]
    assert "resume=true" in playbook.manifest["stopped"]
    assert our_processes() == {}


@pytest.mark.usefixtures("run")
def test_a_killed_shard_fails_its_point_and_ctrl_c_tidies_every_host(lab, tmp_path, workload_file):
    playbook = Playbook(tmp_path)
    inventory = str(lab.inventory(SERVERS, CLIENTS))
    playbook.start(
        "playbooks/benchmark.yml", "-i", inventory, db=DB, workload=workload_file(ENDLESS)
    )
    try:
        playbook.wait_for_phase("*/*", "writing", "0-0", lab.state("c2"))
        os.kill(int((lab.state("s2") / "server.pid").read_text()), signal.SIGKILL)
        playbook.wait_for_phase("*/*", "writing", "2-0", lab.state("c2"))
    finally:
        playbook.end()
    assert our_processes() == {}
    assert [status for _, _, status in playbook.statuses] == ["failed", "verified"]
    assert "the server has ended on s2" in playbook.summary[0]["message"]
