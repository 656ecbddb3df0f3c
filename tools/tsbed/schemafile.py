"""A user's own schema: a file of statements that create `sensor_data`."""

import re
from pathlib import Path

from tsbed.errors import TsbedError
from tsbed.workload.document import read_text

_PIECES = re.compile(
    r"""(?P<comment>--[^\n]*|/\*.*?\*/)
      | '(?:[^'\\]|\\.)*' | "[^"]*" | `[^`]*`
      | (?P<tag>\$\w*\$).*?(?P=tag)
      | .""",
    re.DOTALL | re.VERBOSE,
)


def statements(path: Path) -> list[str]:
    """Split a file at the semicolons that stand outside quotes, and leave its comments out."""
    found: list[list[str]] = [[]]
    for piece in _PIECES.finditer(read_text(path).replace("\r\n", "\n")):
        if piece[0] == ";":
            found.append([])
        else:
            found[-1].append(" " if piece["comment"] else piece[0])
    texts = [text for pieces in found if (text := "".join(pieces).strip())]
    if not texts:
        raise TsbedError(f"{path}:1: there is no statement. It must create the table sensor_data.")
    return texts
