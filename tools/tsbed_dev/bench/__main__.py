"""Measures every ratio, prints them against their targets, and writes bench.json."""

import os
import tempfile
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from tsbed import catalogue, units
from tsbed.results import files
from tsbed.results.table import grid, render
from tsbed_dev import harness
from tsbed_dev.bench import overhead, tsbs
from tsbed_dev.bench.database import Bench, Effort, Pair
from tsbed_dev.harness import Json

TSBS_ROWS = 500_000
# The bound of each measure, and whether it is a floor.
TARGETS = {
    "ceiling_ratio": (0.9, True),
    "tsbs_cpu_ratio": (1 / 25, False),
    "dry_run_headroom": (10, True),
    "memory_growth": (1.1, False),
    "verify_share": (0.25, False),
    "overhead_s_per_point": (1, False),
}
# For a database whose rows can only be checked by reading them back as text.
EXCEPTIONS = {"verify_share.influxdb": (1.5, False)}

Samples = dict[str, list[Pair]]


def _ratio(pairs: list[Pair]) -> float:
    return median(ours / theirs for ours, theirs in pairs)


def _measure_database(name: str, program: Path, effort: Effort) -> Samples:
    typer.echo(f"Measuring {name}")
    with harness.serving(name) as service, tempfile.TemporaryDirectory() as folder:
        bench = Bench(harness.Tsbench(program, Path(folder)), service, effort)
        samples = {"ceiling_ratio": bench.ceiling(), "verify_share": bench.verify_share()}
        samples["dry_run_headroom"] = bench.headroom(max(map(max, samples["ceiling_ratio"])))
        samples["memory_growth"] = bench.memory()
        if binaries := os.environ.get("TSBS_BIN"):
            samples["tsbs_cpu_ratio"] = bench.against_tsbs(Path(binaries).absolute(), TSBS_ROWS)
    return samples


def _line(key: str, pairs: list[Pair]) -> list[str]:
    bound, floor = EXCEPTIONS.get(key) or TARGETS[key.partition(".")[0]]
    ratios = sorted(ours / theirs for ours, theirs in pairs)
    met = _ratio(pairs) >= bound if floor else _ratio(pairs) <= bound
    return [
        key,
        units.format_figure(_ratio(pairs)),
        " to ".join(map(units.format_figure, (ratios[0], ratios[-1]))) if ratios[1:] else "",
        f"{'>=' if floor else '<='} {bound:g}",
        "met" if met else "MISSED",
    ]


def _document(samples: Samples) -> Json:
    """Return each ratio under its key, nested at the dot, and the pairs behind them."""
    document: Json = dict.fromkeys(TARGETS)
    for key, pairs in samples.items():
        measure, _, name = key.partition(".")
        ratio = _ratio(pairs)
        document[measure] = (document[measure] or {}) | {name: ratio} if name else ratio
    return document | {"pairs": samples}


def main(  # noqa: PLR0913
    *,
    db: Annotated[str, typer.Option(help="Databases, as a comma list.")] = "",
    pairs: Annotated[int, typer.Option(min=1)] = 5,
    seconds: Annotated[float, typer.Option(help="Roughly how long one load lasts.")] = 3,
    scale: Annotated[str, typer.Option(help="Of the run whose overhead is measured.")] = "quick",
    steps: Annotated[str, typer.Option(help="Of that run, as a comma list.")] = "",
    output: Path = Path("results/bench.json"),
) -> None:
    """Measure the instrument. Set TSBS_BIN to a folder of TSBS's binaries to compare with it."""
    names = units.parse_list(db) or catalogue.default_names()
    variables: Json = {"db": names, "scale": scale, "steps": steps}
    by_database = {}
    with tempfile.TemporaryDirectory() as folder:
        typer.echo("Provisioning")
        provision = variables | {"tsbed_variants": tsbs.variants()}
        harness.must(harness.playbook_command(provision, "playbooks/provision.yml"))
        program = harness.build_tsbench(Path(folder, "build"))
        for name in names:
            by_database[name] = _measure_database(name, program, Effort(pairs, seconds))
        typer.echo(f"Measuring the playbook's overhead at scale {scale}")
        playbook = overhead.measure(provision, Path(folder))

    samples: Samples = {}
    for measure in TARGETS:
        found = {name: taken[measure] for name, taken in by_database.items() if measure in taken}
        if measure == "memory_growth":
            samples[measure] = max(found.values(), key=_ratio)
        else:
            samples |= {f"{measure}.{name}": taken for name, taken in found.items()}
    samples["overhead_s_per_point"] = [(sum(playbook.parts.values()), playbook.points)]
    parts = {name: seconds / playbook.points for name, seconds in playbook.parts.items()}
    files.write_json(output, _document(samples) | {"overhead_parts": parts})
    lines = [_line(key, taken) for key, taken in samples.items()]
    lines += [[f"  {name}", f"{seconds:.2f}", "", "", ""] for name, seconds in parts.items()]
    typer.echo(render(grid(["measure", "median", "range", "target", ""], lines, text_columns=1)))
    if not os.environ.get("TSBS_BIN"):
        typer.echo("tsbs_cpu_ratio was not measured: TSBS_BIN is not set.")
    typer.echo(f"Written to {output}")


if __name__ == "__main__":
    typer.run(main)
