"""Reads the times of a file, all in one way."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import cast, get_args
from zoneinfo import ZoneInfo

import numpy as np

from tsbed import units
from tsbed.readings import spelling
from tsbed.readings.layout import Layout
from tsbed.readings.options import DateOrder, Epoch, Options
from tsbed.readings.sheet import Database, Sheet, chunks, shown
from tsbed.workload.fields import LAST_TIME_US

_MICROSECOND = timedelta(microseconds=1)
_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


class _UnreadableError(Exception):
    """What is wrong with a time, as the rest of a sentence that starts with it."""


def _meanings(text: str, orders: list[DateOrder]) -> dict[DateOrder, date]:
    meanings = {}
    for order in orders:
        with suppress(ValueError):
            meanings[order] = spelling.read_date(text, order)
    return meanings


def _find_order(db: Database, sheet: Sheet) -> DateOrder | None:
    """Return the one order that fits every date like 01/02/2024. With points, the day is first."""
    dates = db.execute(
        r"""SELECT regexp_extract(stamp, '^\D*(\d\d?[ ./-]+\d\d?[ ./-]+\d+)', 1) AS day, min(row)
            FROM stamps GROUP BY day HAVING day <> '' ORDER BY 2"""
    ).fetchall()
    if not dates:
        return None
    orders: list[DateOrder] = list(get_args(DateOrder))
    for text, _ in dates:
        # A date that fits no order left is refused later, with its line.
        orders = list(_meanings(text, orders)) or orders
    if "dmy" in orders and "." in dates[0][0]:
        return "dmy"
    for text, row in dates:
        meanings = _meanings(text, orders)
        if len(set(meanings.values())) > 1:
            choices = " or ".join(f"'date_order: {key}' for {day}" for key, day in meanings.items())
            raise sheet.fault(
                row, f"{shown(text)} is ambiguous: day or month first? Set {choices}."
            )
    return orders[0]


class _Reader:
    """Turns a time into microseconds, and remembers what it had to assume."""

    def __init__(self, options: Options, order: DateOrder | None, column: str) -> None:
        self.options = options
        self.order = order
        self.zone = ZoneInfo(options.timezone) if options.timezone else UTC
        named = re.search(r"[ _(\[](s|ms|us|ns)[)\]]?$", column.lower())
        self.named_unit = cast("Epoch", named[1]) if named else None
        self.unit = options.epoch
        self.notes = {_ORDERS[order]: None} if order else {}

    def read(self, text: str) -> int:
        if not text:
            raise _UnreadableError("is no time. Fill it in, or set 'text: skip' to drop such rows.")
        is_epoch = not self.options.time_format and spelling.is_number(text)
        time_us = self._number(text) if is_epoch else self._moment(text)
        if not 0 <= time_us < LAST_TIME_US:
            remedy = "Check 'epoch'." if is_epoch else "Mend or remove the row."
            raise _UnreadableError(f"is not between the years 1970 and 2200. {remedy}")
        return time_us

    def _number(self, text: str) -> int:
        self.unit = self.unit or spelling.epoch_of(text) or self.named_unit
        stated = self.options.epoch or self.unit == self.named_unit
        if not self.unit or not (stated or self.unit == spelling.epoch_of(text)):
            raise _UnreadableError(
                "is a time in which unit? Set 'epoch' to s, ms, us, ns or spreadsheet (days), "
                "or set 'time_format', such as '%Y%m%d%H%M%S'."
            )
        self.notes["spreadsheet days" if self.unit == "spreadsheet" else f"epoch {self.unit}"] = (
            None
        )
        return spelling.epoch_us(text, self.unit)

    def _moment(self, text: str) -> int:
        pattern = self.options.time_format
        try:
            if pattern:
                moment = datetime.strptime(text, pattern)  # noqa: DTZ007
            else:
                moment = spelling.read_moment(text, self.order)
        except (ValueError, OverflowError):
            raise _UnreadableError(self._not_a_time(text)) from None
        if moment.tzinfo:
            self.notes["zones as written"] = None
        else:
            moment = self._local(moment)
        return (moment - units.EPOCH) // _MICROSECOND

    def _not_a_time(self, text: str) -> str:
        if not re.search(r"\d", text):
            return "is not a time. Set 'text: skip' to drop such rows."
        if self.options.time_format:
            return f"does not fit '{self.options.time_format}'. Check 'time_format'."
        order = f" with the {_ORDERS[self.order]} ('date_order')" if self.order else ""
        return f"is not a time{order}. Mend it, or set 'time_format', such as '%d.%m.%Y %H:%M'."

    def _local(self, moment: datetime) -> datetime:
        self.notes[f"without a zone, taken as {self.zone}"] = None
        moment = moment.replace(tzinfo=self.zone)
        if self.zone is not UTC:
            early, late = self.zone.utcoffset(moment), self.zone.utcoffset(moment.replace(fold=1))
            if early is not None and late is not None and early != late:
                if early < late:
                    raise _UnreadableError(
                        f"never was in {self.zone}: the clocks skipped it. Check 'timezone'."
                    )
                self.notes["an hour that the clocks repeated is taken as its first pass"] = None
        return moment


def read_times(db: Database, sheet: Sheet, layout: Layout, options: Options) -> str:
    """Create `times(stamp, time_us)` for every spelling in `cells`, and say how they were read."""
    db.execute(
        """CREATE TABLE stamps AS SELECT stamp, min(row) AS row FROM cells GROUP BY 1 ORDER BY 2;
           CREATE TABLE moments (time_us BIGINT)"""
    )
    order = None if options.time_format else options.date_order or _find_order(db, sheet)
    reader = _Reader(options, order, sheet.columns[layout.time[0]])
    for chunk in chunks(db, "stamps", "stamp, row"):
        time_us = np.empty(len(chunk["row"]), np.int64)
        for index, stamp in enumerate(chunk["stamp"]):
            try:
                time_us[index] = reader.read(stamp.strip())
            except _UnreadableError as error:
                raise sheet.fault(int(chunk["row"][index]), f"{shown(stamp)} {error}") from None
        db.register("chunk", {"time_us": time_us})
        db.execute("INSERT INTO moments FROM chunk")
    db.execute("CREATE TABLE times AS SELECT stamp, time_us FROM stamps POSITIONAL JOIN moments")
    return "; ".join(reader.notes)
