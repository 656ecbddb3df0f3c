"""The keys of a workload that say how to read a file. Each settles what the file leaves open."""

import io
import re
from datetime import UTC, datetime
from typing import Annotated, Literal
from zoneinfo import available_timezones

from pydantic import AfterValidator, BeforeValidator

from tsbed.workload.fields import Model, Sweep, Word, count_within

DateOrder = Literal["dmy", "mdy", "ymd"]
Epoch = Literal["s", "ms", "us", "ns", "spreadsheet"]
Mark = Literal["point", "comma"]

DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
MAX_HEADER_LINE = 1000


def _known_as(other_names: dict[str, str]) -> BeforeValidator:
    return BeforeValidator(lambda word: other_names.get(str(word).lower(), str(word).lower()))


def _encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise ValueError(
            f"'{name}' is not an encoding, such as utf-8, utf-16, cp1251 or shift_jis."
        ) from None
    return name


def _timezone(name: str) -> str:
    zones = {zone.lower(): zone for zone in available_timezones() - {"localtime"}}
    if name.lower() not in zones:
        raise ValueError(
            f"'{name}' is not a time zone, such as Europe/Berlin, or Etc/GMT-1 for +01:00 all year."
        )
    return zones[name.lower()]


def _time_format(pattern: str) -> str:
    moment = datetime(2024, 1, 31, tzinfo=UTC)
    try:
        kept = datetime.strptime(moment.strftime(pattern), pattern).date()  # noqa: DTZ007
    except (ValueError, re.error):
        kept = None
    if kept != moment.date():
        raise ValueError(f"'{pattern}' does not spell a whole date, as '%d.%m.%Y %H:%M:%S' does.")
    return pattern


class Options(Model):
    """All are optional: what is left out is found from the file, or asked for."""

    form: Annotated[Literal["long", "wide"], Word] | None = None
    time_column: Sweep[str] | None = None
    sensor_column: Sweep[str] | None = None
    value_column: Sweep[str] | None = None
    ignore: Sweep[str] | None = None
    header_line: Annotated[int, BeforeValidator(count_within(1, MAX_HEADER_LINE))] | None = None
    encoding: Annotated[str, AfterValidator(_encoding)] | None = None
    delimiter: (
        Annotated[
            Literal["comma", "semicolon", "tab", "bar", "space"],
            _known_as({sign: name for name, sign in DELIMITERS.items()}),
        ]
        | None
    ) = None
    decimal: Annotated[Mark, _known_as({".": "point", ",": "comma"})] | None = None
    date_order: Annotated[DateOrder, Word] | None = None
    time_format: Annotated[str, AfterValidator(_time_format)] | None = None
    timezone: Annotated[str, AfterValidator(_timezone)] | None = None
    epoch: Annotated[Epoch, Word] | None = None
    duplicates: Annotated[Literal["first", "last"], Word] | None = None
    text: Annotated[Literal["skip"], Word] | None = None
