"""A run in which every real server meets every fault, one in each repeat, and the next run."""

import contextlib
import os
import re
import signal

import pytest
from ansible.module_utils.tsbed_host import processes

import oracle
from testbed_runs import Playbook, fill_the_disk, our_processes, provision, server_pid, small_disk
from tsbed import catalogue
from tsbed_dev import harness

pytestmark = pytest.mark.slow

DATABASES = os.environ.get("DATABASES", ",".join(catalogue.databases())).split(",")
DISKS = harness.STATE_DIR / "data"
WORKLOAD = """\
version: 1
dataset: {sensors: 20, interval: 1m, span: 4000m}
timeouts: {operation: 10s, settle: 30s}
steps:
  - {name: load, ingest: {batch_size: 1000, rate: 20000}}
  - {name: look, query: {type: raw, sensors: 2, window: 5m, runs: 30, rate: 10}}
"""


def kill(_):
    os.kill(server_pid(), signal.SIGKILL)


def freeze(_):
    family = processes.descendants(server_pid(), processes.everything())
    for pid in [server_pid(), *(member.pid for member in family)]:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGSTOP)


def fill(db):
    fill_the_disk(DISKS / db, DISKS / db / "data")


# By repeat: the step, its phase, what happens then, and what the row must say.
FAULTS = {
    1: ("load", "writing", kill, "the server has ended on localhost"),
    2: ("look", "querying", kill, "the server has ended on localhost"),
    3: ("load", "writing", freeze, "timed out"),
    4: ("load", "writing", fill, "the disk is full on localhost"),
}


@pytest.fixture(scope="module")
def small_disks():
    provision(*DATABASES)
    with contextlib.ExitStack() as stack:
        for db in DATABASES:
            stack.enter_context(small_disk(DISKS / db))
        yield


@pytest.fixture(scope="module")
def run(tmp_path_factory, small_disks):  # noqa: ARG001
    playbook = Playbook(tmp_path_factory.mktemp("faults"))
    playbook.workload = playbook.folder / "faults.yml"
    playbook.workload.write_text(WORKLOAD)
    playbook.start(
        db=DATABASES, workload=playbook.workload, repeats=len(FAULTS), db_service_stop_seconds=5
    )
    try:
        for turn in range(1, len(FAULTS) * len(DATABASES) + 1):
            playbook.wait_for_text(f"(turn {turn} of ")
            db, repeat = re.findall(r"(\S+), repeat (\d+) \(turn", playbook.output)[turn - 1]
            _, phase, fault, _ = FAULTS[int(repeat)]
            playbook.wait_for_phase(f"{db}/repeat-{repeat}", phase)
            fault(db)
        playbook.status = playbook.wait()
    finally:
        playbook.end()
    return playbook


@pytest.mark.parametrize("repeat", FAULTS)
@pytest.mark.parametrize("db", DATABASES)
def test_a_fault_is_a_failed_row_with_its_cause_and_its_logs(run, db, repeat):
    step, _, _, cause = FAULTS[repeat]
    rows = {
        row["step"]: row for row in run.summary if (row["db"], row["repeat"]) == (db, f"{repeat}")
    }
    assert rows["load"]["status"] == ("failed" if step == "load" else "verified")
    assert (rows["look"]["status"], rows[step]["rows_per_s"]) == ("failed", "")
    assert cause in rows[step]["message"]
    turn = run.results / db / f"repeat-{repeat}"
    assert (turn / "server.log").exists()
    assert oracle.read_csv(turn / "glances-localhost.csv")


def test_the_run_fails_and_leaves_nothing_for_the_next_to_trip_over(run):
    assert run.status != 0
    assert our_processes() == {}
    following = Playbook(run.folder / "next")
    following.folder.mkdir()
    following.passes("playbooks/benchmark.yml", db=DATABASES, workload=run.workload, steps="look")
    assert following.statuses == [(db, "look", "verified") for db in DATABASES]
