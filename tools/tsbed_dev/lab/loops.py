"""Loop devices over files of our own."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tsbed_dev import harness


@contextmanager
def loop_device(file: Path, megabytes: int = 2048) -> Iterator[str]:
    """Yield a block device. A file that is not there yet is made, blank."""
    if not file.exists():
        with file.open("wb") as blank:
            blank.truncate(megabytes << 20)
    device = harness.must(["losetup", "--find", "--show", "--partscan", file]).strip()
    try:
        yield device
    finally:
        harness.must(["losetup", "--detach", device])
