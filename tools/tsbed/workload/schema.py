"""What a workload may say. A dump of these models is itself a valid workload."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    model_validator,
)

from tsbed import units

MAX_CLIENTS = 1024
MAX_BATCH_SIZE = 10_000_000
MAX_SENSORS = 2**31 - 1
MAX_QUERY_SENSORS = 10_000
MAX_ROWS = 10**15
MAX_RUNS = 10**9
MAX_REPEATS = 1000
MAX_SEED = 2**63 - 1
MAX_DURATION_US = units.parse_duration("36500d")
LAST_TIME_US = units.parse_time("2200-01-01")

T = TypeVar("T")


class FieldError(ValueError):
    """A fault that several fields make together, with the key to point at."""

    def __init__(self, problem: str, *location: str | int) -> None:
        super().__init__(problem)
        self.location = location


def count_within(low: int, high: int) -> Callable[[object], int]:
    """Return a reader of whole numbers in a range."""

    def read(value: object) -> int:
        count = units.parse_count(value)
        if not low <= count <= high:
            raise ValueError(f"{value} is out of range. Use a number from {low:,} to {high:,}.")
        return count

    return read


def check_name(name: str) -> str:
    """Accept a name that is safe in a path, a shell, SQL and a spreadsheet."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}", name):
        raise ValueError(
            f"'{name}' cannot be a name. Use up to 64 letters, digits and _.-, "
            "starting with a letter or digit."
        )
    return name


def _duration(value: object) -> int:
    duration = units.parse_duration(value)
    if duration > MAX_DURATION_US:
        raise ValueError(f"'{value}' is longer than a hundred years. Shorten it.")
    return duration


def _rate(value: object) -> float:
    rate = units.parse_number(str(value).removesuffix("/s"))
    if rate <= 0:
        raise ValueError(f"{value} is not above zero. Leave it out to run as fast as possible.")
    return float(rate)


def _sensors(value: object) -> int | list[int]:
    if not isinstance(value, list):
        return count_within(1, MAX_QUERY_SENSORS)(value)
    if not 1 <= len(value) <= MAX_QUERY_SENSORS:
        raise ValueError(f"list from 1 to {MAX_QUERY_SENSORS:,} sensor ids.")
    return _distinct([count_within(0, MAX_SENSORS)(item) for item in value])


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _distinct(values: list[T]) -> list[T]:
    if not values:
        raise ValueError("the list is empty. Give at least one value.")
    if len(set(values)) < len(values):
        raise ValueError("the list has a value twice. Keep one.")
    return values


_Word = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
Sweep = Annotated[list[T], BeforeValidator(_as_list), AfterValidator(_distinct)]
Duration = Annotated[int, BeforeValidator(_duration), PlainSerializer(units.format_duration)]
Time = Annotated[int, BeforeValidator(units.parse_time), PlainSerializer(units.format_time)]
Number = Annotated[float, BeforeValidator(lambda value: float(units.parse_number(value)))]
Rate = Annotated[float, BeforeValidator(_rate)]
Clients = Annotated[int, BeforeValidator(count_within(1, MAX_CLIENTS))]
Runs = Annotated[int, BeforeValidator(count_within(1, MAX_RUNS))]
Warmup = Annotated[int, BeforeValidator(count_within(0, MAX_RUNS))]
QueryType = Literal["raw", "out_of_range", "aggregate", "downsample", "difference"]
Function = Literal["avg", "stddev", "min", "max", "sum", "count"]


class Model(BaseModel):
    """Refuses unknown keys, and takes a key without a value as not given."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _drop_empty(cls, data: object) -> object:
        if isinstance(data, dict):
            return {k: v for k, v in data.items() if v is not None or k not in cls.model_fields}
        return data


class Dataset(Model):
    """One reading per sensor at every tick of [start, start + span)."""

    sensors: Annotated[int, BeforeValidator(count_within(1, MAX_SENSORS))]
    start: Time = units.parse_time("2022-01-01")
    interval: Duration
    span: Duration

    @property
    def ticks(self) -> int:
        """The number of readings of each sensor."""
        return -(-self.span // self.interval)

    @property
    def rows(self) -> int:
        """The number of readings in all."""
        return self.sensors * self.ticks

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.start < 0 or self.start + self.span > LAST_TIME_US:
            raise FieldError("the data must lie between the years 1970 and 2200.", "start")
        if self.rows > MAX_ROWS:
            raise FieldError(f"that makes more than {MAX_ROWS:,} rows. Shorten it.", "span")
        return self


class Group(Model):
    """What writers and readers have in common."""

    clients: Sweep[Clients] = [1]
    rate: Sweep[Rate] | None = None
    warmup: Warmup = 0


class Ingest(Group):
    """Writers. Without `batches` they load the whole dataset."""

    batch_size: Sweep[Annotated[int, BeforeValidator(count_within(1, MAX_BATCH_SIZE))]]
    batches: Sweep[Runs] | None = None


_KEYS_OF_TYPE: dict[QueryType, set[str]] = {
    "raw": set(),
    "out_of_range": {"bucket", "min", "max"},
    "aggregate": {"function"},
    "downsample": {"function", "bucket"},
    "difference": {"function", "bucket"},
}
_SENSORS_OF_TYPE = {"out_of_range": 1, "difference": 2}


class Query(Group):
    """Readers."""

    type: Annotated[QueryType, _Word]
    function: Sweep[Annotated[Function, _Word]] | None = None
    sensors: Annotated[int | list[int], PlainValidator(_sensors)] = 1
    window: Sweep[Duration]
    bucket: Sweep[Duration] | None = None
    min: Number | None = None
    max: Number | None = None
    runs: Runs = 20
    cache: Sweep[Annotated[Literal["warm", "cold"], _Word]] = ["warm"]

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        allowed = _KEYS_OF_TYPE[self.type]
        for key in sorted({"function", "bucket", "min", "max"} - allowed):
            if getattr(self, key) is not None:
                raise FieldError(f"a query of type {self.type} takes no {key}. Remove it.", key)
        if "bucket" in allowed and self.bucket is None:
            raise FieldError(f"a query of type {self.type} needs a bucket, such as 1h.")
        if "function" in allowed and self.function is None:
            self.function = ["avg"]
        if (self.min is None) != (self.max is None):
            raise FieldError("give both min and max, or neither.")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise FieldError("min is above max. Swap them.", "min")
        return self

    @model_validator(mode="after")
    def _check_sensors(self) -> Self:
        if needed := _SENSORS_OF_TYPE.get(self.type):
            if "sensors" not in self.model_fields_set:
                self.sensors = needed
            if (len(self.sensors) if isinstance(self.sensors, list) else self.sensors) != needed:
                raise FieldError(f"a query of type {self.type} takes exactly {needed}.", "sensors")
        return self


class Step(Model):
    """Writers, readers, or both at once."""

    name: Annotated[str, AfterValidator(check_name)]
    skip: Annotated[bool, BeforeValidator(units.parse_flag)] = False
    ingest: Ingest | None = None
    query: Query | None = None
    # Shorthand, moved into the groups.
    rate: Sweep[Rate] | None = Field(default=None, exclude=True)
    warmup: Warmup | None = Field(default=None, exclude=True)

    @model_validator(mode="after")
    def _check(self) -> Self:
        group: Group | None = self.ingest or self.query
        if group is None:
            raise FieldError("it needs `ingest`, `query` or both.")
        if self.rate and self.ingest and self.query:
            raise FieldError("rows or queries? Put it under `ingest` or `query`.", "rate")
        for key in ("rate", "warmup"):
            if getattr(self, key) is not None:
                if key in group.model_fields_set:
                    raise FieldError("it is given twice. Keep one.", key)
                setattr(group, key, getattr(self, key))
        query = self.query
        if query and "cold" in query.cache and (self.ingest or query.rate or query.clients != [1]):
            raise FieldError(
                "cold queries run alone, one per restart: no ingest, rate or more clients.",
                "query",
                "cache",
            )
        if query and self.ingest and query.warmup:
            raise FieldError("readers beside writers cannot warm up. Remove it.", "query", "warmup")
        return self


class Timeouts(Model):
    """Bounds on waiting. Those left out grow with the number of rows."""

    operation: Duration = 120 * units.US_PER_S
    settle: Duration | None = None
    check: Duration | None = None


class Workload(Model):
    """A workload at one scale."""

    version: Annotated[int, BeforeValidator(units.parse_count)]
    description: str | None = None
    databases: Annotated[list[str], BeforeValidator(units.parse_list)] | None = None
    repeats: Annotated[int, BeforeValidator(count_within(1, MAX_REPEATS))] = 1
    dataset: Dataset
    timeouts: Timeouts = Timeouts()
    steps: list[Step]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.version != 1:
            raise FieldError("this tsbed reads version 1 only. Upgrade tsbed.", "version")
        if all(step.skip for step in self.steps):
            raise FieldError("there is no step to run. Add one.", "steps")
        seen = set()
        for index, step in enumerate(self.steps):
            if step.name.lower() in seen:
                raise FieldError(
                    "an earlier step has this name. Rename one.", "steps", index, "name"
                )
            seen.add(step.name.lower())
        return self

    def dump(self) -> dict[str, Any]:
        """Return the workload with every default spelled out, as JSON values."""
        return self.model_dump(mode="json", exclude_none=True)
