"""Keeps converted files, by the content of the user's file and the options for reading it."""

import fcntl
import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from tsbed.errors import TsbedError
from tsbed.readings.options import Options
from tsbed.readings.recording import Converted, Facts
from tsbed.results.files import hand_to_user, make_folder, read_json, write_json

# A smaller file is hashed at every use.
_REMEMBER_ABOVE_BYTES = 16 << 20


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def _state(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]


@contextmanager
def _alone(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _content_digest(source: Path, cache: Path) -> str:
    if source.stat().st_size <= _REMEMBER_ABOVE_BYTES:
        return _sha256(source)
    memo = make_folder(cache / "digests") / _key(_state(source))
    with _alone(memo.parent):
        if not memo.exists():
            write_json(memo, _sha256(source))
        return str(read_json(memo))


def _kept(entry: Path) -> tuple[Path, Facts] | None:
    try:
        record = read_json(entry / "facts.json")
        path = entry / record["file"]
        return (path, Facts(**record["facts"])) if path.stat().st_size == record["bytes"] else None
    except (FileNotFoundError, ValueError):
        return None


def _convert_into(
    entry: Path, source: Path, state: list[int], options: Options
) -> tuple[Path, Facts]:
    from tsbed.readings.convert import convert  # noqa: PLC0415 - duckdb is slow to import

    scratch = entry / "scratch"
    shutil.rmtree(scratch, ignore_errors=True)  # of a conversion that was killed
    packed = make_folder(scratch) / "packed"
    try:
        facts = convert(source, options, scratch, packed)
        if _state(source) != state:
            raise TsbedError(f"{source}: it changed while it was read. Use a copy of it.")
        path = packed.replace(entry / f"{_sha256(packed)[:32]}.readings")
    finally:
        shutil.rmtree(scratch)
    hand_to_user(path)
    record = {"file": path.name, "bytes": path.stat().st_size, "facts": asdict(facts)}
    write_json(entry / "facts.json", record)
    return path, facts


def converted(source: Path, options: Options) -> Converted:
    """Return a file's conversion. Of two processes that need the same one, the second waits."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    cache = home.absolute() / "tsbed" / "readings"
    if not os.access(source, os.R_OK) or not source.is_file():
        raise TsbedError(
            f"{source}: there is no such file, or it cannot be read. "
            "Check 'file', which is relative to the workload's folder."
        )
    # Another version of this package may read the same file differently.
    code = [_sha256(path) for path in sorted(Path(__file__).parent.glob("*.py"))]
    try:
        state = _state(source)
        sha256 = _content_digest(source, cache)
        entry = make_folder(cache / _key(sha256, options.model_dump(), code))
        with _alone(entry):
            path, facts = _kept(entry) or _convert_into(entry, source, state, options)
    except OSError as error:
        raise TsbedError(
            f"{source}: cannot convert it in {cache}: {error.strerror or error}. "
            "Set XDG_CACHE_HOME to a folder with room that you may write to."
        ) from None
    return Converted(source, sha256, path, facts)
