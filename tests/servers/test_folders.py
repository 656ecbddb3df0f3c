"""Testbeds in folders of their own: with awkward names, and on one disk that fills up."""

import shutil

import pytest

import oracle
from testbed_runs import Playbook, fill_the_disk, folders, needs_conda, our_processes, small_disk
from tsbed import catalogue
from tsbed_dev import harness

pytestmark = pytest.mark.slow

WORKLOAD = """\
version: 1
dataset: {sensors: 20, interval: 1m, span: 400m}
steps:
  - {name: load, ingest: {batch_size: 100, rate: 2000}}
  - {name: look, query: {type: raw, sensors: 2, window: 5m, runs: 1, cache: cold}}
"""


@pytest.mark.parametrize(
    ("name", "databases"),
    [
        ("it's $(all) 100% mine", [db for db in catalogue.databases() if db != "iotdb"]),
        ("it's $(all) mine", ["iotdb"]),
    ],
    ids=["others", "iotdb"],
)
def test_spaces_quotes_and_substitutions_in_paths_stay_text(
    tmp_path, workload_file, name, databases
):
    if "mongodb" in databases:
        needs_conda()
    state, playbook = harness.STATE_DIR / name, Playbook(tmp_path / name)
    playbook.folder.mkdir()
    variables = {"workload": workload_file(WORKLOAD, f"{name}.yml"), **folders(state)}
    try:
        if "%" in name:
            assert playbook.run(db="iotdb", **variables) != 0
            assert "Choose a testbed_state_dir without %" in playbook.output
        playbook.passes(db=databases, **variables)
    finally:
        shutil.rmtree(state, ignore_errors=True)
    assert [status for _, _, status in playbook.statuses] == ["verified"] * 2 * len(databases)


def test_a_full_disk_that_also_holds_the_logs_and_the_results_costs_one_turn(
    tmp_path, workload_file
):
    state, playbook = harness.STATE_DIR / "one-disk", Playbook(tmp_path)
    variables = {"db": "postgresql,influxdb", "workload": workload_file(WORKLOAD)}
    with small_disk(state):
        try:
            playbook.start(results_dir=state / "results", **variables, **folders(state))
            playbook.wait_for_phase("postgresql/*", "writing", state=state)
            fill_the_disk(state, state / "data" / "postgresql" / "data")
            assert playbook.wait() != 0
        finally:
            playbook.end()
        print(playbook.output)
        assert [status for _, _, status in playbook.statuses] == ["failed"] * 2 + ["verified"] * 2
        assert "No space left on device" in playbook.summary[0]["message"]
        assert oracle.read_csv(playbook.results / "postgresql/repeat-1/glances-localhost.csv")
        assert (playbook.results / "report.html").exists()
    assert our_processes() == {}
