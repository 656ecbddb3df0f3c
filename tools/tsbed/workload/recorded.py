"""`dataset: {file: ...}`: the user's own readings in place of generated ones."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, ValidationInfo, field_validator, model_validator

from tsbed.readings import cache
from tsbed.readings.options import Options
from tsbed.readings.recording import Recording
from tsbed.workload.fields import MAX_ROWS, MAX_SENSORS, Duration, FieldError, Model, count_within

Sensors = Annotated[int, BeforeValidator(count_within(1, MAX_SENSORS))]


class Repeat(Model):
    """How often to repeat the file, or what size to reach with whole repeats."""

    time: Annotated[int, BeforeValidator(count_within(1, MAX_ROWS))] | None = None
    sensors: Sensors | None = None
    to_span: Duration | None = None
    to_sensors: Sensors | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.time and self.to_span:
            raise FieldError("'time' and 'to_span' say the same thing. Keep one.", "to_span")
        if self.sensors and self.to_sensors:
            raise FieldError(
                "'sensors' and 'to_sensors' say the same thing. Keep one.", "to_sensors"
            )
        return self


class Recorded(Options):
    """A CSV or Parquet file. Validation does not read it."""

    file: str
    repeat: Repeat = Repeat()

    @field_validator("file")
    @classmethod
    def _absolute(cls, file: str, info: ValidationInfo) -> str:
        if not file or "\0" in file:
            raise ValueError("give the path of a CSV or Parquet file.")
        try:
            path = Path(file).expanduser()
        except RuntimeError:
            path = Path(file)
        return str(Path((info.context or {}).get("folder", ""), path).absolute())

    @field_validator("repeat", mode="before")
    @classmethod
    def _plain_count(cls, repeat: object) -> object:
        return {"time": repeat} if isinstance(repeat, str | int) else repeat

    def recording(self) -> Recording:
        """Return the readings, converted on first use and repeated as asked."""
        options = Options.model_validate(self.model_dump(include=set(Options.model_fields)))
        converted = cache.converted(Path(self.file), options)
        repeat, facts = self.repeat, converted.facts
        return Recording(
            converted,
            laps=repeat.time or -(-(repeat.to_span or 1) // facts.period_us),
            copies=repeat.sensors or -(-(repeat.to_sensors or 1) // facts.sensors),
        )
