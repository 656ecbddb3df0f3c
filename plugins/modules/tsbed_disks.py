#!/usr/bin/python
"""Brings the data disks to a `layout` of tsbed.storage, after the guard has seen all of them.

present  XFS with our label, on the device or on RAID60; returns its `uuid`
stopped  our file system unmounted and our arrays stopped, with their labels and data left
erased   the same, and then our labels wiped
"""

from pathlib import Path
from typing import Any

from ansible.module_utils.tsbed_host.disks import guard, raid60, survey
from ansible.module_utils.tsbed_host.disks.guard import Layout, Verdict
from ansible.module_utils.tsbed_host.disks.steps import Steps
from ansible.module_utils.tsbed_host.module import run_module

ARGUMENTS: dict[str, dict[str, Any]] = {
    "layout": {"type": "dict", "required": True},
    "state": {"choices": ["present", "stopped", "erased"], "default": "present"},
}


def _format(path: str, stripe: dict[str, int] | None, steps: Steps) -> None:
    # Left alone, mkfs takes RAID0's chunk for the unit, which is a whole stripe of a group.
    options = ["-d", f"su={stripe['unit_kb']}k,sw={stripe['width']}"] if stripe else []
    if steps.will(" ".join(["format", path, "as XFS", *options[1:]])):
        steps.wipe(path)
        steps.run("mkfs.xfs", "-f", "-L", guard.LABEL, *options, path)


def _present(layout: Layout, verdict: Verdict, steps: Steps) -> str | None:
    """Return the file system's UUID; in a dry run, only if it is there."""
    raid, stripe = layout["raid"], layout["stripe"]
    device = raid60.build(layout, verdict, steps) if raid else verdict.disks[0]
    if device is None:
        if len(verdict.kept) < len(raid["groups"]):
            _format(raid["name"], stripe, steps)
        return None
    ours = guard.xfs_fits(device, stripe)
    if not ours and raid:
        raid60.check_inside([device], verdict)
    elif not ours and device.signatures:
        steps.will(f"erase {device.path}")
    if not (ours and survey.xfs_state(device.path)[0]):
        _format(device.path, stripe, steps)
        if steps.dry:
            return None
    return survey.signatures(device.path)[0].uuid


def _take_down(layout: Layout, verdict: Verdict, steps: Steps, *, erase: bool) -> bool:
    """Return whether the file system at the mount point was, or would be, ours."""
    mounted = any(disk.mounts for disk in verdict.ours)
    if mounted and steps.will(f"unmount {layout['mount']}"):
        steps.run("umount", layout["mount"])
    if layout["raid"]:
        raid60.stop(layout, verdict, steps, erase=erase)
    elif erase and guard.our_xfs(disk := verdict.disks[0]) and steps.will(f"erase {disk.path}"):
        steps.wipe(disk.path)
    return mounted or bool(verdict.ours and not Path(layout["mount"]).is_mount())


def manage(params: dict[str, Any]) -> dict[str, Any]:
    """Return the `steps` that were taken, and the bytes that the layout holds."""
    layout, state, steps = params["layout"], params["state"], Steps(dry=params["check_mode"])
    verdict = guard.judge(layout, building=state == "present")
    result: dict[str, Any]
    if state == "present":
        data_disks = layout["stripe"]["width"] if layout["raid"] else 1
        result = {
            "uuid": _present(layout, verdict, steps),
            "capacity_bytes": min(disk.size for disk in verdict.disks) * data_disks,
        }
    else:
        result = {"ours": _take_down(layout, verdict, steps, erase=state == "erased")}
    return result | {"changed": bool(steps.taken), "steps": steps.taken}


if __name__ == "__main__":
    run_module(ARGUMENTS, manage)
