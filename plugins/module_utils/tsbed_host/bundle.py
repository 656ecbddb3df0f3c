"""Files for the control machine, as one archive that is read in pieces of bounded size."""

import base64
import os
import pwd
import tarfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

PIECE_BYTES = 8 << 20


def work_folder(path: Path, user: str) -> Path:
    """Create a folder that an unprivileged program can write its results to."""
    for folder in [*reversed(path.parents), path]:
        if not folder.exists():
            folder.mkdir()
            folder.chmod(0o755)
    account = pwd.getpwnam(user)
    os.chown(path, account.pw_uid, account.pw_gid)
    return path


def piece(archive: Path, offset: int) -> dict[str, Any]:
    """Return a piece of an archive, and where the next one starts if there is one."""
    with archive.open("rb") as file:
        file.seek(offset)
        data = file.read(PIECE_BYTES)
    end = offset + len(data)
    return {
        "archive": str(archive),
        "data": base64.b64encode(data).decode(),
        "next_offset": end if end < archive.stat().st_size else None,
    }


def pack(archive: Path, members: Mapping[str, Path]) -> dict[str, Any]:
    """Archive those of some files that exist, under new names; return the first piece."""
    with tarfile.open(archive, "w:gz", compresslevel=1) as tar:
        for name, path in members.items():
            if path.is_file() and not path.is_symlink():
                tar.add(path, name)
    return piece(archive, 0)
