"""What a run needs from the machine that it is started on. Looking changes nothing."""

import json
import locale
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from tsbed import hostcode, paths, preflight, units
from tsbed.errors import TsbedError

KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
# Debian signs a release with its own archive key and with that of the release before.
SIGNERS = (b"(12/bookworm)", b"(13/trixie)")
# The software of the default run, with room for its data.
LEAST_FREE_BYTES = 3 * 10**9
_DESCRIBE = (
    "import json, pathlib, sys; from tsbed_host import hardware; "
    "print(json.dumps(hardware.machine() | hardware.place(pathlib.Path(sys.argv[1]))))"
)


@dataclass(frozen=True)
class Finding:
    """Whether one need is met. The default run can do without one that is not `required`."""

    subject: str
    met: bool
    remedy: str
    required: bool = True


def _succeeds(*command: str) -> bool:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    except OSError:
        return False
    return done.returncode == 0


def root() -> Finding:
    """Look for root, or for a sudo that Ansible can use without asking."""
    need = "tsbed installs and starts servers, so it needs root:"
    if os.geteuid() == 0:
        return Finding("root", met=True, remedy="")
    if not shutil.which("sudo"):
        return Finding("root", met=False, remedy=f"{need} install sudo, or run this as root.")
    return Finding(
        "root through sudo, without a password",
        _succeeds("sudo", "-n", "/bin/sh", "-c", ":"),
        f"{need} add -K if sudo asks you for a password, or else run this as root.",
        required=False,
    )


def keyring(path: Path = KEYRING) -> Finding:
    """Look for a key that Debian 13 is signed with. Ubuntu 22.04's package has none."""
    if not path.exists():
        return Finding("Debian's keyring: the first run installs it", met=True, remedy="")
    keys = path.read_bytes()
    return Finding(
        "Debian's keyring",
        any(signer in keys for signer in SIGNERS),
        f"{path} is too old for Debian 13. Install the package debian-archive-keyring of "
        "Debian 12 or later with dpkg -i, or use -e source=packages.",
    )


def conda_client() -> Finding:
    """Look for a program that installs from conda-forge."""
    return Finding(
        "a conda client, for MongoDB",
        any(map(shutil.which, ["micromamba", "mamba", "conda"])),
        "Put micromamba on root's PATH, or name a client in mongodb_conda.",
        required=False,
    )


def machine(host: dict[str, Any]) -> Iterator[Finding]:
    """Judge a host's system, processor, memory and disk as the playbook would."""
    subject = f"{host['system']}, {host['architecture']}, {host['memory_mb']:,} MB of memory"
    try:
        preflight.check_host("This machine", host, server=True)
    except TsbedError as error:
        yield Finding(subject, met=False, remedy=str(error))
    else:
        yield Finding(subject, met=True, remedy="")
    if host["architecture"] == "x86_64":
        remedy = "Some portable servers are built for it. Use -e source=packages or docker."
        yield Finding("a processor with AVX2", host["avx2"], remedy)
    yield Finding(
        f"room for {host['path']}: {units.format_count(host['free_bytes'], 'B')} free",
        host["free_bytes"] >= LEAST_FREE_BYTES,
        f"Free {units.format_count(LEAST_FREE_BYTES, 'B')}, or set testbed_home and "
        "storage_mount to folders on another disk.",
    )


def _this_machine() -> Iterator[Finding]:
    defaults = yaml.safe_load((paths.ROLES / "testbed" / "defaults" / "main.yml").read_text())
    done = subprocess.run(
        [sys.executable, "-B", "-c", _DESCRIBE, defaults["testbed_home"]],
        env=os.environ | {"PYTHONPATH": str(hostcode.SOURCE.parent)},
        capture_output=True,
        check=False,
    )
    if done.returncode:
        remedy = "This machine can only drive others: name them in an inventory (tsbed init)."
        yield Finding("Linux", met=False, remedy=remedy)
    else:
        yield from machine(json.loads(done.stdout))


def _programs(use: str, names: list[str], packages: str) -> Finding:
    met = all(map(shutil.which, names))
    return Finding(f"{' and '.join(names)}, {use}", met, f"apt install {packages}", required=False)


def survey() -> Iterator[Finding]:
    """Yield what the default run needs, then what only some commands do."""
    yield from _this_machine()
    yield root()
    if os.geteuid() == 0 and shutil.which("unshare"):
        yield Finding(
            "mount namespaces",
            _succeeds("unshare", "--mount", "true"),
            "The portable servers run in them. Give this container CAP_SYS_ADMIN, "
            "or use a virtual machine.",
        )
    yield keyring()
    yield Finding(
        "a UTF-8 locale",
        locale.getencoding().lower().replace("-", "") == "utf8",
        "Ansible takes no other: export LC_ALL=C.UTF-8",
    )
    yield _programs("for `tsbed dataset`", ["make", "cc"], "make gcc libc6-dev")
    yield _programs("for other hosts", ["ssh"], "openssh-client")
    yield conda_client()
