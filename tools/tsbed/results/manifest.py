"""manifest.json: what a run was, on what, and with which settings."""

import re
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tsbed import __version__, paths
from tsbed.errors import TsbedError
from tsbed.results import files

FORMAT_VERSION = 1
NAME = "manifest.json"
REDACTED = "(redacted)"

Manifest = dict[str, Any]


def now() -> str:
    """Return the time as a manifest holds it."""
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def read(run: Path) -> Manifest:
    """Read a run folder's manifest. A format from a later release is refused."""
    try:
        manifest: Manifest = files.read_json(run / NAME)
        version = int(manifest["format_version"])
    except OSError as error:
        raise TsbedError(f"{run} is not a run folder: {NAME}: {error.strerror}.") from None
    except (ValueError, TypeError, KeyError):
        raise TsbedError(
            f"{run / NAME} is damaged: it is not JSON with a format_version."
        ) from None
    if version > FORMAT_VERSION:
        raise TsbedError(
            f"{run} has format {version}, which is newer than this tsbed reads "
            f"({FORMAT_VERSION}). Upgrade tsbed."
        )
    return manifest


@contextmanager
def editing(run: Path) -> Iterator[Manifest]:
    """Yield the manifest, and write it back."""
    manifest = read(run)
    yield manifest
    files.write_json(run / NAME, manifest)


def warn(run: Path, *warnings: str) -> None:
    """Add what a reader of the results must know, once each."""
    if warnings:
        with editing(run) as manifest:
            manifest["warnings"] = list(dict.fromkeys([*manifest["warnings"], *warnings]))


def redact(value: Any, name: str = "") -> Any:  # noqa: ANN401
    """Return a variable without passwords, tokens, or logins inside addresses."""
    # A download's address may carry a key in its path, and names a lab's own machines.
    hidden = r"pass(word|wd)?$|secret|token|_(proxy|mirror|index)$"
    if value is not None and re.search(hidden, name, re.IGNORECASE):
        return REDACTED
    if isinstance(value, Mapping):
        return {str(key): redact(item, str(key)) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [redact(item) for item in value]
    if value is None or isinstance(value, bool | int | float):
        return value
    return re.sub(r"(?<=://)[^/\s]*@", f"{REDACTED}@", str(value))


def _git(*arguments: str) -> str | None:
    # Under sudo the checkout belongs to someone else, and must not be left with root's files.
    command = ["git", "--no-optional-locks", "-c", f"safe.directory={paths.TREE}", *arguments]
    try:
        done = subprocess.run(command, cwd=paths.TREE, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return done.stdout.strip()


def tool_version() -> dict[str, Any]:
    """Return tsbed's version; in a checkout also its commit, and whether it was edited."""
    commit = _git("rev-parse", "HEAD") if (paths.TREE / ".git").exists() else None
    edited = bool(_git("status", "--porcelain", "--untracked-files=no")) if commit else None
    return {"version": __version__, "commit": commit, "edited": edited}
