#!/usr/bin/python
"""Tunes the kernel to `settings`. One that is null or left out gets its old value back."""

from pathlib import Path
from typing import Any

from ansible.module_utils.tsbed_host import hardware
from ansible.module_utils.tsbed_host.kernel import Kernel
from ansible.module_utils.tsbed_host.module import run_module

ARGUMENTS: dict[str, dict[str, Any]] = {
    "state_dir": {"type": "path", "required": True},
    "storage_mount": {"type": "path", "required": True},
    "settings": {
        "type": "dict",
        "default": {},
        "options": {
            "governor": {},
            "swappiness": {"type": "int"},
            "transparent_hugepages": {"choices": ["always", "madvise", "never"]},
            "read_ahead_kb": {"type": "int"},
            "open_files": {"type": "int"},
        },
    },
}


def manage(params: dict[str, Any]) -> dict[str, Any]:
    """Return the changes, and what the host `refused`."""
    disk = hardware.place(Path(params["storage_mount"]))["disk"]
    kernel = Kernel(Path(params["state_dir"]), disk)
    steps = kernel.tune(params["settings"], dry=params["check_mode"])
    return {"changed": bool(steps), "steps": steps, "refused": kernel.record["refused"]}


if __name__ == "__main__":
    run_module(ARGUMENTS, manage)
