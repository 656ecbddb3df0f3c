#!/usr/bin/python
"""Describes a host: its hardware, its disks, and what tsbed has provisioned on it."""

import json
from pathlib import Path
from typing import Any

from ansible.module_utils.tsbed_host import hardware, pagecache, processes
from ansible.module_utils.tsbed_host.module import run_module
from ansible.module_utils.tsbed_host.service import Service

ARGUMENTS = {
    "home": {"type": "path", "required": True},
    "state_dir": {"type": "path", "required": True},
    "storage_mount": {"type": "path", "required": True},
}


def _python_packages(environment: Path) -> list[str]:
    """Return `name==version` for each, which spares a run of pip that would change nothing."""
    found = (
        path.stem.rpartition("-") for path in environment.glob("lib/*/site-packages/*.dist-info")
    )
    return [f"{name.lower().replace('_', '-')}=={version}" for name, _, version in found]


def describe(params: dict[str, Any]) -> dict[str, Any]:
    """Return the fact `tsbed_host`."""
    state_dir, mount = Path(params["state_dir"]), Path(params["storage_mount"])
    services = Service.every(state_dir)
    used = {
        s.name: pagecache.bytes_under(s.data_dir) for s in services if mount in s.data_dir.parents
    }
    client = state_dir / "client.json"
    host = hardware.machine() | {
        "boot_id": processes.boot_id(),
        "network_namespace": Path("/proc/self/ns/net").stat().st_ino,
        "home": hardware.place(Path(params["home"])),
        "storage": hardware.place(mount) | {"used_bytes": used},
        "python_packages": _python_packages(Path(params["home"], "venv")),
        "services": {service.name: service.facts for service in services},
        "client": json.loads(client.read_text()) if client.exists() else None,
    }
    return {"ansible_facts": {"tsbed_host": host}}


if __name__ == "__main__":
    run_module(ARGUMENTS, describe)
