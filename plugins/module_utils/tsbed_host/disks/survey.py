"""What is on a block device and what uses it. It needs only what every host has, and only reads."""

import errno
import json
import os
import stat
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .. import HostError, commands, mounts, sysfs

SYSTEM_MOUNTS = {"/", "/boot", "/boot/efi", "/usr"}
# Of struct xfs_dsb: sb_blocksize, sb_inprogress, sb_unit and sb_width.
XFS_SUPERBLOCK = struct.Struct(">4xI118xB57xII")


class Signature(NamedTuple):
    """A file system, a partition table, or the mark of an array or a volume group."""

    kind: str
    label: str
    uuid: str


@dataclass(frozen=True)
class Disk:
    """A block device. `path` is how the inventory spells it."""

    path: str
    name: str
    size: int
    read_only: bool
    system: bool
    # What tells the hardware apart, under whichever name it is seen.
    identities: frozenset[str]
    signatures: list[Signature]
    # Its own, and those of what is built on it.
    mounts: list[str]
    above: list[str]
    claimed: bool


def name_of(path: str) -> str | None:
    """Return the kernel's name for a path, if it is a block device."""
    try:
        found = Path(path).stat()
    except OSError:
        return None
    return sysfs.name_of(found.st_rdev) if stat.S_ISBLK(found.st_mode) else None


def _mounts() -> list[tuple[str | None, str]]:
    found = []
    for mount in mounts.every():
        # Btrfs has a device number of its own, so its source must name the disk.
        by_source = name_of(mount.source) if mount.source.startswith("/dev/") else None
        found.append((sysfs.name_of(mount.device) or by_source, mount.folder))
    swaps = sysfs.text(Path("/proc/swaps")).splitlines()[1:]
    return found + [(name_of(mounts.unescaped(line.split()[0])), "[swap]") for line in swaps]


def _identity(name: str) -> str:
    folder = sysfs.BLOCKS / name
    if backing := sysfs.text(folder / "loop/backing_file"):
        return f"{backing} at {sysfs.text(folder / 'loop/offset')}"
    wwid = sysfs.text(folder / "wwid") or sysfs.text(folder / "device/wwid")
    return wwid if wwid.startswith(("naa.", "eui.")) else name


def _claimed(path: str) -> bool:
    """Ask the kernel, which also knows of mounts in other namespaces and of ZFS."""
    try:
        os.close(os.open(path, os.O_RDONLY | os.O_EXCL))
    except OSError as error:
        if error.errno != errno.EBUSY:
            raise
        return True
    return False


def signatures(path: str) -> list[Signature]:
    """Return every signature, read from the device and from no cache."""
    listed = json.loads(commands.output("wipefs", "--json", "--no-act", path) or "{}")
    found = (
        Signature(item["type"], item["label"] or "", item["uuid"] or "")
        for item in listed.get("signatures", [])
    )
    return list(dict.fromkeys(found))


def look(path: str) -> Disk:
    """Describe a device."""
    name = name_of(path)
    if name is None:
        raise HostError(
            f"{path} {'is not a block device' if Path(path).exists() else 'is missing'}."
        )
    mounted, above, disks = _mounts(), sysfs.above(name), sysfs.disks_below(name)
    system = [sysfs.disks_below(other) for other, at in mounted if other and at in SYSTEM_MOUNTS]
    is_system = any(disks & others for others in system)
    return Disk(
        path=path,
        name=name,
        size=int(sysfs.text(sysfs.BLOCKS / name / "size")) * 512,
        read_only=sysfs.text(sysfs.BLOCKS / name / "ro") == "1",
        system=is_system,
        identities=frozenset(map(_identity, disks)),
        signatures=[] if is_system else signatures(path),
        mounts=list(dict.fromkeys(at for other, at in mounted if other in {name, *above})),
        above=above,
        claimed=is_system or _claimed(path),
    )


def xfs_state(path: str) -> tuple[bool, dict[str, int] | None]:
    """Return whether mkfs.xfs had finished, and the stripe that it was given."""
    with Path(path).open("rb") as device:
        block, unfinished, unit, width = XFS_SUPERBLOCK.unpack(device.read(XFS_SUPERBLOCK.size))
    return not unfinished, {"unit_kb": unit * block >> 10, "width": width // unit} if unit else None
