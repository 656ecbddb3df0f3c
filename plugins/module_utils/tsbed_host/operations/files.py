"""Puts folders and rendered files in place, all in one call.

`template` and `copy` cost two round trips a file even when nothing changes, and every run
provisions first. An item of `files` has a path, a mode, perhaps an owner and a group, and
`content` unless it is a folder.
"""

import grp
import os
import pwd
import stat
from pathlib import Path
from typing import Any


def _ownership(item: dict[str, Any]) -> tuple[int, int, int]:
    return (
        pwd.getpwnam(item.get("owner") or "root").pw_uid,
        grp.getgrnam(item.get("group") or "root").gr_gid,
        int(item["mode"], 8),
    )


def _is_current(item: dict[str, Any], path: Path) -> bool:
    try:
        found = path.stat()
        same_content = item.get("content") is None or path.read_bytes() == item["content"].encode()
        ownership = _ownership(item)
    except (FileNotFoundError, PermissionError, KeyError):  # the last two only in a dry run
        return False
    return same_content and (found.st_uid, found.st_gid, stat.S_IMODE(found.st_mode)) == ownership


def _put(item: dict[str, Any], path: Path) -> None:
    uid, gid, mode = _ownership(item)
    if item.get("content") is None:
        part = path
        part.mkdir(parents=True, exist_ok=True)
    else:
        part = path.with_name(f".{path.name}.part")
        path.parent.mkdir(parents=True, exist_ok=True)
        part.touch(mode=0o600)
        part.write_bytes(item["content"].encode())
    os.chown(part, uid, gid)
    part.chmod(mode)
    part.replace(path)


def run(params: dict[str, Any]) -> dict[str, Any]:
    """Return the paths that changed, in the order given."""
    os.umask(0o022)
    stale = [item for item in params["files"] if not _is_current(item, Path(item["path"]))]
    if not params.get("check_mode"):
        for item in stale:
            _put(item, Path(item["path"]))
    return {"changed": bool(stale), "steps": [f"write {item['path']}" for item in stale]}
