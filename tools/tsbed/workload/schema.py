"""What a workload may say. A dump of these models is itself a valid workload."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from tsbed import catalogue, units
from tsbed.errors import TsbedError
from tsbed.workload.dataset import AnyDataset, Dataset, DatasetChanges
from tsbed.workload.fields import (
    MAX_REPEATS,
    MAX_SEED,
    Duration,
    FieldError,
    Flag,
    Group,
    Model,
    Rate,
    Sweep,
    Warmup,
    check_name,
    count_within,
)
from tsbed.workload.ingest import Capacity, Ingest
from tsbed.workload.query import Query
from tsbed.workload.score import Score

__all__ = [
    "MAX_REPEATS",
    "MAX_SEED",
    "Dataset",
    "FieldError",
    "Group",
    "Ingest",
    "Model",
    "Query",
    "Step",
    "Timeouts",
    "Workload",
    "check_name",
    "count_within",
]


def _targets(value: object) -> list[str]:
    names = units.parse_list(value)
    try:
        for name in names:
            if name.lower() != "all":
                catalogue.target_name(name)
    except TsbedError as error:
        raise ValueError(str(error)) from None
    return names


class Step(Model):
    """Writers, readers, or both at once."""

    name: Annotated[str, AfterValidator(check_name)]
    skip: Flag = False
    dataset: DatasetChanges | None = None
    capacity: Capacity | None = None
    ingest: Ingest | None = None
    query: Query | None = None
    # Shorthand, moved into the groups.
    rate: Sweep[Rate] | None = Field(default=None, exclude=True)
    warmup: Warmup | None = Field(default=None, exclude=True)

    @model_validator(mode="after")
    def _check(self) -> Self:
        group: Group | None = self.ingest or self.query
        if self.capacity and not self.ingest:
            raise FieldError("a search needs `ingest` beside it, for its clients and batches.")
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

    @model_validator(mode="after")
    def _check_pace(self) -> Self:
        for name, group in [("ingest", self.ingest), ("query", self.query)]:
            if group and isinstance(group.warmup, str) and not group.rate:
                raise FieldError("a time needs a `rate`. Else give a count.", name, "warmup")
        if not self.capacity:
            return self
        for key in ("rate", "batches", "timestamps", "warmup"):
            if getattr(self.ingest, key):
                raise FieldError("a capacity search has no use for it. Remove it.", "ingest", key)
        if self.query and not self.query.rate:
            raise FieldError("beside a capacity search, queries need a `rate`.", "query")
        if self.query and not self.capacity.preload:
            raise FieldError("queries need rows from the start. Add `preload`.", "capacity")
        if self.capacity.query_p99 and not self.query:
            raise FieldError("there is no `query` for it to limit.", "capacity", "query_p99")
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
    databases: Annotated[list[str], BeforeValidator(_targets)] | None = None
    repeats: Annotated[int, BeforeValidator(count_within(1, MAX_REPEATS))] = 1
    dataset: AnyDataset
    timeouts: Timeouts = Timeouts()
    steps: list[Step]
    score: Score | None = None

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
        if self.score:
            self.score.check_steps([step.name for step in self.steps])
            self.score.check_targets()
        return self

    def dump(self) -> dict[str, Any]:
        """Return the workload with every default spelled out, as JSON values."""
        return self.model_dump(mode="json", exclude_none=True)
