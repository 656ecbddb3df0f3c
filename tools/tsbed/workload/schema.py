"""What a workload may say. A dump of these models is itself a valid workload."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, model_validator

from tsbed import units
from tsbed.workload.fields import (
    LAST_TIME_US,
    MAX_BATCH_SIZE,
    MAX_REPEATS,
    MAX_ROWS,
    MAX_SEED,
    MAX_SENSORS,
    Clients,
    Duration,
    FieldError,
    Model,
    Number,
    Rate,
    Runs,
    Sweep,
    Time,
    Warmup,
    Word,
    check_name,
    count_within,
    read_sensors,
)

__all__ = ["MAX_REPEATS", "MAX_SEED", "FieldError", "Model", "check_name", "count_within"]

QueryType = Literal["raw", "out_of_range", "aggregate", "downsample", "difference"]
Function = Literal["avg", "stddev", "min", "max", "sum", "count"]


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

    clients: Sweep[Clients] = Field(default=[1])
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

    type: Annotated[QueryType, Word]
    function: Sweep[Annotated[Function, Word]] | None = None
    sensors: Annotated[int | list[int], PlainValidator(read_sensors)] = 1
    window: Sweep[Duration]
    bucket: Sweep[Duration] | None = None
    min: Number | None = None
    max: Number | None = None
    runs: Runs = 20
    cache: Sweep[Annotated[Literal["warm", "cold"], Word]] = Field(default=["warm"])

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
