"""Reads a YAML file into plain values that remember their lines.

Scalars stay text, for the schema to interpret: YAML's own guesses turn `1e5` into a string, `010`
into 8 and `1:30` into 90.
"""

import codecs
import re
from collections.abc import Sequence
from pathlib import Path

import yaml

from tsbed.errors import TsbedError

MAX_BYTES = 1 << 20
MAX_DEPTH = 20
MAX_VALUES = 200_000


class Section(dict[str, object]):
    """A mapping with lower-case keys, and the line of each."""

    def __init__(self, line: int) -> None:
        super().__init__()
        self.line = line
        self.lines: dict[str, int] = {}

    def merged(self, other: "Section") -> "Section":
        """Return a copy with `other` laid over it: maps merge, anything else replaces."""
        result = Section(self.line)
        result.update(self)
        result.lines = self.lines | other.lines
        for key, value in other.items():
            mine = self.get(key)
            both = isinstance(mine, Section) and isinstance(value, Section)
            result[key] = mine.merged(value) if both else value  # type: ignore[attr-defined]
        return result

    def line_of(self, location: Sequence[str | int]) -> int:
        """Return the line of the deepest part of `location` that the file has."""
        line = self.line
        node: object = self
        for part in location:
            if isinstance(node, Section) and isinstance(part, str) and part in node:
                line, node = node.lines[part], node[part]
            elif isinstance(node, list) and isinstance(part, int):
                node = node[part]
                line = node.line if isinstance(node, Section) else line
        return line


class _Loader(yaml.SafeLoader):
    """Stops at deep brackets at once: scanning them takes time by the square of their number."""

    def fetch_flow_collection_start(self, token_class: type) -> None:
        if self.flow_level > MAX_DEPTH:
            raise RecursionError
        super().fetch_flow_collection_start(token_class)


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.values = 0

    def refusal(self, node: yaml.Node, problem: str) -> TsbedError:
        return TsbedError(f"{self.path}:{node.start_mark.line + 1}: {problem}")

    def value(self, node: yaml.Node, depth: int) -> object:
        self.values += 1
        if depth > MAX_DEPTH:
            raise self.refusal(node, f"nested more than {MAX_DEPTH} levels deep. Flatten it.")
        if self.values > MAX_VALUES:
            raise self.refusal(node, f"expands to more than {MAX_VALUES:,} values. Shorten it.")
        if isinstance(node, yaml.MappingNode):
            return self.section(node, depth)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, depth + 1) for item in node.value]
        return None if node.tag.endswith(":null") else self.text(node)

    def text(self, node: yaml.Node) -> str:
        if "\0" in node.value:
            raise self.refusal(node, "text cannot hold \\0. Put a backslash in single quotes.")
        # JSON escapes a character beyond 16 bits as two halves, which YAML does not join.
        halves: bytes = node.value.encode("utf-16", errors="surrogatepass")
        return halves.decode("utf-16", errors="replace").strip()

    def section(self, node: yaml.MappingNode, depth: int) -> Section:
        own = Section(node.start_mark.line + 1)
        inherited: list[object] = []
        for key_node, value_node in node.value:
            if not isinstance(key_node, yaml.ScalarNode):
                raise self.refusal(key_node, "a key must be a plain word. Put text in quotes.")
            key = self.text(key_node).lower()
            if re.fullmatch(r"\d{3}", key) and not value_node.value:  # YAML cuts {a: 20,000} so
                raise self.refusal(key_node, "a comma ends a number. Leave out thousands marks.")
            value = self.value(value_node, depth + 1)
            if key == "<<":
                inherited += value if isinstance(value, list) else [value]
            elif key in own:
                raise self.refusal(
                    key_node, f"repeated key '{key}', first on line {own.lines[key]}. Keep one."
                )
            else:
                own[key] = value
                own.lines[key] = key_node.start_mark.line + 1
        for other in inherited:
            if not isinstance(other, Section):
                raise self.refusal(node, "'<<' takes a mapping.")
            for key in [key for key in other if key not in own]:
                own[key], own.lines[key] = other[key], other.lines[key]
        return own


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    if b"\0" in data[:2]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def read_text(path: Path) -> str:
    """Read a small file that a person wrote, in whichever encoding their editor chose."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TsbedError(f"{path}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise TsbedError(f"{path}: larger than {MAX_BYTES:,} bytes. Is it the right file?")
    return _decode(data).replace("\N{NO-BREAK SPACE}", " ")


def read_document(path: Path) -> Section:
    """Read a file whose top level is a mapping."""
    text = read_text(path)
    try:
        loader = _Loader(text)
        root = loader.get_single_node()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "Use spaces, not tabs." if "\\t" in str(error.problem) else "Check the YAML there."
        problem = str(error.problem)
        if problem.startswith("but "):
            problem = f"{error.context}, {problem}"
        raise TsbedError(f"{path}:{line}: {problem}. {hint}") from None
    except yaml.YAMLError:
        raise TsbedError(f"{path}:1: this is not a text file. Save it as UTF-8.") from None
    except (ValueError, OverflowError):
        raise TsbedError(
            f"{path}:{loader.line + 1}: this escape is no character. Use single quotes."
        ) from None
    except RecursionError:
        raise TsbedError(
            f"{path}:{loader.line + 1}: nested more than {MAX_DEPTH} levels deep. Flatten it."
        ) from None
    if not isinstance(root, yaml.MappingNode):
        raise TsbedError(f"{path}:1: expected the keys version, dataset and steps.")
    return _Reader(path).section(root, 0)
