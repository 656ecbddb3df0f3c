"""From the playbook's variables to a validated plan. Nothing here touches a host."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from tsbed import catalogue, units
from tsbed.errors import TsbedError, suggest
from tsbed.readings.recording import Recording
from tsbed.workload import load, schema
from tsbed.workload.dataset import Replay

T = TypeVar("T")


@dataclass(frozen=True)
class Plan:
    """What a run will do. Each workload holds only the points of the chosen steps."""

    workloads: list[load.Loaded]
    targets: list[dict[str, Any]]
    repeats: dict[str, int]
    seed: int

    @property
    def most_clients(self) -> int:
        """The most connections that a server must take at once."""
        return max(point.clients for loaded in self.workloads for point in loaded.points)

    def recordings(self) -> dict[str, Recording]:
        """Return the users' files, by the workload that replays them."""
        datasets = {loaded.name: loaded.dataset for loaded in self.workloads}
        return {name: data.recording for name, data in datasets.items() if isinstance(data, Replay)}

    def client_needs(self) -> dict[str, list[str]]:
        """Return the drivers to build and their packages: the usual ones, and those asked for."""
        names = [*catalogue.default_names(), *(target["database"] for target in self.targets)]
        entries = [catalogue.databases()[name] for name in names]
        return {
            "client_drivers": sorted({entry.driver for entry in entries}),
            "client_packages": sorted({name for e in entries for name in e.client_packages}),
            "recordings": sorted({str(each.path) for each in self.recordings().values()}),
        }

    def substance(self) -> dict[str, Any]:
        """Return all that decides which rows and queries go to which servers, as JSON values."""
        files = {name: {"file_sha256": each.sha256} for name, each in self.recordings().items()}
        return {
            "seed": self.seed,
            "workloads": {
                loaded.name: {
                    "resolved": loaded.workload.dump(),
                    "scale": loaded.scale,
                    "repeats": self.repeats[loaded.name],
                    "points": [[point.step.name, point.label] for point in loaded.points],
                    **files.get(loaded.name, {}),
                }
                for loaded in self.workloads
            },
            "variants": {target["name"]: target for target in self.targets},
        }


def given(variables: Mapping[str, Any], name: str, read: Callable[[Any], T], default: T) -> T:
    """Read a playbook variable; one that is unset or empty takes the default."""
    value = variables.get(name)
    if value is None or value in ("", []):
        return default
    try:
        return read(value)
    except ValueError as error:
        raise TsbedError(f"{name}: {error}") from None


def _names(value: object) -> list[str]:
    names = units.parse_list(value)
    if not names:
        raise ValueError(f"'{value}' names nothing.")
    return names


def _only_steps(workloads: list[load.Loaded], steps: list[str]) -> list[load.Loaded]:
    known = dict.fromkeys(p.step.name.lower() for loaded in workloads for p in loaded.points)
    wanted = [step.lower() for step in steps]
    if not wanted or (wanted == ["all"] and "all" not in known):
        return workloads
    for step in wanted:
        if step not in known:
            raise TsbedError(
                f"steps: there is no step '{step}' at this scale. {suggest(step, known)}"
            )
    chosen = [
        replace(loaded, points=[p for p in loaded.points if p.step.name.lower() in wanted])
        for loaded in workloads
    ]
    return [loaded for loaded in chosen if loaded.points]


def make_plan(variables: Mapping[str, Any]) -> Plan:
    """Validate `db`, `workload`, `scale`, `steps`, `repeats`, `seed`, `source` and the variants."""
    scale: str | None = given(variables, "scale", str, None)
    workloads = [load.load(name, scale) for name in given(variables, "workload", _names, ["scits"])]
    names = [loaded.name for loaded in workloads]
    for name in names:
        if names.count(name) > 1:
            raise TsbedError(f"workload: two are named '{name}'. Rename one file, or list it once.")
    workloads = _only_steps(workloads, given(variables, "steps", _names, []))

    usual = [
        db for loaded in workloads for db in loaded.workload.databases or catalogue.default_names()
    ]
    variants = variables.get("tsbed_variants") or {}
    if not isinstance(variants, Mapping):
        raise TsbedError("tsbed_variants must map names such as postgresql@mine to variants.")
    source = given(variables, "source", lambda value: str(value).strip().lower(), "portable")
    repository: str | None = given(variables, "repository", lambda v: str(v).strip().lower(), None)
    repeats: int | None = given(
        variables, "repeats", schema.count_within(1, schema.MAX_REPEATS), None
    )
    return Plan(
        workloads=workloads,
        targets=catalogue.targets(
            given(variables, "db", _names, usual), variants, source, repository
        ),
        repeats={loaded.name: repeats or loaded.workload.repeats for loaded in workloads},
        seed=given(variables, "seed", schema.count_within(0, schema.MAX_SEED), 1),
    )
