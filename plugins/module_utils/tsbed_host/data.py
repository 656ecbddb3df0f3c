"""A stopped server's data folder, and the seed that every turn starts from."""

import hashlib
import json
import shutil
from pathlib import Path

from . import HostError, commands, sysfs
from .service import Service

MARKER = ".tsbed"


def _remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)


def _copy(source: Path, destination: Path) -> None:
    # Synced, so that the copy's writes do not land in the first measurement.
    commands.output("cp", "--archive", source, destination)
    commands.output("sync", "--file-system", destination)


class Data:
    """Nothing is deleted from a folder that lacks our marker."""

    def __init__(self, service: Service) -> None:
        self.user = service.facts["user"]
        self.folder = service.data_dir
        self.marker = self.folder.parent / MARKER
        self.seed = Path(service.facts["folder"], "seed")
        self.seed_stamp = self.seed.with_name("seed.stamp")
        inputs = json.dumps(service.facts["seed_inputs"], sort_keys=True).encode()
        password = Path(service.facts["password_file"]).read_bytes()
        self.stamp = hashlib.sha256(inputs + password).hexdigest()
        parent = self.folder.parent
        if parent.exists() and any(parent.iterdir()) and not self.marker.exists():
            raise HostError(
                f"{parent} holds files that tsbed did not put there. Nothing was changed. "
                "Move them, or set storage_mount to another folder."
            )

    def seeded(self) -> bool:
        """Tell whether the seed fits today's build, schema and password."""
        return self.seed_stamp.exists() and self.seed_stamp.read_text() == self.stamp

    def mark(self, state: str) -> None:
        """Record what the folder holds."""
        self.folder.parent.mkdir(exist_ok=True)
        self.folder.parent.chmod(0o755)
        self.marker.write_text(f"{state} {self.stamp}")

    def marked(self, *states: str) -> bool:
        """Tell whether the folder is in one of some states, and stems from today's seed."""
        text = self.marker.read_text() if self.marker.exists() and self.folder.exists() else ""
        return text in [f"{state} {self.stamp}" for state in states]

    def delete(self) -> None:
        """Delete the data. The marker is emptied first, which works on a full disk."""
        if self.marker.exists():
            self.marker.write_text("")
            _remove(self.folder)
        self.mark("absent")

    def blank(self) -> None:
        """Replace the data by an empty folder that only the server may enter."""
        self.delete()
        self.folder.mkdir(mode=0o700)
        shutil.chown(self.folder, self.user, self.user)

    def seal(self) -> None:
        """Make the data the seed."""
        self.seed_stamp.unlink(missing_ok=True)
        _remove(self.seed)
        _copy(self.folder, self.seed)
        self.seed_stamp.write_text(self.stamp)
        self.seed_stamp.chmod(0o600)
        self.delete()

    def restore(self, *, reuse: bool) -> None:
        """Get the data ready for a turn. Kept rows are trusted only after their digest matches."""
        if not self.seeded():
            raise HostError("The server's set-up is incomplete. Run playbooks/provision.yml.")
        if faults := sysfs.array_faults(self.folder.parents[1]):
            raise HostError(f"The disks are not fit to be measured: {'; '.join(faults)}.")
        if not self.marked("kept", *["used"] * reuse):
            self.delete()
            _copy(self.seed, self.folder)
        self.mark("used")
