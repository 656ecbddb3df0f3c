"""What a host is made of, within the limits of the cgroup that we run in."""

import math
import os
import platform
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import mounts, sysfs

CGROUPS = Path("/sys/fs/cgroup")


def _fields(path: str) -> dict[str, str]:
    pairs = (line.partition(":") for line in sysfs.text(Path(path)).splitlines())
    return {key.strip(): value.strip() for key, _, value in pairs}


def _own_cgroups(controller: str) -> Iterator[Path]:
    """Yield our cgroup and its ancestors, in version 1 and 2: any of them may set a limit."""
    for line in sysfs.text(Path("/proc/self/cgroup")).splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            relative = Path(name.lstrip("/"))
            yield from (CGROUPS / controllers / part for part in [relative, *relative.parents])


def _memory_mb() -> int:
    limits = [int(_fields("/proc/meminfo")["MemTotal"].split()[0]) * 1024]
    for group in _own_cgroups("memory"):
        texts = (sysfs.text(group / name) for name in ("memory.max", "memory.limit_in_bytes"))
        limits += [int(text) for text in texts if text.isdigit()]
    return min(limits) >> 20


def _cpus() -> int:
    limits = [len(os.sched_getaffinity(0))]
    for group in _own_cgroups("cpu"):
        old = [sysfs.text(group / "cpu.cfs_quota_us"), sysfs.text(group / "cpu.cfs_period_us")]
        quota, period = sysfs.text(group / "cpu.max").split() or old
        if quota.isdigit():
            limits.append(math.ceil(int(quota) / int(period)))
    return min(limits)


def _cores() -> list[list[int]]:
    cores: dict[str, list[int]] = {}
    for cpu in sorted(os.sched_getaffinity(0)):
        siblings = sysfs.text(
            Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
        )
        cores.setdefault(siblings or str(cpu), []).append(cpu)
    return list(cores.values())


def machine() -> dict[str, Any]:
    """Return the system, the processor and the memory."""
    processor = _fields("/proc/cpuinfo")
    links = {path.parent.name: sysfs.text(path) for path in Path("/sys/class/net").glob("*/speed")}
    release = platform.freedesktop_os_release()
    return {
        "system": release.get("PRETTY_NAME"),
        "distribution": {
            "id": release["ID"],
            "like": release.get("ID_LIKE", "").split(),
            "version": release.get("VERSION_ID"),
            "codename": release.get("VERSION_CODENAME"),
        },
        "kernel": platform.release(),
        "architecture": platform.machine(),
        "processor": processor.get("model name", platform.machine()),
        "avx2": "avx2" in processor.get("flags", "").split(),
        "virtual": "hypervisor" in processor.get("flags", "").split(),
        "cpus": _cpus(),
        "cores": _cores(),
        "memory_mb": _memory_mb(),
        "swap_mb": int(_fields("/proc/meminfo")["SwapTotal"].split()[0]) >> 10,
        "link_mbit": {name: int(speed) for name, speed in links.items() if speed.isdigit()},
        "systemd": Path("/run/systemd/system").is_dir(),
    }


def _disk(device: int) -> tuple[str | None, str]:
    """Return the name of the disk that holds a file system, and pgtune's word for its kind."""
    if not (name := sysfs.name_of(device)):
        return None, "ssd"
    disks = sysfs.disks_below(name)
    if any(sysfs.text(sysfs.BLOCKS / disk / "queue/rotational") == "1" for disk in disks):
        return sysfs.whole(name), "hdd"
    return sysfs.whole(name), "nvme" if all(disk.startswith("nvme") for disk in disks) else "ssd"


def place(path: Path) -> dict[str, Any]:
    """Describe the file system that holds a path, or would hold it."""
    existing = next(folder for folder in [path, *path.parents] if folder.exists())
    device, space = existing.stat().st_dev, os.statvfs(existing)
    mount = {mount.device: mount for mount in mounts.every()}.get(device)
    disk, kind = _disk(device)
    return {
        "path": str(path),
        "exists": path.exists(),
        "device": device,
        "disk": disk,
        "kind": kind,
        "filesystem": mount.filesystem if mount else None,
        "mount_options": mount.options if mount else None,
        "is_mount": path.resolve().is_mount(),
        "arrays": sysfs.arrays_under(existing),
        "faults": sysfs.array_faults(existing),
        "free_bytes": space.f_bavail * space.f_frsize,
    }
