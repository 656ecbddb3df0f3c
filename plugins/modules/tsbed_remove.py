#!/usr/bin/python
"""Removes what tsbed put on a host. Whatever else is in its folders stays, and the folders with it.

servers  every target's service, container, data and configuration
folders  the software and the state
"""

import contextlib
from pathlib import Path
from typing import Any

from ansible.module_utils.tsbed_host import commands
from ansible.module_utils.tsbed_host.data import MARKER
from ansible.module_utils.tsbed_host.module import run_module
from ansible.module_utils.tsbed_host.service import Service

ARGUMENTS: dict[str, dict[str, Any]] = {
    "what": {"choices": ["servers", "folders"], "required": True},
    "home": {"type": "path", "required": True},
    "state_dir": {"type": "path", "required": True},
    "storage_mount": {"type": "path", "required": True},
}
IN_HOME = ["venv", "roots", "launchers", "conda", "iotdb", "tsbench", "glances.conf", "meter.py"]
IN_STATE = ["targets", "runs", "processes", "downloads", "packages", "kernel.json"]
IN_STATE += ["recordings", "password", "client.json", "server.pid"]


def _remove(paths: list[Path], *, dry: bool) -> list[str]:
    present = [path for path in paths if path.exists()]
    for path in [] if dry else present:
        if path.is_dir():
            # A mount that was left inside a root would lead to the host's own /dev.
            commands.output("rm", "-rf", "--one-file-system", path)
        else:
            path.unlink()
    return [f"remove {path}" for path in present]


def _servers(state_dir: Path, mount: Path, *, dry: bool) -> list[str]:
    steps = []
    folders = {marker.parent for marker in mount.glob(f"*/{MARKER}")}
    for service in Service.every(state_dir):
        if not dry:
            service.stop()
            service.manager.remove()
        if (service.data_dir.parent / MARKER).exists():
            folders.add(service.data_dir.parent)
        steps.append(f"remove the service {service.name}")
    return steps + _remove([*sorted(folders), state_dir / "targets"], dry=dry)


def manage(params: dict[str, Any]) -> dict[str, Any]:
    """Return the steps taken."""
    home, state_dir, mount = (Path(params[name]) for name in ("home", "state_dir", "storage_mount"))
    dry = params["check_mode"]
    if params["what"] == "servers":
        steps = _servers(state_dir, mount, dry=dry)
    else:
        paths = [home / name for name in IN_HOME] + [state_dir / name for name in IN_STATE]
        steps = _remove(paths, dry=dry)
        for folder in [] if dry else [mount] * mount.is_relative_to(state_dir) + [state_dir, home]:
            with contextlib.suppress(OSError):
                folder.rmdir()
    return {"changed": bool(steps), "steps": steps}


if __name__ == "__main__":
    run_module(ARGUMENTS, manage)
