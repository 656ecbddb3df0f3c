"""A server and a client in network namespaces of their own, reached over real ssh."""

import json
import os
import signal
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest
from ansible.module_utils.tsbed_host import processes

from testbed_runs import our_processes
from tsbed_dev import harness
from tsbed_dev.lab.ssh import OPTIONS, make_key

ADDRESSES = {"m1": "192.0.2.1", "m2": "192.0.2.2"}
WORKLOAD = """\
version: 1
dataset: {sensors: 20, interval: 1m, span: 200m}
steps: [{name: slow, ingest: {batch_size: 100, rate: 800}}]
"""
# A host has its own state and /run, and root's keys are the test's. /opt/tsbed is shared.
BOOT = """
mount -t tmpfs -o mode=755 state "$1" && mount -t tmpfs -o mode=755 run /run &&
mount --bind "$2" ~root && exec dropbear -F -E -s -r "$3" -p "$4:22"
"""


@dataclass
class Lab:
    inventory: Path
    daemons: dict

    def in_host(self, name, path):
        return Path(f"/proc/{self.daemons[name].pid}/root{path}")

    def sessions(self, name):
        return [p for p in processes.everything() if p.parent == self.daemons[name].pid]


@pytest.fixture
def lab(tmp_path, provisioned):  # noqa: ARG001
    spaces = {name: f"tsbed-{os.getpid()}-{name}" for name in ADDRESSES}
    key, host_key, home = make_key(tmp_path), tmp_path / "host-key", tmp_path / "home"
    harness.must(["dropbearkey", "-t", "ed25519", "-f", host_key])
    (home / ".ssh").mkdir(parents=True)
    (home / ".ssh" / "authorized_keys").write_text(key.with_suffix(".pub").read_text())
    ssh = tmp_path / "ssh"
    ssh.write_text(f'#!/bin/sh\nexec ip netns exec {spaces["m2"]} ssh "$@"\n')
    ssh.chmod(0o755)

    with ExitStack() as stack:
        daemons = {}
        for space in spaces.values():
            harness.must(["ip", "netns", "add", space])
            stack.callback(harness.must, ["ip", "netns", "delete", space])
        peer = ["peer", "name", "lab", "netns", spaces["m2"]]
        harness.must(["ip", "-n", spaces["m1"], "link", "add", "lab", "type", "veth", *peer])
        for name, address in ADDRESSES.items():
            for command in (
                f"address add {address}/24 dev lab",
                "link set lab up",
                "link set lo up",
            ):
                harness.must(["ip", "-n", spaces[name], *command.split()])
            boot = ["sh", "-c", BOOT, "boot", harness.STATE_DIR, home, host_key, address]
            daemons[name] = stack.enter_context(
                subprocess.Popen(
                    ["ip", "netns", "exec", spaces[name], *boot], stderr=subprocess.DEVNULL
                )
            )
            stack.callback(daemons[name].terminate)

        connection = {
            "host_tuning_enabled": False,  # the kernel is this machine's
            "ansible_user": "root",
            "ansible_ssh_executable": str(ssh),
            "ansible_ssh_private_key_file": str(key),
            "ansible_ssh_common_args": " ".join(OPTIONS),
            "ansible_control_path_dir": str(tmp_path),
        }
        hosts = {
            name: {"hosts": {name: {"ansible_host": address}}}
            for name, address in ADDRESSES.items()
        }
        inventory = {"all": {"vars": connection}, "servers": hosts["m1"], "clients": hosts["m2"]}
        (tmp_path / "lab.yml").write_text(json.dumps(inventory))
        running = Lab(tmp_path / "lab.yml", daemons)
        stack.callback(
            lambda: [processes.send(running.sessions(name), signal.SIGTERM) for name in daemons]
        )
        yield running


@pytest.mark.slow
def test_a_point_survives_a_dropped_connection(playbook, lab, workload_file):
    targets = ["clickhouse", "influxdb", "postgresql"]
    playbook.start(
        "site.yml", "-i", str(lab.inventory), db=targets, workload=workload_file(WORKLOAD)
    )

    def writing():
        reports = lab.in_host("m2", harness.STATE_DIR).glob("runs/*/*/*/0-0/progress.json")
        return any("writing" in path.read_text() for path in reports)

    playbook.wait_for_text("clickhouse, repeat 1")
    playbook.wait_for(writing)
    dropped = lab.sessions("m2")
    processes.send(dropped, signal.SIGKILL)
    assert dropped
    assert playbook.wait() == 0, playbook.output

    assert "The connection is lost" in playbook.output
    assert playbook.statuses == [(target, "slow", "verified") for target in targets]
    assert all(row["rate_met"] == "true" and row["server_cpu_s"] for row in playbook.summary)
    assert (
        playbook.manifest["servers"]["postgresql"]["live_settings"]["listen_addresses"]
        == ADDRESSES["m1"]
    )
    for host in ADDRESSES:
        assert len(list(playbook.results.glob(f"*/*/glances-{host}.csv"))) == len(targets)
    assert our_processes() == {}
