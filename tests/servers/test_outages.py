"""One run in which each target meets a fault that is not about its database, and the next run."""

import os
import signal

import pytest

import oracle
from testbed_runs import (
    Playbook,
    fill_the_disk,
    our_processes,
    recorded_pid,
    server_pid,
    small_disk,
)
from tsbed_dev import harness

pytestmark = pytest.mark.slow

WORKLOAD = """\
version: 1
dataset: {sensors: 20, interval: 1m, span: 400m}
timeouts: {operation: 10s, settle: 30s}
steps:
  - {name: load, ingest: {batch_size: 100, rate: 2500}}
  - name: most
    capacity: {trial: 3s, hold: 3s, max_rate: 1000, write_p99: 5s}
    ingest: {batch_size: 100}
"""
UNREADY, REFUSING, DATAGRAMS = "postgresql@unready", "timescaledb@refusing", "influxdb@udp"
FULL, CLIENTLESS, UNWATCHED = "postgresql@full", "influxdb", "postgresql"
VARIABLES = {
    "db": [UNREADY, REFUSING, DATAGRAMS, FULL, CLIENTLESS, UNWATCHED],
    "tsbed_variants": {
        FULL: {},
        UNREADY: {"settings": {"hot_standby": "off"}},
        REFUSING: {"schema": {"chunk_interval": "daily"}},
    },
    "db_service_start_seconds": 20,
    "db_service_stop_seconds": 3,
}
FIRST_TRIAL = "1-0-2"  # after the preload and the probe


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    playbook = Playbook(tmp_path_factory.mktemp("outages"))
    playbook.workload = playbook.folder / "outages.yml"
    playbook.workload.write_text(WORKLOAD)
    disk = harness.STATE_DIR / "data" / FULL
    with small_disk(disk):
        playbook.passes("playbooks/provision.yml", workload=playbook.workload, **VARIABLES)
        # A standby with nothing to follow runs for ever, and never takes a connection.
        standby = harness.STATE_DIR / "targets" / UNREADY / "seed" / "standby.signal"
        standby.touch(0o666)
        owner = standby.parent.stat()
        os.chown(standby, owner.st_uid, owner.st_gid)
        try:
            playbook.start(workload=playbook.workload, **VARIABLES)
            playbook.wait_for_phase(f"{DATAGRAMS}/*", "writing")
            os.kill(server_pid(), signal.SIGKILL)
            playbook.wait_for_phase(f"{FULL}/*", "writing", FIRST_TRIAL)
            fill_the_disk(disk, disk / "data")
            playbook.wait_for_phase(f"{CLIENTLESS}/*", "writing", FIRST_TRIAL)
            os.kill(recorded_pid("tsbench"), signal.SIGKILL)
            playbook.wait_for_phase(f"{UNWATCHED}/*", "writing")
            os.kill(recorded_pid("glances"), signal.SIGKILL)
            playbook.status = playbook.wait()
        finally:
            playbook.end()
            standby.unlink()
        yield playbook


@pytest.mark.parametrize(
    ("db", "step", "cause"),
    [
        (UNREADY, "load", "entering standby mode"),
        (REFUSING, "load", 'type interval: "daily"'),  # its words on the hypertable
        (DATAGRAMS, "load", "the server has ended"),
        (FULL, "most", "the disk is full"),
        (CLIENTLESS, "most", "tsbench ended without a result"),
    ],
)
def test_a_fault_is_a_failed_row_with_its_cause_and_its_logs(run, db, step, cause):
    [row] = [row for row in run.summary if (row["db"], row["step"]) == (db, step)]
    assert (row["status"], row["rows_per_s"], row["capacity_rows_per_s"]) == ("failed", "", "")
    assert cause in row["message"]
    assert cause in run.output
    assert (run.results / db / "repeat-1" / "server.log").exists()
    assert oracle.read_csv(run.results / db / "repeat-1" / "glances-localhost.csv")


def test_the_last_target_still_ran_and_the_gap_in_its_monitor_is_flagged(run):
    assert run.statuses[-2:] == [(UNWATCHED, "load", "verified"), (UNWATCHED, "most", "verified")]
    assert float(run.summary[-1]["latency_p50_ms"]) > 0
    assert any(
        f"Glances ended early on localhost: {UNWATCHED}/" in w for w in run.manifest["warnings"]
    )


def test_the_run_fails_and_leaves_nothing_for_the_next_to_trip_over(run):
    assert run.status != 0
    assert our_processes() == {}
    following = Playbook(run.folder)
    variables = VARIABLES | {"db": [DATAGRAMS, FULL], "steps": "load", "run_id": "next"}
    following.passes("playbooks/benchmark.yml", workload=run.workload, **variables)
    assert {status for _, _, status in following.statuses} == {"verified"}
