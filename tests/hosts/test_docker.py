"""source=docker on this machine's engine, with images made of Debian's packages."""

import os
import re
import shutil
from pathlib import Path

import pytest

from testbed_runs import Playbook, our_processes
from tsbed_dev import harness
from tsbed_dev.lab import containers
from tsbed_dev.lab.roots import Root

NO_CLUSTER = "rm -rf /var/lib/postgresql /etc/postgresql"


def image(suite, major, *packages):
    path = f"ENV PATH=/usr/lib/postgresql/{major}/bin:/usr/sbin:/usr/bin"
    return containers.image(Root(suite, [f"postgresql-{major}", *packages], [NO_CLUSTER]), path)


@pytest.fixture
def playbook(engine, tmp_path):  # noqa: ARG001
    runner = Playbook(tmp_path)
    yield runner
    runner.end()
    for folder in harness.STATE_DIR.glob("targets/*@image*"):
        shutil.rmtree(folder)
    names = containers.docker("ps", "--all", "--format={{.Names}}").split()
    for name in names:
        if name.startswith("tsbed-") and ".at.image" in name:
            containers.docker("rm", "--force", name)


def run(playbook, variants, **variables):
    choices = {
        "db": list(variants),
        "tsbed_variants": variants,
        "source": "docker",
        "scale": "smoke",
    }
    return playbook.run(**choices | variables)


def assert_verified(playbook, versions):
    assert {(db, status) for db, _, status in playbook.statuses} == {
        (db, "verified") for db in versions
    }
    for name, server in playbook.manifest["servers"].items():
        assert server["version"].startswith(versions[name])
        assert "sha256:" in str(server["packages"])
    assert all(float(row["server_cpu_s"]) > 0 for row in playbook.summary if row["batch_size"])
    assert our_processes() == {}


@pytest.mark.slow
def test_four_databases_and_two_versions_of_one_share_a_run(playbook):
    old = image("bookworm", 15, "clickhouse-server")
    new = image("trixie", 17, "postgresql-17-timescaledb", "influxdb")
    variants = {
        "clickhouse@image": {"image": old, "version": "18.16"},
        "influxdb@image": {"image": new, "version": "1.6"},
        "postgresql@image15": {"image": old, "version": "15"},
        "postgresql@image17": {"image": new, "version": "17"},
        "timescaledb@image": {"image": new, "version": "2.19"},
    }
    assert run(playbook, variants) == 0, playbook.output
    assert_verified(playbook, {name: variant["version"] for name, variant in variants.items()})
    log = playbook.results / "postgresql@image15" / "repeat-1" / "server.log"
    assert "database system is shut down" in log.read_text()

    choices = {"db": list(variants), "tsbed_variants": variants, "source": "docker"}
    playbook.passes("playbooks/provision.yml", run_id="again", scale="smoke", **choices)
    assert "changed=0" in playbook.output


@pytest.mark.slow
def test_a_live_version_that_was_not_asked_for_stops_the_run(playbook):
    variants = {
        "postgresql@image": {"image": image("bookworm", 15, "clickhouse-server"), "version": "15.1"}
    }
    assert run(playbook, variants, steps="q1") != 0
    assert "but 15.1 was asked for" in playbook.manifest["stopped"]


@pytest.mark.slow
@pytest.mark.skipif(
    not os.environ.get("INFLUXD2_BIN"), reason="INFLUXD2_BIN names no influxd 2.x programs"
)
def test_influxdb_2(playbook):
    base, variants = image("bookworm", 15, "clickhouse-server"), {}
    for program in map(Path, os.environ["INFLUXD2_BIN"].split(":")):
        version = re.search(r"InfluxDB v?([\d.]+)", harness.must([program, "version"]))[1]
        container = f"tsbed-test-{os.getpid()}"
        containers.docker("create", f"--name={container}", base, "true")
        containers.docker("cp", program, f"{container}:/usr/bin/influxd")
        containers.docker("commit", container, f"tsbed-test-influxdb:{version}")
        containers.docker("rm", container)
        variants[f"influxdb@image-{version}"] = {"image": f"tsbed-test-influxdb:{version}"}
    assert run(playbook, variants) == 0, playbook.output
    assert_verified(playbook, {name: name.rpartition("-")[2] for name in variants})
    # The size is that of the last bucket alone: as in version 1, 4.6 bytes a row.
    for row in playbook.summary:
        if row["step"] == "scaling" and "-2.1." not in row["db"]:
            assert int(row["size_bytes"]) / int(row["rows"]) == pytest.approx(4.6, abs=0.2)
