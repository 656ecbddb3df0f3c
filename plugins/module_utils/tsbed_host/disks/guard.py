"""Decides, for all disks at once, which are ours to keep and which may be wiped."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .. import HostError, sysfs
from ..data import MARKER
from . import survey
from .survey import Disk, Signature

LABEL = "tsbed"
PARITY_DISKS = 2
RAID_MEMBER = "linux_raid_member"
KINDS = {
    "dos": "a partition table",
    "gpt": "a partition table",
    "PMBR": "a partition table",
    "LVM2_member": "an LVM signature",
    "crypto_LUKS": "an encrypted volume",
    "swap": "swap space",
    "zfs_member": "a ZFS signature",
}

Layout = dict[str, Any]


@dataclass(frozen=True)
class Verdict:
    """The disks of each array that is kept (or of the file system, under LABEL), and the rest."""

    kept: dict[str, list[Disk]]
    fresh: list[Disk]
    erasable: set[str]

    @property
    def ours(self) -> list[Disk]:
        """Those that are kept."""
        return [disk for members in self.kept.values() for disk in members]

    @property
    def disks(self) -> list[Disk]:
        """All of them."""
        return self.ours + self.fresh


def array_uuid(disk: Disk, name: str) -> str | None:
    """Return the UUID of the array of that name, if the disk belongs to one."""
    for signature in disk.signatures:
        if signature.kind == RAID_MEMBER and signature.label.rpartition(":")[2] == name:
            return signature.uuid
    return None


def our_xfs(disk: Disk) -> Signature | None:
    """Return the file system, if it has our label."""
    return next((s for s in disk.signatures if (s.kind, s.label) == ("xfs", LABEL)), None)


def xfs_fits(disk: Disk, stripe: dict[str, int] | None) -> bool:
    """Tell whether a disk holds our file system as the inventory describes it, finished or not."""
    return bool(our_xfs(disk)) and stripe in (None, survey.xfs_state(disk.path)[1])


def _describe(signature: Signature) -> str:
    if signature.kind.endswith("_raid_member"):
        return f"a RAID signature{f' ({signature.label})' if signature.label else ''}"
    if (signature.kind, signature.label) == ("xfs", LABEL):
        return "tsbed's XFS file system, with another stripe than the inventory's"
    article = "an" if signature.kind.startswith(("e", "x", "i", "n", "f")) else "a"
    return KINDS.get(signature.kind, f"{article} {signature.kind} file system")


def contents(disk: Disk) -> str:
    """Say what a disk holds; nothing for a blank one."""
    return " and ".join(dict.fromkeys(map(_describe, disk.signatures)))


def _kept(layout: Layout, disks: list[Disk]) -> dict[str, list[Disk]]:
    if not (raid := layout["raid"]):
        return {LABEL: disks} if disks and xfs_fits(disks[0], layout["stripe"]) else {}
    kept = {}
    # By label and not by place in the list, since a boot may hand out /dev/sd* anew.
    for name in raid["groups"]:
        members = [disk for disk in disks if array_uuid(disk, name)]
        one_array = len({array_uuid(disk, name) for disk in members}) == 1
        if one_array and 0 <= raid["group_size"] - len(members) <= PARITY_DISKS:
            kept[name] = members
    return kept


def _never(disk: Disk, allowed_mounts: list[str]) -> str | None:
    """Return what rules a disk out, whatever storage_erase says."""
    if disk.system:
        return "is on the system disk, which tsbed never uses"
    if mounts := [mount for mount in disk.mounts if mount not in allowed_mounts]:
        return f"is mounted at {', '.join(mounts)}. tsbed unmounts nothing but its own"
    if disk.read_only:
        return "is read-only"
    if disk.claimed and not (disk.above or disk.mounts):
        return "is in use: something holds it open exclusively"
    return None


def _in_the_way(disk: Disk, erasable: set[str]) -> str | None:
    """Return why a disk that is not ours may not be wiped."""
    held = [name for name in disk.above if sysfs.whole(name) != disk.name]
    if disk.name not in erasable:
        reasons = [f"holds {contents(disk)}"] * bool(disk.signatures)
        reasons += [f"is held by {', '.join(f'/dev/{name}' for name in held)}"] * bool(held)
        if disk.above and not reasons:
            reasons = ["has partitions"]
        return (
            f"{' and '.join(reasons)}. To erase it, list it in storage_erase" if reasons else None
        )
    allowed = {base for name in erasable for base in sysfs.disks_below(name)}
    for name in held:
        if others := sorted(sysfs.disks_below(name) - allowed):
            return (
                f"is held by /dev/{name}, which also uses /dev/{others[0]}. "
                "Stop that yourself, or list all of its disks in storage_erase"
            )
    return None


def _mount_point(mount: Path, kept: list[Disk]) -> str | None:
    if mount.is_mount():
        if not any(str(mount) in disk.mounts for disk in kept):
            return f"{mount} has another file system mounted. Unmount it, or change storage_mount."
    elif mount.exists() and not all((entry / MARKER).exists() for entry in mount.iterdir()):
        return f"{mount} holds files that a mount would hide. Move them, or change storage_mount."
    return None


def judge(layout: Layout, *, building: bool = True) -> Verdict:
    """Look at every disk, and refuse with every reason or return what to do.

    Taking down touches only disks with our labels, so what others hold is then no obstacle.
    """
    disks: list[Disk] = []
    problems = []
    for path in layout["devices"]:
        try:
            disk = survey.look(path)
        except HostError as error:
            problems.append(str(error))
            continue
        if twin := next((other for other in disks if other.identities & disk.identities), None):
            problems.append(f"{path} is the same disk as {twin.path}. List each disk once.")
        disks.append(disk)

    mount = Path(layout["mount"]).resolve()
    erasable = {name for name in map(survey.name_of, layout["erase"]) if name}
    verdict = Verdict(_kept(layout, disks), [], erasable)
    ours = verdict.ours
    fresh = [disk for disk in disks if disk not in ours]
    for disk in disks:
        reason = _never(disk, [str(mount)] * (disk in ours))
        if not reason and building and disk in fresh:
            reason = _in_the_way(disk, erasable)
        if reason:
            problems.append(f"{disk.path} {reason}.")
    if building and not problems and (problem := _mount_point(mount, ours)):
        problems.append(problem)
    if problems:
        raise HostError("\n".join([*problems, "Nothing was changed."]))
    return replace(verdict, fresh=fresh)
