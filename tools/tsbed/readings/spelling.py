"""The ways in which a time is written. One cell at a time: times.py decides for the whole file."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from functools import lru_cache
from typing import get_args

from tsbed.readings.options import DateOrder, Epoch
from tsbed.workload.fields import LAST_TIME_US

# In English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTHS = [
    *("j[aä]n|ene|gen", "f[eé][bv]", "m[aä]r|maa|mrt", "a[pbv]r", "ma[yig]|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|ago|ao[uû]", "se[pt]", "o[ckut]t", "nov", "d[eéi][cz]"),
]
CLOCK = r"\d\d?:\d\d"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_STAMP = re.compile(
    rf"""{_WEEKDAY.replace(" ", "[ ]")}(?P<date>[^:]+?)
    (?:[t ,_]+(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:[.,](?P<part>\d+))?)?
       [ ]?(?:(?P<half>[ap])\.?m\.?)?
       [ ]?(?P<zone>(?:z|utc|gmt)?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?)
       (?:[ ]utc)?)?""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"[+-]?\d{1,30}(?:[.,]\d{0,30})?(?:[eE][+-]?\d\d?)?")
_DATE = re.compile(
    _WEEKDAY + r"(\d{1,4}[ ./-]+(?:\d\d?|[^\W\d]{3,})[ ./-]+\d{1,4}|[^\W\d]{3,}\.? \d\d?,? \d{4})"
    r"(?:$|[t_ ]|, ?\d\d?:)"
)
_EPOCH_US: dict[Epoch, Decimal] = {
    "s": Decimal(10**6),
    "ms": Decimal(1000),
    "us": Decimal(1),
    "ns": Decimal("0.001"),
}
# From 1980 on, a number is a time before 2200 in one unit only.
_YEAR_1980_US = 315_532_800 * 10**6
_SPREADSHEET_DAYS_TO_1970 = 25_569


def is_number(cell: str) -> bool:
    """Tell whether a cell is a plain number."""
    return bool(_NUMBER.fullmatch(cell))


def has_date(cell: str) -> bool:
    """Tell whether a cell starts with a date."""
    if not (start := _DATE.match(cell.lower())):
        return bool(re.match(r"\d{8}T\d{4}", cell))
    for order in get_args(DateOrder):
        with suppress(ValueError):
            return bool(read_date(start[1], order))
    return False


def is_moment(cell: str) -> bool:
    """Tell whether a cell is a date or an epoch time, whatever its column is called."""
    return has_date(cell) or (is_number(cell) and epoch_of(cell) is not None)


def is_time(cell: str) -> bool:
    """Tell whether a cell could stand in a column of times."""
    return has_date(cell) or is_number(cell) or bool(re.match(CLOCK, cell))


def epoch_of(number: str) -> Epoch | None:
    """Return the unit in which a number lies between 1980 and 2200."""
    amount = Decimal(number.replace(",", "."))
    for unit, size in _EPOCH_US.items():
        if _YEAR_1980_US <= amount * size < LAST_TIME_US:
            return unit
    return None


def epoch_us(number: str, unit: Epoch) -> int:
    """Return microseconds since 1970. A fraction is rounded, since a float once held it."""
    amount = Decimal(number.replace(",", "."))
    if unit == "spreadsheet":
        return round((amount - _SPREADSHEET_DAYS_TO_1970) * 86_400_000) * 1000
    return int(amount * _EPOCH_US[unit]) if unit == "ns" else round(amount * _EPOCH_US[unit])


@lru_cache(maxsize=4096)
def read_date(text: str, order: DateOrder | None) -> date:
    """Read a date in lower case. `order` is for one that shows it by no name or leading year."""
    parts = re.findall(r"\d+|[^\W\d_]{3,}", text)
    if len(parts) != 3:
        raise ValueError(text)
    if len(parts[0]) == 4 and parts[0].isdigit():
        order = "ymd"
    elif parts[0].isalpha():
        order = "mdy"
    elif parts[1].isalpha() and (order != "ymd" or len(parts[2]) == 4):
        order = "dmy"
    if order is None:
        raise ValueError(text)
    day, month, year = (parts[order.index(letter)] for letter in "dmy")
    if len(year) == 2:
        year = ("19" if year >= "70" else "20") + year
    if len(year) != 4 or len(day) > 2 or (month.isdigit() and len(month) > 2):
        raise ValueError(text)
    named = (number for number, name in enumerate(_MONTHS, 1) if re.match(name, month))
    return date(int(year), next(named, 0) or int(month), int(day))


def read_moment(text: str, order: DateOrder | None) -> datetime:
    """Read a date, perhaps with a time of day and a zone. Raise ValueError if it is none."""
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if not (match := _STAMP.fullmatch(" ".join(text.lower().split()))):
        raise ValueError(text)
    hour, minute, second, hours, minutes = (
        int(match[name] or 0) for name in ("hour", "minute", "second", "hours", "minutes")
    )
    clock = timedelta(
        hours=hour % 12 + 12 * (match["half"] == "p") if match["half"] else hour,
        minutes=minute,
        seconds=second,
        microseconds=int((match["part"] or "").ljust(6, "0")[:6]),
    )
    if clock > timedelta(days=1) or (match["half"] and hour > 12):
        raise ValueError(text)
    offset = timedelta(hours=hours, minutes=minutes) * (-1 if match["sign"] == "-" else 1)
    zone = timezone(offset) if match["zone"] else None
    return datetime.combine(read_date(match["date"], order), time(), zone) + clock
