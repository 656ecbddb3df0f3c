"""Which columns hold the time, the sensor and the values."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tsbed.errors import suggest
from tsbed.readings import spelling
from tsbed.readings.options import Options
from tsbed.readings.sheet import Sheet, shown

# The usual names, the likeliest first, as _stem() leaves them.
_CLOCKS = ["time", "zeit", "uhrzeit", "heure", "hora", "ora", "tijd"]
_DATES = ["date", "datum", "fecha", "day"]
_TIMES = ["timestamp", "datetime", "ts", "zeitstempel", *_CLOCKS, *_DATES, "epoch"]
_SENSORS = ["sensor", "sensorid", "sensorname", "tag", "tagname", "tagid", "channel"]
# These name a sensor only beside a column of values.
_VAGUE_SENSORS = ["signal", "series", "metric", "field", "variable", "name", "device", "id"]
_VALUES = ["value", "val", "reading", "wert", "messwert", "valeur", "valor", "measurement"]
_REMARKS = ["remark", "comment", "note", "description", "unit", "quality"]


@dataclass(frozen=True)
class Layout:
    """Positions of columns. Without `sensor` the form is wide: each of `values` is a sensor."""

    time: list[int]
    sensor: list[int]
    values: list[int]

    def describe(self, columns: Sequence[str]) -> str:
        """Say what each column is used for."""

        def listed(indexes: Sequence[int]) -> str:
            names = [shown(columns[index]) for index in indexes]
            return ", ".join([*names[:5], "..."] if len(names) > 6 else names)

        parts = [f"{'long' if self.sensor else 'wide'} form", f"time in {listed(self.time)}"]
        if self.sensor:
            parts += [f"sensor in {listed(self.sensor)}", f"value in {listed(self.values)}"]
        else:
            parts += [f"sensors in {listed(self.values)}"]
        if unused := sorted({*range(len(columns))} - {*self.time, *self.sensor, *self.values}):
            parts += [f"not used: {listed(unused)}"]
        return "; ".join(parts)


def plain(name: str) -> str:
    """Return a name without the differences that cannot be seen."""
    return " ".join(unicodedata.normalize("NFC", name).replace("\0", "").split())


def _stem(name: str) -> str:
    """Drop the case, the punctuation and a unit: `Time_ms` and `time (UTC)` are `time`."""
    without_unit = re.sub(r"[(\[].*|[ _](utc|s|ms|us|ns)$", "", name.casefold())
    return re.sub(r"[\W_]", "", without_unit)


def _usual(columns: Sequence[str], names: Sequence[str]) -> int | None:
    stems = [_stem(column) for column in columns]
    return next((stems.index(name) for name in names if name in stems), None)


def _given(columns: Sequence[str], name: str) -> int | None:
    for fold in (plain, lambda text: plain(text).casefold()):
        if fold(name) in (folded := [fold(column) for column in columns]):
            return folded.index(fold(name))
    return None


def named_time(columns: Sequence[str], options: Options) -> int | None:
    """Return the column that the options or its own name mark as the time."""
    given = _given(columns, options.time_column[0]) if options.time_column else None
    return _usual(columns, _TIMES) if given is None else given


def _chosen(sheet: Sheet, key: str, names: Sequence[str] | None) -> list[int]:
    indexes = []
    for name in names or []:
        if (index := _given(sheet.columns, name)) is None:
            remedy = suggest(name, sheet.columns[:50])
            raise sheet.fault(0, f"'{key}' names '{name}', but there is no such column. {remedy}")
        indexes.append(index)
    return indexes


def _find_time(sheet: Sheet, columns: Sequence[str]) -> list[int]:
    cells = sheet.first_row
    time = _usual(columns, _TIMES)
    date, clock = _usual(columns, _DATES), _usual(columns, _CLOCKS)
    if date is not None and clock is not None and re.match(spelling.CLOCK, cells[clock]):
        return [date, clock]
    if time is None:
        time = next((index for index, cell in enumerate(cells) if spelling.is_moment(cell)), None)
    if time is None:
        names = ", ".join(map(shown, sheet.columns[:10]))
        raise sheet.fault(0, f"which of {names} holds the time? Set 'time_column'.")
    return [time]


def _find_sensor(sheet: Sheet, free: Sequence[str], options: Options) -> list[int]:
    has_value = bool(options.value_column) or _usual(free, _VALUES) is not None
    sensor = _usual(free, _SENSORS + _VAGUE_SENSORS if has_value else _SENSORS)
    seems_long = _usual(free, ["value"]) is not None and sum(map(bool, free)) > 1
    if sensor is None and (options.form == "long" or seems_long):
        raise sheet.fault(
            0, "which column names the sensor? Set 'sensor_column'; if none does, 'form: wide'."
        )
    return [] if sensor is None else [sensor]


def _is_remark(name: str, cell: str) -> bool:
    return _stem(name).removesuffix("s") in _REMARKS and not spelling.is_number(cell)


def _find_values(sheet: Sheet, free: Sequence[str], sensor: Sequence[int]) -> list[int]:
    values = [
        index
        for index, name in enumerate(free)
        if name and not _is_remark(name, sheet.first_row[index])
    ]
    if not values:
        raise sheet.fault(0, "no column is left for the values. Check the header, or 'form'.")
    if not sensor or len(values) == 1:
        return values
    if (value := _usual(free, _VALUES)) is None:
        raise sheet.fault(
            0,
            f"{shown(sheet.columns[sensor[0]])} seems to name the sensor, but which column holds "
            "the value? Set 'value_column' to one or several, or set 'form: wide'.",
        )
    return [value]


def find_layout(sheet: Sheet, options: Options) -> Layout:
    """Take the columns that the options name, and find the others."""
    time = _chosen(sheet, "time_column", options.time_column)
    sensor = _chosen(sheet, "sensor_column", options.sensor_column)
    values = _chosen(sheet, "value_column", options.value_column)
    ignored = _chosen(sheet, "ignore", options.ignore)

    def free() -> list[str]:
        taken = {*time, *sensor, *values, *ignored}
        return ["" if index in taken else name for index, name in enumerate(sheet.columns)]

    time = time or _find_time(sheet, free())
    if not sensor and options.form != "wide":
        sensor = _find_sensor(sheet, free(), options)
    values = values or _find_values(sheet, free(), sensor)
    used = Counter(plain(sheet.columns[index]) for index in [*time, *sensor, *values])
    name, count = used.most_common(1)[0]
    if count > 1:
        raise sheet.fault(0, f"the column {shown(name)} is there twice, or used twice. Keep one.")
    return Layout(time, sensor, values)
