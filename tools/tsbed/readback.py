"""Compares the settings that a role rendered with those that the live server reports."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatch
from fractions import Fraction
from typing import Any

from tsbed import units

_ABOUT = "about."
_BYTES = {"b": 1} | {
    prefix + suffix: 1024 ** (power + 1)
    for power, prefix in enumerate("kmgt")
    for suffix in ("", "b", "i", "ib")
}
_NANOSECOND = Fraction(1, 1000)
_FLAGS = {"on": 1, "true": 1, "yes": 1, "off": 0, "false": 0, "no": 0}


@dataclass(frozen=True)
class Readback:
    """What a live server says of itself."""

    about: dict[str, Any]
    live: dict[str, str]
    differences: list[str]
    unreported: list[str]


def _amounts(text: str, unit: Fraction) -> set[Fraction]:
    """Return what a value may mean, in bytes or microseconds: `100m` is a size or a time."""
    text = text.strip().lower()
    if text in _FLAGS:
        return {Fraction(_FLAGS[text])}
    amounts = set()
    if match := re.fullmatch(r"(-?\d+(?:\.\d+)?(?:e[+-]?\d{1,2})?) ?([a-z]*)", text):
        amount = Fraction(match[1])
        if amount == 0 or not match[2]:
            return {amount * unit}
        if match[2] == "ns":
            return {amount * _NANOSECOND}
        if match[2] in _BYTES:
            amounts.add(amount * _BYTES[match[2]])
    try:
        return amounts | {Fraction(units.parse_duration(text))}
    except ValueError:
        return amounts


def same_value(rendered: object, live: str, unit: str = "") -> bool:
    """Tell whether two spellings mean one value. A server rounds a value to its `unit`."""
    if str(rendered).strip().lower() == live.strip().lower():
        return True
    sizes = _amounts(unit if unit[:1].isdigit() else f"1{unit}", Fraction(1))
    step = min(sizes, default=Fraction(1))
    slack = step / 2 if unit else 0
    return any(
        abs(ours - theirs) <= slack
        for ours in _amounts(str(rendered), step)
        for theirs in _amounts(live, step)
    )


def _named_values(rows: Iterable[Mapping[str, str]]) -> Iterable[tuple[str, str, str]]:
    """Read rows of (name, value, unit), or rows with a column for each setting."""
    for row in rows:
        if "name" in row and "value" in row:
            yield row["name"], row["value"], row.get("unit", "")
        else:
            yield from ((name, value, "") for name, value in row.items())


def _renamed(name: str, prefixes: Mapping[str, str]) -> str:
    for old in sorted(prefixes, key=len, reverse=True):
        if name.startswith(old):
            return prefixes[old] + name.removeprefix(old)
    return name


def compare(service: Mapping[str, Any], rows: Iterable[Mapping[str, str]]) -> Readback:
    """Read the rows of a service's `describe` statements, and check them against its settings."""
    rules = service["readback"]
    about = dict(rules.get("about", {}))
    live: dict[str, tuple[str, str]] = {}
    for reported, value, unit in _named_values(rows):
        name = _renamed(reported, rules.get("rename", {}))
        if name.startswith(_ABOUT):
            about[name.removeprefix(_ABOUT)] = {"true": True, "false": False}.get(value, value)
        elif not any(fnmatch(name, pattern) for pattern in rules.get("ignore", [])):
            live[name] = (value, unit or rules.get("units", {}).get(name, ""))

    by_lower = {name.lower(): found for name, found in live.items()}
    differences, unreported = [], []
    for name, rendered in [*service["settings"].items(), *service["fixed_settings"].items()]:
        found = by_lower.get(name.lower())
        if found is None and name not in rules.get("unreported", []):
            unreported.append(name)
        elif found and not same_value(rendered, *found):
            differences.append(f"{name} is {found[0]}, but {rendered} was rendered")
    wanted = service["version"]
    if wanted and not re.match(re.escape(wanted) + r"(?!\d)", str(about["version"])):
        differences.append(f"the version is {about['version']}, but {wanted} was asked for")
    return Readback(
        about, {name: value for name, (value, _) in live.items()}, differences, unreported
    )
