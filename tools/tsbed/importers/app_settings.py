"""Reads the `appSettings` of a .NET configuration file, with the line of each."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from xml.parsers import expat

from tsbed.errors import TsbedError
from tsbed.workload.document import MAX_DEPTH, read_text

T = TypeVar("T")


class AppSettings:
    """Keys match in any case. A value that nobody asks for, such as a login, is never shown."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._entries: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        self._open: list[str] = []
        self._parser = expat.ParserCreate()
        self._parser.StartDoctypeDeclHandler = self._refuse_doctype
        self._parser.StartElementHandler = self._enter
        self._parser.EndElementHandler = lambda _: self._open.pop()
        try:
            self._parser.Parse(read_text(path), True)  # noqa: FBT003
        except expat.ExpatError as error:
            problem = f"{expat.ErrorString(error.code)}. Check the XML there."
            raise TsbedError(f"{path}:{error.lineno}: {problem}") from None
        if not self._entries:
            raise TsbedError(f"{path}:1: expected <add> in <appSettings> in <configuration>.")

    def _refusal_here(self, problem: str) -> TsbedError:
        return TsbedError(f"{self.path}:{self._parser.CurrentLineNumber}: {problem}")

    def _refuse_doctype(self, *_: object) -> None:
        # Only a DOCTYPE can define entities, which may name other files or expand without end.
        raise self._refusal_here("a DOCTYPE is not read. Remove it.")

    def _enter(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._open) == MAX_DEPTH:
            raise self._refusal_here(f"nested more than {MAX_DEPTH} levels deep. Flatten it.")
        if self._open == ["configuration", "appSettings"]:
            key = attributes.get("key", "").strip().lower()
            if name == "add":
                value = attributes.get("value", "").strip()
                self._entries[key].append((self._parser.CurrentLineNumber, value))
            elif name == "remove":
                self._entries.pop(key, None)
            elif name == "clear":
                self._entries.clear()
        self._open.append(name)

    def __contains__(self, key: str) -> bool:
        """Say whether a key has a value."""
        return any(value for _, value in self._entries.get(key.lower(), []))

    def refusal(self, key: str, problem: str) -> TsbedError:
        """Return an error that points at a key."""
        line = self._entries[key.lower()][-1][0] if key in self else 1
        return TsbedError(f"{self.path}:{line}: {key}: {problem}")

    def get(self, key: str, read: Callable[[str], T]) -> T:
        """Return a key's value, as `read` understands it."""
        if key not in self:
            raise self.refusal(key, "it has no value. Add one to <appSettings>.")
        (line, value), *others = self._entries[key.lower()]
        if any(other != value for _, other in others):
            raise self.refusal(key, f"repeated key, first on line {line}. Keep one.")
        try:
            return read(value)
        except ValueError as error:
            raise self.refusal(key, str(error)) from None
