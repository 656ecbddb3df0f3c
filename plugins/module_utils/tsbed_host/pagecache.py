"""Takes files out of the page cache, and checks that they left it."""

import contextlib
import ctypes
import mmap
import os
from collections.abc import Iterator
from pathlib import Path


def files_under(folder: Path) -> Iterator[Path]:
    """Yield the regular files under a folder."""
    return (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())


def bytes_under(folder: Path) -> int:
    """Return the disk space that a folder's files take."""
    total = 0
    for path in files_under(folder):
        with contextlib.suppress(FileNotFoundError):
            total += path.stat().st_blocks * 512
    return total


def _resident_bytes(libc: ctypes.CDLL, descriptor: int, size: int) -> int:
    pages = ctypes.create_string_buffer(-(-size // mmap.PAGESIZE))
    # ctypes gives the address of writable memory only; a private mapping is that, and stays clean.
    with mmap.mmap(descriptor, size, access=mmap.ACCESS_COPY) as mapping:
        address = ctypes.addressof(ctypes.c_char.from_buffer(mapping))
        if libc.mincore(ctypes.c_void_p(address), ctypes.c_size_t(size), pages):
            raise OSError(ctypes.get_errno(), "mincore failed")
    return sum(byte & 1 for byte in pages.raw) * mmap.PAGESIZE


def evict(folder: Path, *, whole_cache: bool) -> int:
    """Evict a folder's files, or everything; return how many of its bytes stayed in memory."""
    if whole_cache:
        os.sync()
        # Read-only in a container, where evicting file by file still works.
        with contextlib.suppress(OSError):
            Path("/proc/sys/vm/drop_caches").write_text("3")
    libc = ctypes.CDLL(None, use_errno=True)
    resident = 0
    for path in files_under(folder):
        if size := path.stat().st_size:
            with path.open("rb") as file:
                os.fsync(file.fileno())  # dirty pages cannot be dropped
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
                resident += _resident_bytes(libc, file.fileno(), size)
    return resident
