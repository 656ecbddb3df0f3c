"""Files that are whole or absent, and that belong to the user even under sudo."""

import json
import os
from pathlib import Path
from typing import Any


def hand_to_user(*paths: Path) -> None:
    """Give files back to the user who called sudo, if one did."""
    if os.geteuid() == 0 and "SUDO_UID" in os.environ:
        owner = int(os.environ["SUDO_UID"]), int(os.environ.get("SUDO_GID", "-1"))
        for path in paths:
            os.chown(path, *owner, follow_symlinks=False)


def make_folder(path: Path) -> Path:
    """Create a folder and its parents."""
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(exist_ok=True)
        hand_to_user(path)
    return path


def write_text(path: Path, text: str) -> None:
    """Replace a file in one step."""
    part = make_folder(path.parent) / f".{path.name}.part"
    part.write_text(text, encoding="utf-8", newline="")
    hand_to_user(part)
    part.replace(path)


def write_json(path: Path, value: object) -> None:
    """Replace a JSON file in one step."""
    write_text(path, json.dumps(value, indent=1) + "\n")


def read_json(path: Path) -> Any:  # noqa: ANN401
    """Read a JSON file."""
    return json.loads(path.read_text(encoding="utf-8"))
