"""Finds a workload, applies a scale, and turns a fault into file, line and remedy."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from tsbed import paths
from tsbed.errors import TsbedError, suggest
from tsbed.workload import schema
from tsbed.workload.dataset import Data, opened
from tsbed.workload.document import Section, read_document
from tsbed.workload.points import Point, expand
from tsbed.workload.recorded import Recorded

DEFAULT_SCALE = "quick"
_SECTIONS = {"dataset", "timeouts", "steps", "ingest", "query", "capacity", "score"}

Location = Sequence[str | int]


@dataclass(frozen=True)
class Loaded:
    """A valid workload at one scale; `scale` is None where it runs as written."""

    name: str
    path: Path
    scale: str | None
    workload: schema.Workload
    points: list[Point]

    @cached_property
    def dataset(self) -> Data:
        """The rows of the steps that do not change them."""
        return opened(self.workload.dataset)

    @property
    def reference(self) -> str:
        """What to give as `workload` to find it again, from any folder."""
        return self.name if self.path.parent == paths.WORKLOADS else str(self.path)


def find(name: str) -> Path:
    """Return the file of a shipped workload, or else the path as given."""
    shipped = {path.stem: path for path in sorted(paths.WORKLOADS.glob("*.yml"))}
    path = shipped.get(name.lower(), Path(name).expanduser())
    if not path.exists():
        raise TsbedError(
            f"There is no workload '{name}': no such file, and no shipped one of that name. "
            + suggest(name, shipped)
        )
    return path.absolute()


def _with_scale(path: Path, base: Section, name: str, scale: object) -> Section:
    """Lay a scale over the file. Its `steps`, if a map, are matched by name."""
    if scale is None:
        return base
    if not isinstance(scale, Section):
        raise TsbedError(f"{path}:{base.line}: scale '{name}' must be a mapping of keys.")
    merged = base.merged(scale)
    changes, steps = scale.get("steps"), base.get("steps")
    if isinstance(changes, Section) and isinstance(steps, list):
        steps = merged["steps"] = list(steps)
        index = {
            str(step.get("name")).lower(): i
            for i, step in enumerate(steps)
            if isinstance(step, Section)
        }
        for step, change in changes.items():
            where = f"{path}:{changes.lines[step]}: "
            if step not in index:
                raise TsbedError(
                    f"{where}unknown step '{step}' in scale '{name}'. {suggest(step, index)}"
                )
            if not isinstance(change, Section):
                raise TsbedError(f"{where}step '{step}' must be a mapping of keys.")
            steps[index[step]] = steps[index[step]].merged(change)
    return merged


def _place(document: Section, location: Location) -> str:
    steps = document.get("steps")
    if len(location) > 1 and isinstance(location[1], int) and isinstance(steps, list):
        step = steps[location[1]] if location[0] == "steps" else None
        name = step.get("name") if isinstance(step, Section) else None
        return f"step '{name}'" if name else f"step {location[1] + 1}"
    return f"'{location[0]}'" if location and location[0] in _SECTIONS else "the workload"


def _subject(document: Section, location: Location) -> str:
    keys = [part for part in location if isinstance(part, str)]
    place = _place(document, location)
    return f"'{keys[-1]}' in {place}" if keys and keys[-1] not in _SECTIONS else place


def _fault(path: Path, document: Section, location: Location, problem: str) -> TsbedError:
    subject = _subject(document, location)
    return TsbedError(f"{path}:{document.line_of(location)}: {subject}: {problem}")


def _models_in(annotation: object) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for part in get_args(annotation) for model in _models_in(part)]


def _known_keys(document: Section, location: Location) -> list[str]:
    models: list[type[BaseModel]] = [schema.Workload]
    for key in (part for part in location if isinstance(part, str)):
        fields = [model.model_fields[key] for model in models if key in model.model_fields]
        models = [model for field in fields for model in _models_in(field.annotation)]
    if list(location) == ["dataset"]:
        dataset = document["dataset"]
        if isinstance(dataset, Section) and "file" in dataset:
            return list(Recorded.model_fields)
        return [*schema.Dataset.model_fields, "file"]
    return [key for model in models for key in model.model_fields] + ["scales"] * (not location)


def _explain(path: Path, document: Section, detail: ErrorDetails) -> TsbedError:
    location, context = detail["loc"], detail.get("ctx", {})
    if detail["type"] in {"extra_forbidden", "missing"}:
        *parents, key = location
        where = f"{path}:{document.line_of(location)}: "
        subject = _subject(document, parents)
        if detail["type"] == "missing":
            return TsbedError(f"{where}{subject} lacks '{key}'. Add it.")
        known = _known_keys(document, parents)
        return TsbedError(f"{where}unknown key '{key}' in {subject}. {suggest(str(key), known)}")
    if detail["type"] == "value_error":
        cause = context["error"]
        return _fault(path, document, [*location, *getattr(cause, "location", ())], str(cause))
    if detail["type"] == "literal_error":
        word = str(detail["input"])
        remedy = suggest(word, re.findall(r"'(\w+)'", context["expected"]))
        return _fault(path, document, location, f"unknown value '{word}'. {remedy}")
    expected = {
        "model_type": "a mapping of keys",
        "dict_type": "a mapping of keys",
        "list_type": "a list",
    }.get(detail["type"], "text")
    return _fault(path, document, location, f"expected {expected}.")


def _faults(document: Section) -> list[ErrorDetails]:
    try:
        schema.Workload.model_validate(document)
    except ValidationError as error:
        return error.errors()
    return []


def _choose_scale(path: Path, scales: Section, wanted: str | None) -> str | None:
    if not scales or (wanted is None and DEFAULT_SCALE not in scales):
        return None
    name = DEFAULT_SCALE if wanted is None else wanted.strip().lower()
    if name not in scales:
        raise TsbedError(f"{path}:{scales.line}: unknown scale '{wanted}'. {suggest(name, scales)}")
    return name


def load(name: str, scale: str | None = None) -> Loaded:
    """Load a workload by name or path. Without a scale it is `quick`, if the file has that."""
    path = find(name)
    base = read_document(path)
    scales = base.pop("scales", None) or Section(base.line)
    if not isinstance(scales, Section):
        raise TsbedError(f"{path}:{base.lines['scales']}: 'scales' must map names to changes.")
    documents: dict[str | None, Section] = {None: base}
    documents |= {key: _with_scale(path, base, key, changes) for key, changes in scales.items()}
    scale = _choose_scale(path, scales, scale)

    # A misspelt key comes first, in whichever scale: it usually explains the other faults.
    for document in documents.values():
        for detail in _faults(document):
            if detail["type"] == "extra_forbidden":
                raise _explain(path, document, detail)
    document = documents[scale]
    try:
        workload = schema.Workload.model_validate(document, context={"folder": path.parent})
        points = expand(workload)
    except ValidationError as error:
        raise _explain(path, document, error.errors()[0]) from None
    except schema.FieldError as error:
        raise _fault(path, document, error.location, str(error)) from None
    plain_name = re.sub(r"[^\w .-]", "_", path.stem).strip(" ._-") or "workload"
    return Loaded(plain_name, path, scale, workload, points)
