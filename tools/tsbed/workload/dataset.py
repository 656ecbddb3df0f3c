"""A workload's `dataset`: generated rows, or a user's file, and the size of either."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ValidationInfo, model_validator

from tsbed import units
from tsbed.readings.recording import Recording
from tsbed.workload.fields import (
    LAST_TIME_US,
    MAX_ROWS,
    MAX_SENSORS,
    Duration,
    FieldError,
    Model,
    Sweep,
    Time,
    Word,
    count_within,
)
from tsbed.workload.recorded import Recorded

Count = Annotated[int, BeforeValidator(count_within(1, MAX_SENSORS))]
Values = Annotated[Literal["uniform", "walk", "sine", "steps", "cycle"], Word]


class Burst(Model):
    """Each interval begins with several readings in quick succession."""

    readings: Count
    gap: Duration = units.US_PER_S


class Dataset(Model):
    """One reading per sensor at every tick of [start, start + span)."""

    sensors: Count
    start: Time = units.parse_time("2022-01-01")
    interval: Duration
    span: Duration
    burst: Burst | None = None
    devices: Count | None = None
    values: Values | None = None

    @property
    def ticks(self) -> int:
        """The number of readings of each sensor."""
        return self.ticks_in(self.span)

    @property
    def rows(self) -> int:
        """The number of readings in all."""
        return self.sensors * self.ticks

    @property
    def step_us(self) -> float:
        """The mean time between two readings of a sensor."""
        return self.interval / self.ticks_in(self.interval)

    @property
    def device_sensors(self) -> int:
        """The sensors of one device. Without `devices`, all are on one."""
        return self.sensors // (self.devices or 1)

    def ticks_in(self, duration: int) -> int:
        """Return how many readings each sensor has in the intervals that begin within a time."""
        return -(-duration // self.interval) * (self.burst.readings if self.burst else 1)

    def rows_in(self, duration: int) -> int:
        """Return how many rows make up so much time."""
        return self.sensors * self.ticks_in(duration)

    def span_of(self, rows: int) -> int:
        """Return the time that the first rows cover in whole."""
        return rows // self.rows_in(self.interval) * self.interval

    def spec(self, seed: int) -> dict[str, Any]:
        """Return a point file's `dataset`."""
        spec: dict[str, Any] = {
            "seed": seed,
            "sensors": self.sensors,
            "ticks": self.ticks,
            "start_us": self.start,
            "interval_us": self.interval,
        }
        if self.burst:
            spec |= {"burst": self.burst.readings, "gap_us": self.burst.gap}
        if self.devices:
            spec["device_sensors"] = self.device_sensors
        if self.values:
            spec["values"] = self.values
        return spec

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.start < 0 or self.start + self.span > LAST_TIME_US:
            raise FieldError("the data must lie between the years 1970 and 2200.", "start")
        if self.rows > MAX_ROWS:
            raise FieldError(f"that makes more than {MAX_ROWS:,} rows. Shorten it.", "span")
        if self.burst and (self.burst.readings - 1) * self.burst.gap >= self.interval:
            raise FieldError("it does not end within the interval. Shorten its gap.", "burst")
        if self.sensors % (self.devices or 1):
            raise FieldError(
                f"{self.sensors:,} sensors do not divide among {self.devices:,} devices. "
                "`sensors` counts those of all devices together.",
                "devices",
            )
        return self


class DatasetChanges(Model):
    """What a step lays over the workload's dataset."""

    sensors: Sweep[Count] | None = None
    interval: Duration | None = None
    span: Duration | None = None
    burst: Burst | None = None
    devices: Count | None = None
    values: Values | None = None

    def over(self, base: Dataset) -> list[Dataset]:
        """Return a dataset for each number of sensors."""
        keys = base.model_dump() | self.model_dump(exclude_none=True)
        return [
            Dataset.model_validate(keys | {"sensors": count})
            for count in self.sensors or [base.sensors]
        ]


@dataclass(frozen=True)
class Replay:
    """A user's file in the terms of a Dataset. Its rows are taken to be evenly spread."""

    recording: Recording

    @property
    def sensors(self) -> int:
        """The number of sensors."""
        return self.recording.sensors

    @property
    def rows(self) -> int:
        """The number of readings."""
        return self.recording.rows

    @property
    def span(self) -> int:
        """From the first reading to one step after the last."""
        return self.recording.last_us - self.recording.start_us + self.recording.interval_us

    @property
    def step_us(self) -> float:
        """The mean time between two readings of a sensor."""
        return self.span * self.sensors / self.rows

    def rows_in(self, duration: int) -> int:
        """Return how many rows make up so much time."""
        return -(-self.rows * duration // self.span)

    def span_of(self, rows: int) -> int:
        """Return the time that the first rows cover."""
        return self.span * rows // self.rows

    def spec(self, seed: int) -> dict[str, Any]:
        """Return a point file's `dataset`. tsbench reads the sizes from the file itself."""
        sizes = {"sensors": self.sensors, "interval_us": max(1, round(self.step_us))}
        return {"seed": seed, **self.recording.spec(), **sizes}


def _either(value: object, info: ValidationInfo) -> Dataset | Recorded:
    recorded = isinstance(value, Recorded) or (isinstance(value, dict) and "file" in value)
    return (Recorded if recorded else Dataset).model_validate(value, context=info.context)


AnyDataset = Annotated[Dataset | Recorded, BeforeValidator(_either)]
Data = Dataset | Replay


def opened(dataset: Dataset | Recorded) -> Data:
    """Return what a dataset holds. A file is converted on first use."""
    return Replay(dataset.recording()) if isinstance(dataset, Recorded) else dataset
