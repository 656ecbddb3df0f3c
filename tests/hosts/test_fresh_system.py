"""The README's commands in a minimal Debian, typed by a user with sudo, behind a proxy."""

import subprocess

import pytest

from tsbed import catalogue, paths
from tsbed_dev import harness
from tsbed_dev.lab import containers

pytestmark = pytest.mark.slow

# By hand, since a minimal Debian 13 has no useradd, and the playbook must cope with that.
ACCOUNT = """
echo user:x:1000:1000::/home/user:/bin/sh >> /etc/passwd
echo 'user:*:1::::::' >> /etc/shadow
echo user:x:1000: >> /etc/group
echo 'user ALL=(ALL) NOPASSWD: ALL' > /etc/sudoers.d/user
mkdir /home/user
"""
CLONE = "/home/user/my clone"


class Terminal:
    def __init__(self, host, proxy, log):
        self.log = log
        environment = {
            "http_proxy": proxy,
            "https_proxy": proxy,
            "PATH": "/usr/local/bin:/usr/bin:/bin",  # Debian gives a user no sbin
        }
        options = [f"--env={name}={value}" for name, value in environment.items()]
        self.command = ["docker", "exec", "--user=user", f"--workdir={CLONE}", *options, host]

    def passes(self, line):
        with self.log.open("w") as log:
            done = subprocess.run(
                [*self.command, "sh", "-c", line], stdout=log, stderr=log, check=False
            )
        assert done.returncode == 0, self.log.read_text()
        return self.log.read_text()


@pytest.mark.parametrize("suite", ["bookworm", "trixie"])
def test_make_run_and_make_test(suite, closed_network, tmp_path):
    network, proxy = closed_network
    name = f"{network}-{suite}"
    harness.must(["git", "clone", "--quiet", paths.TREE, tmp_path / "clone"])
    with containers.host(name, containers.host_image(suite, []), [network]):
        containers.docker("exec", name, "sh", "-ec", ACCOUNT)
        containers.docker("cp", tmp_path / "clone", f"{name}:{CLONE}")
        containers.docker("exec", name, "chown", "-R", "user:", "/home/user")
        terminal = Terminal(name, proxy, tmp_path / "terminal.log")
        terminal.passes("sudo -E apt-get update && sudo -E apt-get install -y make")

        output = terminal.passes("make run")
        print(output)
        assert all(database in output for database in catalogue.default_names())
        terminal.passes(f"test -s '{output.split('Report: ')[-1].strip()}'")
        assert terminal.passes("find . ! -user user") == ""

        print(terminal.passes("make test"))
        terminal.passes("make uninstall")
        assert terminal.passes("find /opt /var/lib /run -maxdepth 1 -name '*tsbed*'") == ""
