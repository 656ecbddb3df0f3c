"""Hosts in network namespaces on one switch, reached over real ssh.

Each has its own addresses, firewall, state folder and /run. They share /opt/tsbed with this
machine, so nothing is downloaded or compiled for them.
"""

import json
import os
import signal
import subprocess
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ansible.module_utils.tsbed_host import processes

from tsbed_dev import harness
from tsbed_dev.lab.ssh import OPTIONS, make_key

NETWORK = "192.0.2"
# Root's keys are the lab's. With a boot id of its own, a host's clock is measured, not assumed.
BOOT = """
mount --bind "$1" "$2" && mount -t tmpfs -o mode=755 run /run && mount --bind "$3" ~root &&
{ [ -z "$6" ] || mount --bind "$6" /proc/sys/kernel/random/boot_id; } &&
exec dropbear -F -E -s -r "$4" -p "$5:22"
"""


def _space(name: str) -> str:
    return f"tsbed-{os.getpid()}-{name}"


def _ip(name: str, *commands: str) -> None:
    for command in commands:
        harness.must(["ip", "-n", _space(name), *command.split()])


@dataclass
class Lab:
    """The running hosts."""

    folder: Path
    addresses: dict[str, str]
    daemons: dict[str, "subprocess.Popen[bytes]"] = field(default_factory=dict)

    def state(self, name: str) -> Path:
        """Return where a host's state folder is on this machine."""
        return self.folder / "state" / name

    def sessions(self, name: str) -> list[processes.Process]:
        """Return a host's ssh sessions."""
        return [p for p in processes.everything() if p.parent == self.daemons[name].pid]

    def command(self, name: str, *command: object) -> list[object]:
        """Return a command that runs in a host's network; `switch` is the control machine's."""
        return ["ip", "netns", "exec", _space(name), *command]

    def plug(self, name: str, *, connected: bool) -> None:
        """Pull a host's cable, or put it back."""
        _ip("switch", f"link set {name} {'up' if connected else 'down'}")

    def inventory(self, servers: Sequence[str], clients: Sequence[str]) -> Path:
        """Write an inventory of some of the hosts."""
        connection = {
            "host_tuning_enabled": False,  # the kernel is this machine's
            "ansible_user": "root",
            "ansible_ssh_executable": str(self.folder / "ssh"),
            "ansible_ssh_private_key_file": str(self.folder / "key"),
            # A pulled cable is noticed in seconds.
            "ansible_ssh_args": "-oControlMaster=auto -oControlPersist=120 -oServerAliveInterval=3",
            "ansible_ssh_common_args": " ".join(OPTIONS),
            "ansible_control_path_dir": str(self.folder),
        }
        groups = {
            group: {"hosts": {name: {"ansible_host": self.addresses[name]} for name in names}}
            for group, names in {"servers": servers, "clients": clients}.items()
        }
        path = self.folder / "lab.yml"
        path.write_text(json.dumps({"all": {"vars": connection}, **groups}))
        return path

    def end(self, name: str) -> None:
        """End all that runs in a host: its namespace holds nothing else."""
        for pid in harness.must(["ip", "netns", "pids", _space(name)]).split():
            if process := processes.read(int(pid)):
                processes.send([process], signal.SIGKILL)


def _prepare_logins(folder: Path) -> None:
    key = make_key(folder)
    harness.must(["dropbearkey", "-t", "ed25519", "-f", folder / "host-key"])
    (folder / "home" / ".ssh").mkdir(parents=True)
    (folder / "home" / ".ssh" / "authorized_keys").write_text(key.with_suffix(".pub").read_text())
    (folder / "ssh").write_text(f'#!/bin/sh\nexec ip netns exec {_space("switch")} ssh "$@"\n')
    (folder / "ssh").chmod(0o755)


def _boot(lab: Lab, name: str, *, own_boot_id: bool) -> "subprocess.Popen[bytes]":
    _ip(
        "switch",
        f"link add {name} type veth peer name lab netns {_space(name)}",
        f"link set {name} master lab up",
    )
    _ip(name, f"address add {lab.addresses[name]}/24 dev lab", "link set lab up", "link set lo up")
    lab.state(name).mkdir(parents=True)
    lab.state(name).chmod(0o755)
    boot_id = lab.folder / f"boot-id-{name}"
    boot_id.write_text(f"{uuid.uuid4()}\n")
    arguments = [lab.state(name), harness.STATE_DIR, lab.folder / "home", lab.folder / "host-key"]
    command = lab.command(
        name,
        "sh",
        "-c",
        BOOT,
        "boot",
        *arguments,
        lab.addresses[name],
        boot_id if own_boot_id else "",
    )
    return subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL)


@contextmanager
def hosts(folder: Path, own_boot_ids: Mapping[str, bool]) -> Iterator[Lab]:
    """Run the named hosts. One with a boot id of its own passes for another machine."""
    lab = Lab(folder, {name: f"{NETWORK}.{i}" for i, name in enumerate(own_boot_ids, 1)})
    _prepare_logins(folder)
    with ExitStack() as stack:
        for name in ("switch", *lab.addresses):
            harness.must(["ip", "netns", "add", _space(name)])
            stack.callback(harness.must, ["ip", "netns", "delete", _space(name)])
        _ip("switch", "link add lab type bridge", f"address add {NETWORK}.254/24 dev lab")
        _ip("switch", "link set lab up")
        stack.callback(lab.end, "switch")
        for name, own in own_boot_ids.items():
            lab.daemons[name] = stack.enter_context(_boot(lab, name, own_boot_id=own))
            stack.callback(lab.end, name)
        yield lab
