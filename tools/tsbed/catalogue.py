"""The databases that tsbed knows, and the targets (`name[@variant]`) made from them."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tsbed import paths, schemafile, sources, tuning
from tsbed.errors import TsbedError, suggest
from tsbed.workload.fields import Duration, check_name

DEFAULT = "default"
Setting = bool | int | float | str


class Variant(BaseModel):
    """Changes to the variant that it extends. A setting of null takes an inherited one away."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    extends: str = DEFAULT
    settings: dict[str, Setting | None] = {}
    layout: dict[str, Setting | None] = Field(default={}, alias="schema")
    tuning: str | None = None
    source: str | None = None
    version: str | None = None
    repository: str | None = None
    image: str | None = None
    cluster: bool | None = None
    gather: Duration | None = None
    lossy: bool | None = None
    create: list[str] | None = None
    schema_file: str | None = None


class Database(BaseModel):
    """An entry of catalogue.yml."""

    model_config = ConfigDict(extra="forbid")

    aliases: list[str] = []
    default: bool = False
    only_by_name: bool = False
    sources: sources.Offers
    driver: str
    client_packages: list[str]
    bytes_per_row: int
    rows_per_s: int
    variants: dict[str, Variant]


@cache
def databases() -> dict[str, Database]:
    """Return the catalogue."""
    entries = yaml.safe_load((paths.PACKAGE / "catalogue.yml").read_text())
    return {name: Database.model_validate(entry) for name, entry in entries.items()}


def default_names() -> list[str]:
    """Return the databases that run unless others are asked for."""
    return [name for name, database in databases().items() if database.default]


def _all_names(source: str) -> list[str]:
    return [
        name
        for name, entry in databases().items()
        if entry.default or (getattr(entry.sources, source, None) and not entry.only_by_name)
    ]


def _split(target: str) -> tuple[str, str]:
    name, _, variant = (part.strip() for part in target.lower().partition("@"))
    for database, entry in databases().items():
        if name == database or name in entry.aliases:
            try:
                return database, check_name(variant or DEFAULT)
            except ValueError as error:
                raise TsbedError(f"Variant of '{target}': {error}") from None
    raise TsbedError(f"Unknown database '{name}'. Choose from: {', '.join(databases())}, or all.")


def target_name(target: str) -> str:
    """Return a target's name as results have it."""
    database, variant = _split(target)
    return database if variant == DEFAULT else f"{database}@{variant}"


def _own_variant(target: str, definition: object) -> Variant:
    try:
        variant = Variant.model_validate(definition or {})
    except ValidationError as error:
        detail = error.errors()[0]
        key = ".".join(str(part) for part in detail["loc"][:2])
        problem = f"'{key}': {detail['msg']}."
        if detail["type"] == "extra_forbidden":
            known = [field.alias or name for name, field in Variant.model_fields.items()]
            problem = f"unknown key '{key}'. {suggest(key, known)}"
        raise TsbedError(f"tsbed_variants, {target}: {problem}") from None
    for name, value in (variant.settings | variant.layout).items():
        if not re.fullmatch(r"[A-Za-z][\w.-]*", name) or "\n" in str(value):
            raise TsbedError(f"tsbed_variants, {target}: '{name}' must be one word, on one line.")
    return variant


def _lineage(database: str, name: str, variants: Mapping[str, Variant]) -> list[Variant]:
    """Return a variant and those that it extends, `stock` first."""
    names = [name]
    while names[-1] != "stock" and names[-1] in variants:
        parent = variants[names[-1]].extends.lower()
        parent = DEFAULT if parent == database else parent.removeprefix(database).removeprefix("@")
        if parent in names:
            raise TsbedError(f"{database}@{name} extends itself. Give it `extends: stock`.")
        names.append(parent)
    if names[-1] not in variants:
        raise TsbedError(
            f"Unknown variant '{names[-1]}' of {database}. {suggest(names[-1], variants)} "
            "Your own go into tsbed_variants."
        )
    return [variants[name] for name in reversed(names)]


def _resolve(
    database: str, variant: str, variants: Mapping[str, Variant], origin: Mapping[str, str | None]
) -> dict[str, Any]:
    name = target_name(f"{database}@{variant}")
    target: dict[str, Any] = {"name": name, "database": database, "settings": {}, "schema": {}}
    target |= {"tuning": "none", "version": None, "image": None, **origin}
    for layer in _lineage(database, variant, variants):
        target["settings"] |= layer.settings
        target["schema"] |= layer.layout
        target |= layer.model_dump(exclude={"extends", "settings", "layout"}, exclude_none=True)
        if path := target.pop("schema_file", None):
            target["create"] = schemafile.statements(Path(path).expanduser())

    known = databases()[database].variants["stock"].layout
    for key in target["schema"].keys() - known.keys():
        raise TsbedError(f"{name}: unknown key '{key}' in its schema. {suggest(key, known)}")
    target["schema"] = {k: v for k, v in (known | target["schema"]).items() if v is not None}
    rules = ["none", *tuning.RULES]
    if target["tuning"] not in rules:
        raise TsbedError(f"{name}: unknown tuning. {suggest(target['tuning'], rules)}")
    return target | sources.settle(target, databases()[database].sources)


def targets(
    names: list[str], own: Mapping[str, object], source: str, repository: str | None = None
) -> list[dict[str, Any]]:
    """Resolve target names. `own` holds an inventory's variants, which win over shipped ones."""
    variants = {name: dict(database.variants) for name, database in databases().items()}
    for target, definition in own.items():
        database, variant = _split(target)
        variants[database][variant] = _own_variant(target, definition)
    wanted = [
        _split(target)
        for name in names
        for target in (_all_names(source) if name.lower() == "all" else [name])
    ]
    origin = {"source": source, "repository": repository}
    resolved = [
        _resolve(database, variant, variants[database], origin)
        for database, variant in dict.fromkeys(wanted)
    ]
    sources.check_side_by_side(resolved, {name: e.sources for name, e in databases().items()})
    return resolved
