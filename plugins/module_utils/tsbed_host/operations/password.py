"""Keeps the testbed's password at `path`, for root and `group`: the one `given`, or its own."""

import base64
import re
import secrets
import shutil
import string
from pathlib import Path
from typing import Any

LENGTH = 32
MODE = 0o440
# It goes into SQL, headers and configuration files, so one that a user put there must be plain.
PLAIN = rb"[\w.-]{1,200}\n?"


def run(params: dict[str, Any]) -> dict[str, Any]:
    """Return it as `content`. That and `given` are in base64."""
    path = Path(params["path"])
    found = path.read_bytes() if path.exists() else None
    wanted = base64.b64decode(params.get("given") or "") or found
    wanted = wanted or "".join(secrets.choice(string.ascii_letters) for _ in range(LENGTH)).encode()
    if not re.fullmatch(PLAIN, wanted):
        problem = f"{path} may hold only letters, digits and _.-. Delete it to get a new password."
        return {"failed": True, "msg": problem}
    if wanted != found:
        part = path.with_name(f".{path.name}.part")
        part.touch(mode=MODE)
        part.write_bytes(wanted)
        part.replace(path)
    shutil.chown(path, "root", params["group"])
    path.chmod(MODE)
    return {"changed": wanted != found, "content": base64.b64encode(wanted).decode()}
