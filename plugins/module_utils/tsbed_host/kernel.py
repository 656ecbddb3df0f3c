"""The kernel's settings that bear on a benchmark: reading, changing and putting back."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import processes, sysfs

FILES = {
    "governor": ["sys/devices/system/cpu/cpu[0-9]*/cpufreq/scaling_governor"],
    "swappiness": ["proc/sys/vm/swappiness"],
    "transparent_hugepages": ["sys/kernel/mm/transparent_hugepage/enabled"],
    "read_ahead_kb": ["sys/class/block/{disk}/queue/read_ahead_kb"],
    "open_files": ["proc/sys/fs/nr_open", "proc/sys/fs/file-max"],
}
# These are only raised: an array's own read-ahead is larger than any single disk's.
FLOORS = {"read_ahead_kb", "open_files"}


def _value(path: Path) -> str:
    text = sysfs.text(path)
    return chosen[1] if (chosen := re.search(r"\[(\w+)\]", text)) else text


class Kernel:
    """Old values are saved before the first change, and hold until the next boot undoes it."""

    def __init__(self, state_dir: Path, disk: str | None, root: Path = Path("/")) -> None:
        self.path = state_dir / "kernel.json"
        self.files = {
            name: [
                path
                for pattern in patterns
                for path in sorted(root.glob(pattern.format(disk=disk)))
            ]
            for name, patterns in FILES.items()
        }
        self.record: dict[str, Any] = {"boot": processes.boot_id(), "old": {}, "refused": {}}
        saved = json.loads(sysfs.text(self.path) or "{}")
        if saved.get("boot") == self.record["boot"]:
            self.record = saved

    def live(self) -> dict[str, str | None]:
        """Return each setting's present value."""
        return {name: _value(paths[0]) if paths else None for name, paths in self.files.items()}

    def _save(self) -> None:
        part = self.path.with_suffix(".part")
        part.write_text(json.dumps(self.record))
        part.chmod(0o644)
        part.replace(self.path)

    def _set(self, path: Path, value: str, *, dry: bool) -> list[str]:
        before = _value(path)
        if before == value:
            return []
        if not dry:
            self.record["old"].setdefault(str(path), before)
            self._save()
            path.write_text(value)
        return [f"{path}: {before} -> {value}"]

    def _restore(self, old: Mapping[str, str], *, dry: bool) -> list[str]:
        changes = []
        for name, value in old.items():
            if Path(name).exists():
                changes += self._set(Path(name), value, dry=dry)
            del self.record["old"][name]
        return changes

    def tune(self, wanted: Mapping[str, object], *, dry: bool) -> list[str]:
        """Set what is wanted, put back what no longer is, and return the changes."""
        changes, refused = [], {}
        unwanted = dict(self.record["old"])
        for name, value in wanted.items():
            if value is None:
                continue
            if not self.files[name]:
                refused[name] = "this host has no such setting"
            for path in self.files[name]:
                unwanted.pop(str(path), None)
                if name in FLOORS and int(_value(path)) >= int(str(value)):
                    continue
                try:
                    changes += self._set(path, str(value), dry=dry)
                except OSError as error:
                    refused[name] = f"{value}: {error.strerror}"
        changes += self._restore(unwanted, dry=dry)
        self.record["refused"] = refused
        if not dry and (self.record["old"] or refused):
            self._save()
        elif not dry:
            self.path.unlink(missing_ok=True)
        return changes
