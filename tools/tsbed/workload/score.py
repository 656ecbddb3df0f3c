"""The workload's `score`: what each cost of a step counts for in the report."""

from collections.abc import Collection
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from tsbed import catalogue, units
from tsbed.errors import TsbedError, suggest
from tsbed.workload.fields import FieldError, Model


def read_amount(value: object) -> float:
    """Read a weight or a difficulty."""
    amount = units.parse_number(value)
    if amount < 0:
        raise ValueError(f"{value} is below zero. Use 0 or more.")
    return float(amount)


Amount = Annotated[float, BeforeValidator(read_amount)]


class Weights(Model):
    """Only their proportions matter. 0 leaves a cost out."""

    server_cpu: Amount = 3.0
    server_memory: Amount = 1.0
    server_io: Amount = 2.0
    client_cpu: Amount = 3.0
    client_memory: Amount = 1.0
    network: Amount = 2.0
    disk: Amount = 1.0
    difficulty: Amount = 1.0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not any(weight for _, weight in self):
            raise FieldError("every weight is 0. Raise at least one.")
        return self


class Score(Model):
    """Without `steps`, all are scored. `difficulty` is a judgement, by target or by database."""

    steps: Annotated[list[str], BeforeValidator(units.parse_list)] | None = None
    weights: Weights = Weights()
    difficulty: dict[str, Amount] = Field(default_factory=dict)

    def check_steps(self, names: Collection[str]) -> None:
        """Spell the steps as the workload does, and refuse one that it does not have."""
        spelled = {name.lower(): name for name in names}
        for step in self.steps or []:
            if step.lower() not in spelled:
                problem = f"there is no step '{step}' to score. {suggest(step, names)}"
                raise FieldError(problem, "score", "steps")
        self.steps = self.steps and [spelled[step.lower()] for step in self.steps]

    def check_targets(self) -> None:
        """Spell the targets as results do, so that no difficulty is passed over in silence."""
        named: dict[str, float] = {}
        for target, difficulty in self.difficulty.items():
            try:
                name = catalogue.target_name(target)
            except TsbedError as error:
                raise FieldError(str(error), "score", "difficulty", target) from None
            if named.setdefault(name, difficulty) != difficulty:
                raise FieldError(
                    f"{name} has one already. Keep one.", "score", "difficulty", target
                )
        self.difficulty = named
