"""Counts, durations, times and lists as people type them, and as we print them."""

import math
import re
from datetime import UTC, datetime, timedelta
from fractions import Fraction

US_PER_S = 1_000_000
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

_NUMBER = r"(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})"
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}
_DURATIONS = {
    "d": (86_400 * US_PER_S, "day days"),
    "h": (3_600 * US_PER_S, "hr hrs hour hours"),
    "m": (60 * US_PER_S, "min mins minute minutes"),
    "s": (US_PER_S, "sec secs second seconds"),
    "ms": (1_000, "msec millisecond milliseconds"),
    "us": (1, "\N{MICRO SIGN}s usec microsecond microseconds"),
}
_DURATION_UNITS = {
    name: size for short, (size, names) in _DURATIONS.items() for name in [short, *names.split()]
} | dict.fromkeys(["w", "week", "weeks"], 7 * 86_400 * US_PER_S)


def parse_number(value: object) -> Fraction:
    """Read 20000, 20_000, 20k, 2e4 or 1.5M exactly."""
    text = str(value).strip().lower().replace("_", "")
    match = re.fullmatch(rf"([+-]?{_NUMBER}(?:e[+-]?\d{{1,2}})?) ?([kmg]?)", text)
    if not match:
        hint = " Write a list as [1, 2], and leave out thousands marks." if "," in text else ""
        raise ValueError(f"'{value}' is not a number, such as 20000, 20k or 1e5.{hint}")
    number: Fraction = Fraction(match[1]) * _MULTIPLES[match[2]]
    # Beyond this, a resolved workload would spell it with an exponent that is not read back.
    if number and not Fraction(1, 10**99) <= abs(number) <= 10**99:
        raise ValueError(f"'{value}' is out of range. Keep its size between 1e-99 and 1e99.")
    return number


def parse_count(value: object) -> int:
    """Read a whole number."""
    if re.fullmatch(r"[1-9]\d{0,2}\.000", str(value).strip()):
        raise ValueError(f"'{value}' is ambiguous. Leave out the decimals or the thousands mark.")
    number = parse_number(value)
    if number.denominator != 1:
        raise ValueError(f"'{value}' is not a whole number.")
    return int(number)


def parse_duration(value: object) -> int:
    """Read 45s, 10 min or 1h30m as microseconds."""
    text = str(value).strip().lower()
    part = rf"({_NUMBER}) *([^\W\d]+) *"
    parts = re.findall(part, text) if re.fullmatch(f"(?:{part}){{1,8}}", text) else []
    if not parts or any(unit not in _DURATION_UNITS for _, unit in parts):
        raise ValueError(f"'{value}' is not a positive duration with a unit, such as 45s or 1h30m.")
    total = sum(Fraction(amount) * _DURATION_UNITS[unit] for amount, unit in parts)
    if total <= 0 or total.denominator != 1:
        raise ValueError(f"'{value}' must be a whole number of microseconds, above zero.")
    return int(total)


def parse_time(value: object) -> int:
    """Read an ISO date or time as microseconds since the epoch. Without a zone it is UTC."""
    text = re.sub(r" *UTC$| +(?=Z$|[+-]\d\d(:?\d\d)?$)", "", str(value).strip().upper())
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(
            f"'{value}' is not an ISO time, such as 2022-01-31 or 2022-01-31T08:00:00+01:00."
        ) from None
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH) // timedelta(microseconds=1)


def parse_flag(value: object) -> bool:
    """Read true or false, as Ansible's `-e` hands them over."""
    text = str(value).strip().lower()
    if text not in {"true", "yes", "on", "1", "false", "no", "off", "0"}:
        raise ValueError(f"'{value}' is neither true nor false.")
    return text in {"true", "yes", "on", "1"}


def parse_list(value: object) -> list[str]:
    """Read a comma list, or take a list as it is."""
    items = value if isinstance(value, list | tuple) else str(value).split(",")
    return [text for item in items if (text := str(item).strip())]


def format_duration(us: int) -> str:
    """Write a duration exactly, in the largest unit that divides it."""
    return next(f"{us // size}{unit}" for unit, (size, _) in _DURATIONS.items() if us % size == 0)


def format_time(us: int) -> str:
    """Write a time as parse_time() reads it."""
    return (EPOCH + timedelta(microseconds=us)).isoformat().replace("+00:00", "Z")


def format_figure(value: float) -> str:
    """Write three significant digits, without an exponent."""
    rounded = float(f"{value:.3g}")
    places = max(0, 2 - math.floor(math.log10(abs(rounded)))) if rounded else 0
    return f"{rounded:,.{places}f}"


def format_count(value: float, unit: str = "") -> str:
    """Write a large number briefly: 2.88G, or 1.50 GB with a unit."""
    value = float(f"{value:.3g}")
    gap = " " if unit else ""
    for prefix, size in [("T", 1e12), ("G", 1e9), ("M", 1e6), ("k", 1e3)]:
        if value >= size:
            return f"{format_figure(value / size)}{gap}{prefix}{unit}"
    return f"{value:g}{gap}{unit}"


def format_roughly(seconds: float) -> str:
    """Write a waiting time."""
    for unit, size in [("h", 3600), ("min", 60)]:
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} s"
