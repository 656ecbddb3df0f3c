"""A step's `ingest`, and its `capacity`: how rows are written."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, PlainValidator, model_validator

from tsbed import units
from tsbed.workload.fields import (
    MAX_BATCH_SIZE,
    MAX_ROWS,
    Duration,
    FieldError,
    Group,
    Model,
    Rate,
    Runs,
    Sweep,
    count_or_duration,
    count_within,
)

AUTO: Literal["auto"] = "auto"
_count = count_within(1, MAX_BATCH_SIZE)


def _batch_size(value: object) -> int | Literal["auto"]:
    return AUTO if str(value).lower() == AUTO else _count(value)


def _share(value: object) -> float:
    text = str(value).strip()
    share = units.parse_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not 0 < share <= 1:
        raise ValueError(f"{value} is no share. Write it as 20% or 0.2.")
    return float(share)


def _preload(value: object) -> int | str:
    word = str(value).lower()
    if word in {"all", "true", "yes"}:
        return "all"
    return 0 if word in {"false", "no"} else count_or_duration(MAX_ROWS, "kKMgG")(value)


Share = Annotated[float, BeforeValidator(_share)]


class Late(Model):
    """Readings that arrive after newer ones, by `lag` on average."""

    share: Share
    lag: Duration


class Ingest(Group):
    """Writers. Without `batches` they load the whole dataset."""

    batch_size: Sweep[Annotated[int | Literal["auto"], PlainValidator(_batch_size)]] | None = None
    timestamps: Sweep[Annotated[int, BeforeValidator(_count)]] | None = None
    batches: Sweep[Runs] | None = None
    late: Late | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.batch_size and self.timestamps:
            raise FieldError("it says how large a batch is, as batch_size does.", "timestamps")
        if not (self.batch_size or self.timestamps):
            raise FieldError("it lacks 'batch_size'. Add it, or `timestamps` of one device.")
        if self.late and not self.timestamps:
            raise FieldError("devices are late: use `timestamps` in place of batch_size.", "late")
        if AUTO in (self.batch_size or []) and self.batches:
            raise FieldError("with batch_size auto, targets would get different rows.", "batches")
        return self


class Capacity(Model):
    """The search for the highest fixed rate of writing that stays within some limits."""

    write_p99: Duration = units.US_PER_S
    query_p99: Duration | None = None
    trial: Duration = 10 * units.US_PER_S
    hold: Duration = 60 * units.US_PER_S
    precision: Share = 0.1
    max_rate: Rate | None = None
    preload: Annotated[int | str, PlainValidator(_preload)] = 0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.hold < self.trial:
            raise FieldError("it confirms a trial, so it must be at least as long.", "hold")
        if self.precision < 0.01:
            raise FieldError("no machine repeats so closely. Use 1% or more.", "precision")
        return self
