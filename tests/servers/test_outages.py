"""One run in which each real server meets another fault, and the run after it."""

import contextlib
import json
import os
import signal

import pytest
from ansible.module_utils.tsbed_host import processes

import oracle
from testbed_runs import Playbook, our_processes, recorded_pid, server_pid
from tsbed_dev import harness

pytestmark = pytest.mark.slow

WORKLOAD = """\
version: 1
dataset: {sensors: 20, interval: 1m, span: 400m}
timeouts: {operation: 3s}
steps:
  - {name: load, ingest: {batch_size: 100, rate: 2500}}
  - {name: look, query: {type: raw, sensors: 2, window: 5m, runs: 30, rate: 10}}
"""
KILLED, FROZEN, FULL, UNREADY = "clickhouse", "influxdb", "postgresql@full", "postgresql@unready"
UNWATCHED = "postgresql"
VARIABLES = {
    "db": [KILLED, FROZEN, FULL, UNREADY, UNWATCHED],
    "tsbed_variants": {FULL: {}, UNREADY: {"settings": {"hot_standby": "off"}}},
    "db_service_start_seconds": 10,
    "db_service_stop_seconds": 3,
}


def wait_for_phase(playbook, db, phase):
    def under_way():
        for path in harness.STATE_DIR.glob(f"runs/*/{db}/*/*/progress.json"):
            with contextlib.suppress(OSError):
                report = json.loads(path.read_text())
                if report["phase"] == phase and 0 < report["done"] < report["total"] * 0.6:
                    return True
        return False

    playbook.wait_for_text(f"{db}, repeat 1")
    playbook.wait_for(under_way)


def fill(folder):
    with contextlib.suppress(OSError), (folder / "filler").open("wb", buffering=0) as filler:
        while True:
            filler.write(bytes(1 << 20))


@pytest.fixture(scope="module")
def small_disk():
    folder = harness.STATE_DIR / "data" / FULL
    folder.mkdir(parents=True, exist_ok=True)
    harness.must(["mount", "-t", "tmpfs", "-o", "size=200m,mode=755", "tsbed-test", folder])
    yield folder
    harness.must(["umount", folder])


@pytest.fixture(scope="module")
def run(tmp_path_factory, small_disk):
    playbook = Playbook(tmp_path_factory.mktemp("outages"))
    workload = playbook.folder / "outages.yml"
    workload.write_text(WORKLOAD)
    playbook.passes("playbooks/provision.yml", workload=workload, **VARIABLES)
    # A standby with nothing to follow runs for ever, and never takes a connection.
    standby = harness.STATE_DIR / "targets" / UNREADY / "seed" / "standby.signal"
    standby.touch(0o666)
    owner = standby.parent.stat()
    os.chown(standby, owner.st_uid, owner.st_gid)
    try:
        playbook.start(workload=workload, **VARIABLES)
        wait_for_phase(playbook, KILLED, "querying")
        os.kill(server_pid(), signal.SIGKILL)
        wait_for_phase(playbook, FROZEN, "writing")
        os.kill(server_pid(), signal.SIGSTOP)
        wait_for_phase(playbook, FULL, "writing")
        fill(small_disk / "data")
        wait_for_phase(playbook, UNWATCHED, "writing")
        os.kill(recorded_pid("glances"), signal.SIGKILL)
        playbook.status = playbook.wait()
    finally:
        playbook.end()
        standby.unlink()
    playbook.workload = workload
    return playbook


@pytest.mark.parametrize(
    ("db", "step", "cause"),
    [
        (KILLED, "look", "connection"),
        (FROZEN, "load", "timed out"),
        (FULL, "load", "No space left on device"),
        (UNREADY, "load", "entering standby mode"),
    ],
)
def test_a_fault_is_a_failed_row_with_its_cause_and_its_logs(run, db, step, cause):
    [row] = [row for row in run.summary if (row["db"], row["step"]) == (db, step)]
    assert (row["status"], row["rows_per_s"]) == ("failed", "")
    assert cause.lower() in row["message"].lower()
    assert (run.results / db / "repeat-1" / "server.log").exists()
    assert oracle.read_csv(run.results / db / "repeat-1" / "glances-localhost.csv")


def test_the_last_target_still_ran_and_the_gap_in_its_monitor_is_flagged(run):
    assert run.statuses[-2:] == [(UNWATCHED, "load", "verified"), (UNWATCHED, "look", "verified")]
    assert float(run.summary[-1]["latency_p50_ms"]) > 0
    assert any(
        f"Glances ended early on localhost: {UNWATCHED}/" in w for w in run.manifest["warnings"]
    )


def test_the_run_fails_and_leaves_nothing_for_the_next_to_trip_over(run):
    assert run.status != 0
    assert processes.wait_until(lambda: not our_processes(), 1)
    following = Playbook(run.folder)
    variables = VARIABLES | {"db": [FROZEN, FULL], "steps": "look", "run_id": "next"}
    following.passes(workload=run.workload, **variables)
    assert {status for _, _, status in following.statuses} == {"verified"}
