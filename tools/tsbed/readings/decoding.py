"""Copies a text file as UTF-8 with plain line ends, the only kind that the table library reads."""

import codecs
import gzip
import shutil
import zlib
from contextlib import suppress
from pathlib import Path

from tsbed.errors import TsbedError

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def _encodings(start: bytes) -> list[str]:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ["UTF-16"]
    if b"\0" in start[:2]:
        return ["UTF-16-BE" if start[0] == 0 else "UTF-16-LE"]
    return ["UTF-8"] if start.startswith(codecs.BOM_UTF8) else ["UTF-8", "Windows-1252"]


def copy_as_utf8(path: Path, copy: Path, encoding: str | None) -> str:
    """Write the copy, and return the file's encoding."""
    with path.open("rb") as file:
        start = file.read(4)
    if start in _WORKBOOKS:
        raise TsbedError(f"{path}: this is a workbook or an archive. Save the table as CSV.")
    opener = gzip.open if start.startswith(b"\x1f\x8b") else open
    try:
        with opener(path, "rb") as data:
            candidates = [encoding] if encoding else _encodings(data.read(4))
        for candidate in candidates:
            with (
                suppress(UnicodeError),
                opener(path, "rt", encoding=candidate) as text,
                copy.open("w", encoding="utf-8") as out,
            ):
                out.write(text.read(1).removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}"))
                shutil.copyfileobj(text, out)
                return candidate
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise TsbedError(f"{path}: its gzip data is damaged or cut short. Copy it again.") from None
    raise TsbedError(
        f"{path}: this is not {' or '.join(candidates)} text. Set 'encoding', such as shift_jis."
    )
