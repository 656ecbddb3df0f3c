"""Two blank hosts over real ssh: built, measured, torn down and built again."""

import json
import os
import pwd
import shutil
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest

import oracle
from tsbed_dev import harness
from tsbed_dev.lab import containers, ssh

pytestmark = pytest.mark.slow

SUDO_PASSWORD = "a-sudo-password"
TARGETS = ["clickhouse", "influxdb", "postgresql@apt"]
# Whatever a testbed could leave behind. A name that ends in - is the system's own backup.
TRACES = """
find / /run -xdev \\( -iname '*tsbed*' -o -nouser \\) -print -prune
grep -rIl tsbed /etc --exclude='*-'
ls /opt /etc/apt /etc/apt/sources.list.d
systemctl list-units --type=service --state=running --plain --no-legend | cut -d' ' -f1
ss -Hltn | awk '$4 !~ /^127.0.0.11/ {print $4}' | sort
nft list tables 2>/dev/null | grep inet
ls /usr/lib/postgresql/*/bin/postgres 2>/dev/null
true
"""


@dataclass
class Lab:
    """The control machine is an ordinary user, with nothing on its PATH but ssh."""

    folder: Path
    names: dict
    bench_addresses: dict
    proxy: str
    user: pwd.struct_passwd

    def play(self, playbook, **variables):
        who = [f"--reuid={self.user.pw_uid}", f"--regid={self.user.pw_gid}", "--clear-groups"]
        command = harness.playbook_command({"results_dir": self.folder} | variables, playbook)
        done = harness.run(
            [shutil.which("setpriv"), *who, *command, "-i", self.folder / "lab.yml"],
            HOME=str(self.folder),
            PATH=str(self.folder / "bin"),
        )
        print(done.stdout)
        assert done.returncode == 0
        return done.stdout

    def traces(self):
        return [
            (host, line)
            for host, name in self.names.items()
            for line in containers.docker("exec", name, "sh", "-c", TRACES).splitlines()
        ]


@pytest.fixture
def lab(closed_network):
    (management, proxy), user = closed_network, pwd.getpwnam(os.environ.get("SUDO_USER", "nobody"))
    image = containers.host_image("bookworm", ["openssh-server"])
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        bench, _ = stack.enter_context(containers.network())
        key, hosts, addresses = ssh.make_key(folder), {}, {}
        names = {host: f"{management}-{host}" for host in ("m1", "m2")}
        for host, name in names.items():
            booted = containers.host(name, image, [management, bench])
            address, addresses[host] = stack.enter_context(booted)
            containers.docker("exec", name, "sh", "-ec", ssh.account_commands(key, SUDO_PASSWORD))
            hosts[host] = ssh.Login(address, key).variables()
        hosts["m1"]["bench_address"] = addresses["m1"]
        choices = {
            "ansible_become_password": SUDO_PASSWORD,
            "testbed_proxy": proxy,
            "tsbed_variants": {"postgresql@apt": {"source": "packages"}},
            "db": TARGETS,
            "scale": "smoke",
            "steps": "scaling,q4,q1-cold",
            "baseline_seconds": 1,
            "baseline_file_mb": 32,
        }
        groups = {
            "servers": {"hosts": {"m1": hosts["m1"]}},
            "clients": {"hosts": {"m2": hosts["m2"]}},
        }
        (folder / "lab.yml").write_text(json.dumps({"all": {"vars": choices}, **groups}))
        (folder / "bin").mkdir()
        for program in ("ssh", "sftp", "sh", "mkdir", "rm", "chmod", "sleep"):
            (folder / "bin" / program).symlink_to(shutil.which(program))
        harness.must(["chown", "-R", "-h", f"{user.pw_uid}:{user.pw_gid}", folder])
        yield Lab(folder, names, addresses, proxy, user)


def verified(run):
    rows = oracle.read_csv(run / "summary.csv")
    assert [(row["db"], row["status"]) for row in rows] == [
        (target, "verified") for target in TARGETS for _ in range(3)
    ]
    return json.loads((run / "manifest.json").read_text())


def test_blank_hosts_give_verified_results_and_the_same_testbed_again(lab, tmp_path):
    blank = lab.traces()
    output = lab.play("site.yml", run_id="first", baseline_disk=True, baseline_network=True)
    first = verified(lab.folder / "first")
    live = first["servers"]["postgresql@apt"]["live_settings"]
    assert live["listen_addresses"] == lab.bench_addresses["m1"]
    assert min(first["baselines"]["disk"].values()) > 0
    assert first["baselines"]["network"]["bytes_per_s"] > 0
    assert "sequential writes" in (lab.folder / "first" / "report.html").read_text()
    assert "swappiness" in first["hosts"]["m1"]["tuning_refused"]

    texts = [output, *(p.read_text() for p in (lab.folder / "first").rglob("*") if p.is_file())]
    proxy_password = lab.proxy.split(":")[2].partition("@")[0]
    assert not any(secret in text for secret in (proxy_password, SUDO_PASSWORD) for text in texts)
    requests = (tmp_path / "proxy.log").read_text()
    assert "trixie/InRelease" in requests
    assert lab.bench_addresses["m1"] not in requests

    assert lab.traces() != blank
    lab.play("playbooks/teardown.yml")
    assert lab.traces() == blank
    assert verified(lab.folder / "first") == first

    lab.play("site.yml", run_id="second")
    second = verified(lab.folder / "second")
    assert second["servers"] == first["servers"]
