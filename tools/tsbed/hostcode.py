"""The copy of tsbed_host that a host keeps in /run, so that its operations start quickly."""

import hashlib
from functools import cache

from tsbed import paths

SOURCE = paths.TREE / "plugins" / "module_utils" / "tsbed_host"
CACHE = "/run/tsbed"
# The exit status of a command whose copy is not on the host yet.
ABSENT = 99


@cache
def _sources() -> dict[str, str]:
    found = sorted(SOURCE.rglob("*.py"))
    return {path.relative_to(SOURCE.parent).as_posix(): path.read_text() for path in found}


@cache
def _folder() -> str:
    return f"{CACHE}/{hashlib.sha256(repr(_sources()).encode()).hexdigest()[:16]}"


def files() -> list[dict[str, str]]:
    """Return the copy as items for the module tsbed_files. Its last file says that it is whole."""
    folder = _folder()
    folders = [CACHE, *sorted({f"{folder}/{name.rpartition('/')[0]}" for name in _sources()})]
    contents = _sources() | {"whole": ""}
    return [{"path": path, "mode": "0700"} for path in folders] + [
        {"path": f"{folder}/{name}", "mode": "0600", "content": text}
        for name, text in contents.items()
    ]


def command(operation: str) -> str:
    """Return the shell command that runs an operation."""
    return (
        f"test -e {_folder()}/whole || exit {ABSENT}; "
        f"cd {_folder()} && /usr/bin/python3 -E -S -m tsbed_host.operations {operation}"
    )
