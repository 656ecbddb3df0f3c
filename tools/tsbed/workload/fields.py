"""The kinds of value that a workload holds, their limits, and the base of its models."""

import re
from collections.abc import Callable
from typing import Annotated, TypeVar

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
            f"'{name}' cannot be a name. Use up to 64 ASCII letters, digits and _.-, "
            "starting with a letter or digit."
        )
    return name


def read_duration(value: object) -> int:
    """Read a duration of at most a hundred years."""
    duration = units.parse_duration(value)
    if duration > MAX_DURATION_US:
        raise ValueError(f"'{value}' is longer than a hundred years. Shorten it.")
    return duration


def count_or_duration(most: int, multiples: str) -> Callable[[object], int | str]:
    """Return a reader of a count from 0, perhaps with such a letter, or of a duration, as text."""

    def read(value: object) -> int | str:
        text = str(value).strip()
        if re.fullmatch(rf"[\d._,+-]+([eE][\d+-]+)? ?[{multiples}]?", text):
            return count_within(0, most)(text)
        return re.sub("m$", "min", units.format_duration(read_duration(text)))

    return read


def _rate(value: object) -> float:
    rate = units.parse_number(str(value).removesuffix("/s"))
    if rate <= 0:
        raise ValueError(f"{value} is not above zero. Leave it out to run as fast as possible.")
    return float(rate)


def read_sensors(value: object) -> int | list[int]:
    """Read how many sensors to draw, or a list of their ids."""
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


Word = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
Sweep = Annotated[list[T], BeforeValidator(_as_list), AfterValidator(_distinct)]
Duration = Annotated[int, BeforeValidator(read_duration), PlainSerializer(units.format_duration)]
Time = Annotated[int, BeforeValidator(units.parse_time), PlainSerializer(units.format_time)]
Number = Annotated[float, BeforeValidator(lambda value: float(units.parse_number(value)))]
Rate = Annotated[float, BeforeValidator(_rate)]
Clients = Annotated[int, BeforeValidator(count_within(1, MAX_CLIENTS))]
Runs = Annotated[int, BeforeValidator(count_within(1, MAX_RUNS))]
Warmup = Annotated[int | str, PlainValidator(count_or_duration(MAX_RUNS, "kKmMgG"))]
Flag = Annotated[bool, BeforeValidator(units.parse_flag)]


class Model(BaseModel):
    """Refuses unknown keys, and takes a key without a value as not given."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _drop_empty(cls, data: object) -> object:
        if isinstance(data, dict):
            return {k: v for k, v in data.items() if v is not None or k not in cls.model_fields}
        return data


class Group(Model):
    """What writers and readers have in common."""

    clients: Sweep[Clients] = Field(default=[1])
    rate: Sweep[Rate] | None = None
    warmup: Warmup = 0
