"""Describes a host: its hardware, its disks, and what tsbed has provisioned on it."""

import json
import os
import pwd
import shutil
from pathlib import Path
from typing import Any

from .. import hardware, pagecache, processes
from ..kernel import Kernel
from ..service import Service

# The comment that the role `testbed` gives its user.
OUR_USERS = "tsbed servers and clients"


def _python_packages(environment: Path) -> list[str]:
    """Return `name==version` for each, which spares a run of pip that would change nothing."""
    found = (
        path.stem.rpartition("-") for path in environment.glob("lib/*/site-packages/*.dist-info")
    )
    return [f"{name.lower().replace('_', '-')}=={version}" for name, _, version in found]


def run(params: dict[str, Any]) -> dict[str, Any]:
    """Return the fact `tsbed_host`."""
    state_dir, mount = Path(params["state_dir"]), Path(params["storage_mount"])
    services = Service.every(state_dir)
    used = {
        s.name: pagecache.bytes_under(s.data_dir)
        for s in services
        if mount in s.data_dir.parents and os.geteuid() == 0
    }
    storage = hardware.place(mount)
    kernel = Kernel(state_dir, storage["disk"])
    client = state_dir / "client.json"
    host = hardware.machine() | {
        "boot_id": processes.boot_id(),
        "network_namespace": Path("/proc/self/ns/net").stat().st_ino,
        "home": hardware.place(Path(params["home"])),
        "storage": storage | {"used_bytes": used},
        "tuning": kernel.live(),
        "tuning_refused": kernel.record["refused"],
        "tuned": kernel.path.exists(),
        "docker": bool(shutil.which("dockerd", path=f"{os.environ['PATH']}:/usr/sbin")),
        "own_users": {
            user.pw_name: f"{user.pw_uid}:{user.pw_gid}"
            for user in pwd.getpwall()
            if user.pw_gecos == OUR_USERS
        },
        "own_packages": sorted(path.name for path in state_dir.glob("packages/*")),
        "python_packages": _python_packages(Path(params["home"], "venv")),
        "services": {service.name: service.facts for service in services},
        "client": json.loads(client.read_text()) if client.exists() else None,
    }
    return {"ansible_facts": {"tsbed_host": host}}
