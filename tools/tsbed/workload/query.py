"""A step's `query`: one question or a weighted mix of them, and who asks how often."""

from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    model_validator,
)

from tsbed import catalogue, units
from tsbed.errors import TsbedError
from tsbed.workload.fields import (
    MAX_ROWS,
    Duration,
    FieldError,
    Flag,
    Group,
    Model,
    Number,
    Runs,
    Sweep,
    Word,
    check_name,
    count_within,
    read_duration,
    read_sensors,
)

ALL_TIME = 0
MAX_ENTRIES = 100
MAX_WEIGHT = 1_000_000
# A cycle's search needs up to two turns of the machine on either side of the window's middle.
CYCLE_WINDOW_US = 2 * units.US_PER_S

BuiltIn = Literal["raw", "out_of_range", "aggregate", "downsample", "difference", "exact", "latest"]
QueryType = Literal[BuiltIn, "cycle", "custom"]
Function = Literal["avg", "stddev", "min", "max", "sum", "count"]

_PLACE = {"window", "recent"}
_RANGE = {"min", "max"}
_GROUPED = {*_PLACE, *_RANGE, "bucket", "aligned"}
_KEYS_OF_TYPE: dict[str, set[str]] = {
    "raw": {*_PLACE, *_RANGE, "order", "limit"},
    "out_of_range": {*_GROUPED, "rollup"},
    "aggregate": {*_PLACE, *_RANGE, "function"},
    "downsample": {*_GROUPED, "function", "rollup"},
    "difference": {*_GROUPED, "function"},
    "exact": {"recent"},
    "latest": set(),
    "cycle": {*_PLACE, "search"},
    "custom": _PLACE,
}
_SENSORS_OF_TYPE = {"out_of_range": 1, "difference": 2, "latest": 1}
_DEFAULT_WINDOWS = {"cycle": CYCLE_WINDOW_US, "custom": ALL_TIME}


def format_window(window: int) -> str:
    """Write a window as a workload has it."""
    return units.format_duration(window) if window else "all"


def _window(value: object) -> int:
    return ALL_TIME if str(value).lower() == "all" else read_duration(value)


def _statements(statements: dict[str, str]) -> dict[str, str]:
    try:
        named = {
            catalogue.target_name(key): text.rstrip("; \n") for key, text in statements.items()
        }
    except TsbedError as error:
        raise ValueError(str(error)) from None
    if not named or not all(text and "\0" not in text for text in named.values()):
        raise ValueError("give each database a statement, such as {postgresql: SELECT 1}.")
    if len(named) < len(statements):
        raise ValueError("a database has two statements, under different names. Keep one.")
    return named


Window = Annotated[int, BeforeValidator(_window), PlainSerializer(format_window)]


class Question(Model):
    """What is asked."""

    type: Annotated[QueryType, Word] | None = None
    function: Sweep[Annotated[Function, Word]] | None = None
    sensors: Annotated[int | list[int], PlainValidator(read_sensors)] | None = None
    window: Sweep[Window] | None = None
    bucket: Sweep[Duration] | None = None
    min: Number | None = None
    max: Number | None = None
    order: Annotated[Literal["oldest_first", "newest_first"], Word] | None = None
    limit: Annotated[int, BeforeValidator(count_within(1, MAX_ROWS))] | None = None
    recent: Duration | None = None
    aligned: Flag | None = None
    rollup: Flag | None = None
    search: Sweep[Annotated[Literal["queries", "fetch", "angle_first"], Word]] | None = None
    statements: Annotated[dict[str, str], AfterValidator(_statements)] | None = None
    same_as: Annotated[BuiltIn, Word] | None = None

    @model_validator(mode="before")
    @classmethod
    def _unfold(cls, data: object) -> object:
        """Take `same_as: {type: raw, ...}` for `same_as: raw, ...`."""
        if not (isinstance(data, dict) and isinstance(same := data.get("same_as"), dict)):
            return data
        if "type" not in same:
            raise FieldError("it needs the `type` of a built-in query.", "same_as")
        for key in sorted(same.keys() & data.keys() - {"type"}):
            if same[key] != data[key]:
                raise FieldError("`same_as` has another value for it. Keep one.", key)
        return same | {"type": None} | data | {"same_as": same["type"]}

    def complete(self) -> None:
        """Refuse keys that do not go together, and fill in the defaults of the type."""
        if self.type is None:
            raise FieldError("a query needs a `type`, such as raw, or a `mix`.")
        if self.type == "custom" and not self.statements:
            raise FieldError("a custom query needs `statements`, one for each database.")
        kind = self.same_as if self.type == "custom" and self.same_as else self.type
        allowed = {"type", "sensors", *_KEYS_OF_TYPE[kind]}
        if self.type == "custom":
            allowed = allowed - {"rollup"} | {"statements", "same_as"}
        for key in sorted(Question.model_fields.keys() - allowed):
            if getattr(self, key) is not None:
                raise FieldError(f"a query of type {kind} takes no {key}. Remove it.", key)
        if "window" in allowed and self.window is None:
            if kind not in _DEFAULT_WINDOWS:
                raise FieldError(f"a query of type {kind} lacks 'window'. Add one, such as 1h.")
            self.window = [_DEFAULT_WINDOWS[kind]]
        if "bucket" in allowed and self.bucket is None:
            raise FieldError(f"a query of type {kind} needs a bucket, such as 1h.")
        if "function" in allowed and self.function is None:
            self.function = ["avg"]
        self._check_sensors(kind)
        self._check_ranges(kind)

    def _check_sensors(self, kind: str) -> None:
        needed = _SENSORS_OF_TYPE.get(kind)
        count = len(self.sensors) if isinstance(self.sensors, list) else self.sensors
        if needed and count not in {None, needed}:
            raise FieldError(f"a query of type {kind} takes exactly {needed}.", "sensors")
        if kind == "cycle" and isinstance(self.sensors, list) and self.sensors[0] != 0:
            raise FieldError("a cycle is found on sensor 0. List that first.", "sensors")
        self.sensors = self.sensors or needed or 1

    def _check_ranges(self, kind: str) -> None:
        windows = self.window or []
        if (self.min is None) != (self.max is None):
            raise FieldError("give both min and max, or neither.")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise FieldError("min is above max. Swap them.", "min")
        if kind == "cycle" and min(windows) < CYCLE_WINDOW_US:
            raise FieldError("a cycle's search needs at least 2s.", "window")
        if self.recent and ALL_TIME in windows:
            raise FieldError("a window of all time cannot be recent. Remove one.", "recent")
        if (self.aligned or self.rollup) and not all(
            window and window % bucket == 0 for window in windows for bucket in self.bucket or []
        ):
            raise FieldError("an aligned window must be a whole number of buckets.", "window")
        filtered = self.min is not None and kind != "out_of_range"
        if self.rollup and (filtered or "stddev" in (self.function or [])):
            raise FieldError("a rollup has no single values: no stddev, min or max.", "rollup")


def _weight(value: object) -> int:
    return count_within(1, MAX_WEIGHT)(str(value).removesuffix("%"))


class Entry(Question):
    """A question within a mix. It is named after its type unless it has a name."""

    name: Annotated[str, AfterValidator(check_name), Word] | None = None
    weight: Annotated[int, BeforeValidator(_weight)] = 1

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.complete()
        for key in ("function", "window", "bucket", "search"):
            if len(getattr(self, key) or []) > 1:
                raise FieldError("a mix sweeps nothing. Give each value an entry.", key)
        self.name = self.name or self.type
        if self.name == "ingest":
            raise FieldError("that is what the results call writing. Choose another.", "name")
        return self


class Query(Question, Group):
    """Readers."""

    mix: list[Entry] | None = None
    runs: Runs = 20
    cache: Sweep[Annotated[Literal["warm", "cold"], Word]] = Field(default=["warm"])

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.mix is None:
            self.complete()
            return self
        for key in Question.model_fields:
            if getattr(self, key) is not None:
                raise FieldError("beside a mix, it belongs into each entry.", key)
        if not 1 <= len(self.mix) <= MAX_ENTRIES:
            raise FieldError(f"list from 1 to {MAX_ENTRIES} queries.", "mix")
        names = [entry.name for entry in self.mix]
        for index, name in enumerate(names):
            if name in names[:index]:
                raise FieldError(f"two entries are named {name}. Give one a `name`.", "mix", index)
        return self
