"""site.yml when things go wrong, and over several runs."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from ansible.module_utils.tsbed_host import hardware, processes

import oracle
from testbed_runs import our_processes, recorded_pid, server_pid
from tsbed_dev import harness

BENCHMARK = "playbooks/benchmark.yml"
# `slow` holds a rate for eight seconds, so that a test can act while it runs.
WORKLOAD = """\
version: 1
dataset: {sensors: 20, interval: 1m, span: 400m}
timeouts: {operation: 10s}
steps:
  - {name: first, ingest: {batch_size: 100, batches: 4}, warmup: 1}
  - {name: slow, ingest: {batch_size: 100, rate: 1000}}
  - {name: look, query: {type: raw, sensors: 2, window: 5m, runs: 2}}
  - {name: last, ingest: {batch_size: 100, batches: 2}}
"""


@pytest.fixture
def workload(workload_file):
    return workload_file(WORKLOAD)


def wait_for_slow_load(playbook):
    playbook.wait_for_phase("*/*", "writing", job="1-0", past=2000)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"db": "oracle"}, "Unknown database 'oracle'"),
        ({"steps": "q7"}, "there is no step 'q7'"),
        ({"scale": "paper", "storage_mount": "/dev/shm/tsbed-data"}, "Not enough disk"),
    ],
)
def test_a_refusal_comes_before_anything_is_installed(playbook, tmp_path, variables, message):
    folders = {"testbed_home": tmp_path / "home", "testbed_state_dir": tmp_path / "state"}
    assert playbook.run(**variables, **folders) != 0
    assert message in playbook.output
    assert list(tmp_path.iterdir()) == [playbook.log]


def test_a_value_that_ansible_cut_at_a_space_is_refused(playbook):
    assert playbook.run("site.yml", "-e", "db=pg, influx") != 0
    assert "cut at a space" in playbook.output


@pytest.mark.slow
def test_variants_run_side_by_side_with_their_own_settings(playbook):
    targets = ["postgresql@stock", "postgresql@paper", "clickhouse@durable"]
    playbook.passes(db=",".join(targets), scale="smoke", steps="q1")
    assert playbook.statuses == [(target, "q1", "verified") for target in targets]
    stock, paper, durable = playbook.manifest["servers"].values()
    assert stock["live_settings"]["shared_buffers"] == "128MB"
    assert paper["live_settings"]["default_statistics_target"] == "500"
    assert durable["syncs"] is True


def test_an_inventory_wins_over_the_defaults_in_a_playbook_run_alone(playbook, tmp_path):
    inventory = tmp_path / "inventory.yml"
    host = {"hosts": {"box": {"ansible_connection": "local"}}}
    choices = {"db": "influx", "scale": "smoke", "steps": "batching", "seed": 9}
    inventory.write_text(json.dumps({"all": {"vars": choices}, "servers": host, "clients": host}))
    for name in (BENCHMARK, "playbooks/report.yml"):
        playbook.passes(name, "-i", str(inventory))
    assert (playbook.statuses, playbook.manifest["seed"]) == (
        [("influxdb", "batching", "verified")],
        9,
    )
    assert list(playbook.results.glob("*/*/glances-box.csv"))


@pytest.mark.slow
def test_a_setting_that_did_not_take_stops_the_run(playbook):
    # PostgreSQL silently raises this to 32kB.
    variants = {"postgresql@odd": {"settings": {"wal_buffers": "8kB"}}}
    assert (
        playbook.run(
            db="postgresql@odd,influxdb", tsbed_variants=variants, scale="smoke", steps="q1"
        )
        != 0
    )
    assert "wal_buffers is 32kB, but 8kB was rendered" in playbook.manifest["stopped"]
    assert playbook.statuses == [("postgresql@odd", "q1", "failed")]
    assert our_processes() == {}


def test_a_server_that_cannot_start_shows_its_log(playbook):
    variants = {"postgresql@broken": {"settings": {"no_such_setting": 1}}}
    assert playbook.run(db="postgresql@broken", tsbed_variants=variants, scale="smoke") != 0
    assert 'unrecognized configuration parameter "no_such_setting"' in playbook.output
    assert not (harness.STATE_DIR / "data" / "postgresql@broken" / "data").exists()
    assert our_processes() == {}


def test_a_foreign_server_on_one_of_our_ports_is_refused_at_once(playbook):
    with socket.create_server(("127.0.0.1", 18086)):
        assert playbook.run(db="postgresql,influxdb", scale="smoke") != 0
    assert "Cannot listen on 127.0.0.1:18086" in playbook.output
    assert not playbook.results.exists()
    assert Path("/run/tsbed.lease").read_text() == ""


@pytest.mark.slow
def test_a_busy_neighbour_is_warned_of_and_a_port_taken_later_fails_one_target(playbook):
    busy = "open('/proc/self/comm', 'w').write('their-db')\nwhile True: pass"
    with subprocess.Popen([sys.executable, "-c", busy]) as theirs:
        try:
            playbook.start(db="postgresql,influxdb", scale="smoke", steps="batching")
            playbook.wait_for_text("postgresql, repeat 1")
            with socket.create_server(("127.0.0.1", 18086)):
                assert playbook.wait() != 0
            assert theirs.poll() is None
        finally:
            theirs.kill()
    assert playbook.statuses == [
        ("postgresql", "batching", "verified"),
        ("influxdb", "batching", "failed"),
    ]
    assert "cannot listen on 127.0.0.1:18086" in playbook.summary[1]["message"]
    assert (
        "their-db, which tsbed did not start, was busy on localhost while postgresql ran."
        in playbook.manifest["warnings"]
    )


def test_foreign_files_in_the_data_folder_are_never_deleted(playbook, tmp_path):
    theirs = tmp_path / "disk" / "influxdb@theirs" / "data" / "readings"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("years of them")
    variables = {
        "db": "influxdb@theirs",
        "tsbed_variants": {"influxdb@theirs": {}},
        "scale": "smoke",
    }
    assert playbook.run(storage_mount=tmp_path / "disk", **variables) != 0
    assert "holds files that tsbed did not put there" in playbook.output
    assert theirs.read_text() == "years of them"


@pytest.mark.parametrize("victim", ["server", pytest.param("tsbench", marks=pytest.mark.slow)])
def test_a_kill_during_a_load_fails_its_points_and_no_others(playbook, workload, victim):
    playbook.start(BENCHMARK, db="postgresql", workload=workload)
    wait_for_slow_load(playbook)
    os.kill(server_pid() if victim == "server" else recorded_pid("tsbench"), signal.SIGKILL)
    assert playbook.wait() != 0
    assert "postgresql, slow clients=1,batch_size=100,rate=1000: failed: " in playbook.output
    assert [status for _, _, status in playbook.statuses] == [
        "verified",
        "failed",
        "failed",
        "verified",
    ]
    slow = playbook.summary[1]
    assert (slow["errors"], slow["rows_per_s"]) == ("1", "")
    assert {"server": "the server has ended", "tsbench": "Was it killed?"}[victim] in slow[
        "message"
    ]
    turn = playbook.results / "postgresql" / "repeat-1"
    assert len(oracle.read_csv(turn / "glances-localhost.csv")) > 2
    assert "ready to accept connections" in (turn / "server.log").read_text()
    assert our_processes() == {}


def test_a_run_keeps_to_its_cores_shows_progress_and_refuses_a_second(playbook, workload, tmp_path):
    cores = 1 if len(hardware.machine()["cores"]) > 1 else 0
    playbook.start(db="influxdb", workload=workload, run_id="the-first", testbed_client_cores=cores)
    wait_for_slow_load(playbook)
    server, client = (os.sched_getaffinity(pid) for pid in (server_pid(), recorded_pid("tsbench")))
    assert server.isdisjoint(client) == bool(cores)
    second = harness.run(harness.playbook_command({"scale": "smoke", "results_dir": tmp_path}))
    assert second.returncode != 0
    assert "in use by another run the-first" in second.stdout
    assert playbook.wait() == 0, playbook.output
    assert "% (" in playbook.output
    first, slow = playbook.summary[:2]
    assert (first["rows"], slow["rate_met"]) == ("300", "true")


def press_ctrl_c(playbook):
    playbook.process.send_signal(signal.SIGINT)
    assert playbook.wait() != 0
    assert our_processes() == {}
    assert "add -e resume=true -e run_id=run." in playbook.output


def kill(playbook):
    playbook.process.kill()
    assert playbook.wait() != 0
    assert processes.wait_until(lambda: not our_processes(), 120)


def cut_the_control_machine_s_power(playbook):
    command = Path(f"/proc/{playbook.process.pid}/cmdline").read_bytes()
    copies = []
    for process in processes.everything():
        with contextlib.suppress(OSError):
            copies += [process] * (Path(f"/proc/{process.pid}/cmdline").read_bytes() == command)
    processes.send(reversed(copies), signal.SIGKILL)
    assert playbook.wait() != 0
    assert not processes.wait_until(lambda: not our_processes(), 3)


@pytest.mark.parametrize(
    "interrupt",
    [
        press_ctrl_c,
        pytest.param(kill, marks=pytest.mark.slow),
        pytest.param(cut_the_control_machine_s_power, marks=pytest.mark.slow),
    ],
)
def test_resume_keeps_finished_points_and_runs_the_rest(playbook, workload, interrupt):
    playbook.start(db="clickhouse", workload=workload)
    wait_for_slow_load(playbook)
    interrupt(playbook)
    assert playbook.run("playbooks/report.yml") != 0
    assert "The run did not finish" in playbook.output
    finished = {path: path.read_bytes() for path in playbook.results.glob("*/*/points/*/*/*/*")}
    assert [step for _, step, _ in playbook.statuses] == ["first"]

    Path(workload).write_text(WORKLOAD.replace("runs: 2", "runs: 3"))
    assert playbook.run(resume=True) != 0
    assert "query.runs: 2 -> 3" in playbook.output

    Path(workload).write_text(WORKLOAD)
    playbook.passes(resume=True)
    assert playbook.statuses == [
        ("clickhouse", step, "verified") for step in ("first", "slow", "look", "last")
    ]
    assert {path: path.read_bytes() for path in finished} == finished
    assert playbook.summary[0]["server_cpu_s"]
    assert len(list(playbook.results.glob("*/*/glances-localhost.csv"))) == 2
    assert our_processes() == {}


@pytest.mark.slow
def test_kept_data_is_reused_only_when_its_digest_matches(playbook):
    def reused(**variables):
        playbook.passes(BENCHMARK, db="timescaledb", scale="smoke", **variables)
        assert {status for _, _, status in playbook.statuses} == {"verified"}
        [load] = playbook.results.glob("*/*/loads/*/result.json")
        return json.loads(load.read_text())["slices"][0]["reused"]

    assert not reused(run_id="a", steps="q1", keep_data=True)
    assert reused(run_id="b", steps="q4", keep_data=True)
    assert not reused(run_id="c", steps="q4", seed=2)
    assert not (harness.STATE_DIR / "data" / "timescaledb" / "data").exists()


def test_rerun_asks_the_same_of_the_same_settings_and_names_what_differs(
    playbook, workload, tmp_path
):
    variants = {"postgresql@mine": {"settings": {"work_mem": "7MB", "jit": None}}}
    playbook.passes(db="pg@mine", tsbed_variants=variants, workload=workload, steps="look", seed=4)
    Path(workload).unlink()
    first, elsewhere = playbook.manifest, playbook.manifest
    elsewhere["hosts"]["localhost"]["memory_mb"] = 1
    (playbook.results / "manifest.json").write_text(json.dumps(elsewhere))

    where = json.dumps(harness.TESTBED | {"results_dir": str(tmp_path), "run_id": "again"})
    output = harness.must(
        [Path(sys.executable).with_name("tsbed"), "rerun", playbook.results, "-e", where]
    )
    again = json.loads((tmp_path / "again" / "manifest.json").read_text())
    assert again["servers"] == first["servers"]
    before, after = (
        next((tmp_path / run).rglob("answers.jsonl")).read_text() for run in ("run", "again")
    )
    assert before == after
    [unmatched] = [line for line in output.splitlines() if "Not matched" in line]
    assert "server host.memory_mb: 1 -> " in unmatched
