"""A server and a client in network namespaces of their own, reached over real ssh."""

import signal

import pytest
from ansible.module_utils.tsbed_host import processes

from testbed_runs import our_processes
from tsbed_dev.lab import namespaces

WORKLOAD = """\
version: 1
dataset: {sensors: 20, interval: 1m, span: 200m}
steps: [{name: slow, ingest: {batch_size: 100, rate: 800}}]
"""


@pytest.fixture
def lab(tmp_path, provisioned):  # noqa: ARG001
    with namespaces.hosts(tmp_path, {"m1": False, "m2": False}) as running:
        yield running


@pytest.mark.slow
def test_a_point_survives_a_dropped_connection(playbook, lab, workload_file):
    targets = ["clickhouse", "influxdb", "postgresql"]
    playbook.start(
        "site.yml",
        "-i",
        str(lab.inventory(["m1"], ["m2"])),
        db=targets,
        workload=workload_file(WORKLOAD),
    )

    playbook.wait_for_phase("clickhouse/*", "writing", "0-0", lab.state("m2"))
    dropped = lab.sessions("m2")
    processes.send(dropped, signal.SIGKILL)
    assert dropped
    assert playbook.wait() == 0, playbook.output

    assert "The connection is lost" in playbook.output
    assert playbook.statuses == [(target, "slow", "verified") for target in targets]
    assert all(row["rate_met"] == "true" and row["server_cpu_s"] for row in playbook.summary)
    assert (
        playbook.manifest["servers"]["postgresql"]["live_settings"]["listen_addresses"]
        == lab.addresses["m1"]
    )
    for host in lab.addresses:
        assert len(list(playbook.results.glob(f"*/*/glances-{host}.csv"))) == len(targets)
    assert our_processes() == {}
