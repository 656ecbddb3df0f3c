"""From the storage variables to a layout: RAID and XFS geometry. Nothing here touches a disk."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

from tsbed import units
from tsbed.errors import TsbedError, suggest
from tsbed.plan import given
from tsbed.workload.schema import count_within

MODES = ("directory", "device", "raid60")
PARITY_DISKS = 2
SMALLEST_GROUP = 4
MOST_GROUPS = 64
MOST_DISKS = 1024
LARGEST_CHUNK_KB = 65_536

Layout = dict[str, Any]


def _paths(value: object) -> list[str]:
    paths = units.parse_list(value)
    for path in paths:
        if not path.startswith("/"):
            raise ValueError(f"'{path}' is not a full path, such as /dev/disk/by-id/wwn-0x5000c5.")
    return paths


def _chunk(value: object) -> int:
    kb = count_within(4, LARGEST_CHUNK_KB)(value)
    if kb.bit_count() != 1:
        raise ValueError(f"{kb} is not a power of two, such as 256.")
    return kb


def raid60(disks: int, groups: int, chunk_kb: int) -> Layout:
    """Return the arrays and the file system's stripe for RAID6 groups under RAID0."""
    size, rest = divmod(disks, groups)
    if rest or size < SMALLEST_GROUP:
        fits = [str(n) for n in range(2, disks // SMALLEST_GROUP + 1) if disks % n == 0]
        remedy = f"Set storage_raid_groups to {' or '.join(fits)}" if fits else "Add disks"
        raise TsbedError(
            f"The {disks} disks of storage_devices do not make {groups} equal RAID6 groups of at "
            f"least {SMALLEST_GROUP}. Nothing was changed. {remedy}."
        )
    # A name holds the geometry, so that a disk's label alone says whether it fits an inventory.
    name = f"tsbed-{groups}x{size}-{chunk_kb}k"
    return {
        "raid": {
            "name": name,
            "groups": [f"{name}-{number}" for number in range(1, groups + 1)],
            "group_size": size,
            "chunk_kb": chunk_kb,
            # RAID0 hands each group one whole stripe, which it can write without reading.
            "stripe_kb": chunk_kb * (size - PARITY_DISKS),
        },
        "stripe": {"unit_kb": chunk_kb, "width": groups * (size - PARITY_DISKS)},
    }


def _device(variables: Mapping[str, Any], disks: int) -> Layout:
    if disks != 1:
        raise TsbedError(f"storage_mode=device takes one entry in storage_devices, not {disks}.")
    unit_kb: int | None = given(variables, "storage_stripe_unit_kb", _chunk, None)
    width: int | None = given(variables, "storage_stripe_width", count_within(1, MOST_DISKS), None)
    if (unit_kb is None) != (width is None):
        raise TsbedError("Give both storage_stripe_unit_kb and storage_stripe_width, or neither.")
    return {"stripe": {"unit_kb": unit_kb, "width": width} if width else None}


def layout(variables: Mapping[str, Any]) -> Layout:
    """Validate the variables, and return what the module tsbed_disks takes."""
    mode = given(variables, "storage_mode", lambda value: str(value).strip().lower(), MODES[0])
    if mode not in MODES:
        raise TsbedError(f"Unknown storage_mode '{mode}'. {suggest(mode, MODES)}")
    mount = PurePosixPath(str(variables["storage_mount"]))
    if not mount.is_absolute() or ".." in mount.parts or not mount.name:
        raise TsbedError(f"storage_mount must be the full path of a folder, not '{mount}'.")
    found: Layout = {"mode": mode, "mount": str(mount), "raid": None, "stripe": None}
    if mode == "directory":
        return found | {"devices": [], "erase": []}
    devices: list[str] = given(variables, "storage_devices", _paths, [])
    erase: list[str] = given(variables, "storage_erase", _paths, [])
    found |= {"devices": devices, "erase": erase}
    if mode == "device":
        return found | _device(variables, len(devices))
    groups = given(variables, "storage_raid_groups", count_within(2, MOST_GROUPS), 2)
    return found | raid60(len(devices), groups, given(variables, "storage_chunk_kb", _chunk, 256))
