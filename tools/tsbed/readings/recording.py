"""A converted file, and what it holds once it is repeated."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tsbed import units
from tsbed.errors import TsbedError
from tsbed.workload.fields import LAST_TIME_US, MAX_ROWS, MAX_SENSORS


@dataclass(frozen=True)
class Facts:
    """What conversion learnt. `interval_us` is the median step between a sensor's readings."""

    rows: int
    ticks: int
    start_us: int
    last_us: int
    interval_us: int
    low: float
    high: float
    names: list[str]
    notes: list[str]

    @property
    def sensors(self) -> int:
        """The number of sensors with a reading."""
        return len(self.names)

    @property
    def period_us(self) -> int:
        """How far a repeat moves the file: it starts one step after the last reading."""
        return self.last_us - self.start_us + self.interval_us


@dataclass(frozen=True)
class Converted:
    """The user's file and its digest; the file that tsbench reads, and what is in it."""

    source: Path
    sha256: str
    path: Path
    facts: Facts


@dataclass(frozen=True)
class Recording:
    """A file played `laps` times in a row, with `copies` of each sensor."""

    converted: Converted
    laps: int = 1
    copies: int = 1

    def __post_init__(self) -> None:
        """Refuse repeats that leave the limits of a dataset."""
        for beyond, outcome in [
            (self.last_us >= LAST_TIME_US, "run past the year 2200"),
            (self.sensors > MAX_SENSORS, f"make more than {MAX_SENSORS:,} sensors"),
            (self.rows > MAX_ROWS, f"make more than {MAX_ROWS:,} rows"),
        ]:
            if beyond:
                raise TsbedError(f"{self.converted.source}: its repeats {outcome}. Lower 'repeat'.")

    @property
    def path(self) -> Path:
        """The converted file, named after its content."""
        return self.converted.path

    @property
    def sha256(self) -> str:
        """The digest of the user's file."""
        return self.converted.sha256

    @property
    def rows(self) -> int:
        """The number of readings."""
        return self.converted.facts.rows * self.laps * self.copies

    @property
    def sensors(self) -> int:
        """The number of sensors."""
        return self.converted.facts.sensors * self.copies

    @property
    def ticks(self) -> int:
        """The number of distinct times."""
        return self.converted.facts.ticks * self.laps

    @property
    def start_us(self) -> int:
        """The time of the first reading."""
        return self.converted.facts.start_us

    @property
    def last_us(self) -> int:
        """The time of the last reading."""
        return self.converted.facts.last_us + (self.laps - 1) * self.converted.facts.period_us

    @property
    def interval_us(self) -> int:
        """The typical step between two readings of one sensor."""
        return self.converted.facts.interval_us

    @property
    def low(self) -> float:
        """The smallest value."""
        return self.converted.facts.low

    @property
    def high(self) -> float:
        """The largest value."""
        return self.converted.facts.high

    @property
    def names(self) -> list[str]:
        """The file's sensors, by id. Sensor s is a copy of sensor s % len(names)."""
        return self.converted.facts.names

    def spec(self) -> dict[str, str | int]:
        """Return the keys of a point file's `dataset`."""
        return {"file": self.path.name, "repeat_time": self.laps, "repeat_sensors": self.copies}

    @cached_property
    def understood(self) -> list[str]:
        """How the file was read, for the user to check."""
        facts = self.converted.facts
        sensors = [f"{number} = {name!r}" for number, name in enumerate(facts.names)]
        if len(sensors) > 8:
            sensors[4:-2] = ["..."]
        lines = [
            f"File: {self.converted.source}",
            *facts.notes,
            f"Sensors: {', '.join(sensors)}",
            (
                f"Readings: {facts.rows:,}, typically every "
                f"{units.format_duration(facts.interval_us)}, from "
                f"{units.format_time(facts.start_us)} to {units.format_time(facts.last_us)}; "
                f"values from {facts.low:.15g} to {facts.high:.15g}"
            ),
        ]
        if self.rows > facts.rows:
            lines.append(
                f"Repeated: x{self.laps:,} in time, x{self.copies:,} in sensors. "
                "Exact copies compress better than real data, so sizes on disk will be too low."
            )
        return lines
