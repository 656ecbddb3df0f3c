"""Block devices and arrays as the kernel shows them. A device goes by its kernel name."""

import os
from pathlib import Path
from typing import Any

BLOCKS = Path("/sys/class/block")
NUMBERS = Path("/sys/dev/block")


def text(path: Path) -> str:
    """Return a kernel file's content, or nothing if it cannot be read."""
    try:
        return path.read_text().strip()
    except OSError:
        return ""


def name_of(device: int) -> str | None:
    """Return the name of a device number, if it is a block device's."""
    link = NUMBERS / f"{os.major(device)}:{os.minor(device)}"
    return link.resolve().name if link.exists() else None


def whole(name: str) -> str:
    """Return the disk that a partition is on, or else the device itself."""
    return (BLOCKS / name).resolve().parent.name if (BLOCKS / name / "partition").exists() else name


def partitions(name: str) -> list[str]:
    """Return a disk's partitions."""
    return sorted(path.parent.name for path in (BLOCKS / name).glob("*/partition"))


def holders(name: str) -> list[str]:
    """Return the arrays and volumes that are made directly of a device."""
    return sorted(path.name for path in (BLOCKS / name).glob("holders/*"))


def above(name: str) -> list[str]:
    """Return all that is built on a device, the topmost first."""
    found = [
        other
        for next_up in partitions(name) + holders(name)
        for other in [*above(next_up), next_up]
    ]
    return list(dict.fromkeys(found))


def below(name: str) -> list[str]:
    """Return a device, and all that it is built on."""
    parts = [path.name for path in sorted((BLOCKS / name).glob("slaves/*"))]
    parts += [whole(name)] if whole(name) != name else []
    return list(dict.fromkeys([name, *(other for part in parts for other in below(part))]))


def disks_below(name: str) -> set[str]:
    """Return the disks that hold a device's bytes."""
    return {other for other in below(name) if below(other) == [other]}


def _array(name: str) -> dict[str, Any]:
    md = BLOCKS / name / "md"
    work = text(md / "sync_action") or "idle"
    # An array that nothing has written to since the boot has not taken up its sync yet.
    if work == "idle" and text(md / "sync_action") and text(md / "resync_start") != "none":
        work = "resync"
    done, _, total = text(md / "sync_completed").partition(" / ")
    return {
        "name": name,
        "level": text(md / "level"),
        "disks": int(text(md / "raid_disks").partition(" ")[0] or 0),
        "chunk_kb": int(text(md / "chunk_size").partition(" ")[0] or 0) // 1024,
        "missing": int(text(md / "degraded") or 0),
        "work": work,
        "done": int(done) / int(total) if total else 0,
    }


def arrays_under(path: Path) -> list[dict[str, Any]]:
    """Describe every software array that holds a folder, whoever made it."""
    name = name_of(path.stat().st_dev) if path.exists() else None
    return [
        _array(part) for part in (below(name) if name else []) if (BLOCKS / part / "md").exists()
    ]


def array_faults(path: Path) -> list[str]:
    """Return why a folder's arrays are not fit to be measured."""
    faults = []
    for array in arrays_under(path):
        if array["missing"]:
            faults.append(f"/dev/{array['name']} is degraded: it lacks {array['missing']} disks")
        if array["work"] != "idle":
            faults.append(
                f"/dev/{array['name']} is busy: {array['work']}, {array['done']:.0%} done"
            )
    return faults
