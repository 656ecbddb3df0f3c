"""Keeps mdadm.conf at one line for each of our arrays, and the initramfs in step with it."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from .steps import Steps

PATH = Path("/etc/mdadm/mdadm.conf")
# There from before the file changes until the initramfs has it, so that a cut-off run is finished.
PENDING = PATH.with_name("tsbed-initramfs-pending")
OURS = re.compile(r"ARRAY\s.*[/:=]tsbed-\d+x\d+-\d+k", re.DOTALL)


def _spelled(uuid: str) -> str:
    return ":".join(re.findall(".{8}", uuid.replace("-", "")))


def updated(text: str, arrays: Mapping[str, str]) -> str:
    """Return the file with a line for each array, by name and UUID, and no other line of ours.

    Installing mdadm lists the arrays that it finds, and an array that is listed twice stops a boot.
    """
    uuids = {name: _spelled(uuid) for name, uuid in arrays.items()}
    wanted = [f"ARRAY /dev/md/{name} metadata=1.2 UUID={uuid}\n" for name, uuid in uuids.items()]
    # An indented line goes on with the one before.
    entries = re.findall(
        r".*\n(?:[ \t].*\n)*", text if text.endswith("\n") or not text else text + "\n"
    )
    ours = [
        entry
        for entry in entries
        if OURS.match(entry)
        or (entry.startswith("ARRAY") and any(u in entry for u in uuids.values()))
    ]
    return text if ours == wanted else "".join([e for e in entries if e not in ours] + wanted)


def record(arrays: Mapping[str, str], steps: Steps) -> None:
    """Write the file, and then the initramfs, which would else give the arrays other names."""
    old = PATH.read_text() if PATH.exists() else ""
    if (new := updated(old, arrays)) != old and steps.will(f"update {PATH}"):
        PENDING.touch()
        part = PATH.with_suffix(".part")
        part.write_text(new)
        part.replace(PATH)
    if PENDING.exists() and steps.will("rebuild the initramfs"):
        if shutil.which("update-initramfs", path="/usr/sbin:/sbin"):
            steps.run("update-initramfs", "-u", "-k", "all")
        PENDING.unlink()
