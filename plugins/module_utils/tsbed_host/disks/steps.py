"""The changes to disks, noted in words, and carried out unless this is a dry run."""

import shutil
from pathlib import Path

from .. import commands, sysfs
from . import survey


class Steps:
    """Every command that changes a disk goes through here."""

    def __init__(self, *, dry: bool) -> None:
        self.dry = dry
        self.taken: list[str] = []

    def will(self, what: str) -> bool:
        """Note a step, and tell whether to carry it out."""
        self.taken.append(what)
        return not self.dry

    def run(self, *argv: object) -> None:
        """Run a command, and let udev finish: it opens new devices, and assembles what it finds."""
        if not self.dry:
            commands.output(*argv)
            if shutil.which("udevadm") and Path("/run/udev/control").exists():
                commands.output("udevadm", "settle")

    def release(self, name: str) -> None:
        """Stop the arrays and volumes that are built on a device."""
        for upper in sysfs.above(name):
            folder = sysfs.BLOCKS / upper
            if (folder / "md").exists():
                self.run("mdadm", "--stop", f"/dev/{upper}")
            elif (folder / "dm").exists():
                self.run("dmsetup", "remove", "--retry", sysfs.text(folder / "dm/name"))

    def wipe(self, path: str) -> None:
        """Leave a device without holders and signatures, its partitions' included."""
        if not self.dry and (name := survey.name_of(path)):
            self.release(name)
            for partition in sysfs.partitions(name):
                self.run("wipefs", "--all", f"/dev/{partition}")
            self.run("wipefs", "--all", path)
