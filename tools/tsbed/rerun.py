"""The playbook's variables that repeat a run from its folder."""

from pathlib import Path
from typing import Any

import yaml

from tsbed.errors import TsbedError
from tsbed.results import files, manifest


def workload_file(run: Path, name: str) -> Path:
    """Return where a run folder keeps a workload, as it was resolved."""
    return run / f"{name}.yml"


def save_workloads(run: Path, described: manifest.Manifest) -> None:
    """Write each workload as a file that runs by itself, under the name of its scale."""
    for name, workload in described["workloads"].items():
        scales: dict[str, object] = {"scales": {workload["scale"]: {}}} if workload["scale"] else {}
        document = workload["resolved"] | {"repeats": workload["repeats"]} | scales
        text = yaml.safe_dump(document, sort_keys=False, default_flow_style=None, width=100)
        files.write_text(workload_file(run, name), text)


def _pinned(variant: dict[str, Any], server: dict[str, Any]) -> dict[str, Any]:
    """Return a variant that spells out its settings, so that no rule set works them out anew."""
    return {
        "extends": "stock",
        "tuning": "none",
        "settings": variant["settings"] | server["settings"],
        **{key: variant[key] for key in ("schema", "source", "version", "repository", "image")},
        **{key: variant[key] for key in ("cluster", "gather", "lossy", "create") if key in variant},
    }


def variables(run: Path) -> dict[str, Any]:
    """Return the variables for the same rows, queries, variants and settings."""
    run = run.absolute()
    described = manifest.read(run)
    workloads = described["workloads"]
    for name in workloads:
        if not workload_file(run, name).is_file():
            raise TsbedError(f"{run} is incomplete: it lacks {workload_file(run, name).name}.")
    return {
        "db": list(described["variants"]),
        "tsbed_variants": {
            name: _pinned(variant, described["servers"][name])
            for name, variant in described["variants"].items()
        },
        "workload": [str(workload_file(run, name)) for name in workloads],
        "scale": next(filter(None, (workload["scale"] for workload in workloads.values())), None),
        "steps": described["variables"]["steps"],
        "seed": described["seed"],
        "rerun_of": str(run),
    }


class _LiteralDumper(yaml.SafeDumper):
    """Marks text as `!unsafe`: a run folder may come from anyone, and must not reach Jinja."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        if "{" not in data:
            return super().represent_str(data)
        return self.represent_scalar("!unsafe", data, style='"')


_LiteralDumper.add_representer(str, _LiteralDumper.represent_str)


def extra_vars(run: Path) -> str:
    """Return those variables as the argument of `-e`."""
    return yaml.dump(
        variables(run), Dumper=_LiteralDumper, default_flow_style=True, sort_keys=False
    )
