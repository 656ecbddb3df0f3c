"""`tsbed plan` and `tsbed dataset`: what a workload means, before anything runs."""

import signal
import subprocess
from typing import Annotated

import typer

from tsbed import estimate, rows, schedule, units
from tsbed.plan import make_plan
from tsbed.results.table import grid, render
from tsbed.workload.load import Loaded
from tsbed.workload.points import Point

Workload = Annotated[str, typer.Argument(help="A shipped workload's name, or a file.")]
Scale = Annotated[str | None, typer.Option(help="One of its scales.  [default: quick]")]


def _work(point: Point) -> str:
    parts = [f"{point.rows:,} rows"] if point.ingest else []
    if query := point.query:
        words = [f"{query['runs']:,} x {query['type']}", query.get("function")]
        words += [f"sensors={query['sensors']}".replace(" ", "")]
        words += [
            f"{key}={units.format_duration(query[key])}"
            for key in ("window", "bucket")
            if key in query
        ]
        words += [f"{key}={query[key]:.15g}" for key in ("min", "max") if key in query]
        parts.append(" ".join(filter(None, words)))
    return " beside ".join(parts)


def _overview(loaded: Loaded, repeats: int) -> str:
    dataset = loaded.workload.dataset
    return (
        f"{loaded.name}, {f'scale {loaded.scale}' if loaded.scale else 'as written'}: "
        f"{len(loaded.points)} points, repeats: {repeats}\n"
        f"Dataset: {dataset.rows:,} rows; {dataset.sensors:,} sensors every "
        f"{units.format_duration(dataset.interval)} for {units.format_duration(dataset.span)} "
        f"from {units.format_time(dataset.start)}"
    )


def plan(
    workload: Workload,
    scale: Scale = None,
    db: Annotated[str | None, typer.Option(help="Targets, as a comma list.")] = None,
    steps: Annotated[str | None, typer.Option(help="Only these steps, as a comma list.")] = None,
) -> None:
    """Validate a workload; print its points, rows, disk and rough time.

    \b
    Example: tsbed plan scits --scale paper
    """
    made = make_plan({"workload": [workload], "scale": scale, "db": db, "steps": steps})
    [loaded] = made.workloads
    points = [[point.step.name, point.label, _work(point)] for point in loaded.points]
    needs = estimate.needs(made)
    costs = [
        [
            name,
            f"{need.rows:,}",
            units.format_count(need.disk_bytes, "B"),
            units.format_roughly(need.seconds),
        ]
        for name, need in needs.items()
    ]
    total = units.format_roughly(sum(need.seconds for need in needs.values()))
    typer.echo(
        render(
            _overview(loaded, made.repeats[loaded.name]),
            "",
            grid(["step", "point", "work"], points, text_columns=3),
            "",
            grid(["database", "rows written", "disk", "time"], costs, text_columns=1),
            "",
            f"Roughly {total} in all. Only one database's data is on disk at a time.",
        )
    )


def dataset(
    workload: Workload,
    scale: Scale = None,
    seed: Annotated[str | None, typer.Option(metavar="N", help="[default: 1]")] = None,
) -> None:
    """Print a workload's rows as CSV.

    \b
    Example: tsbed dataset scits --scale smoke | head
    """
    made = make_plan({"workload": [workload], "scale": scale, "seed": seed})
    command = rows.command(schedule.dataset_spec(made.workloads[0].workload.dataset, made.seed))
    status = subprocess.run(command, check=False).returncode
    # A reader that has seen enough, such as `head`, is no failure.
    raise typer.Exit(0 if status in {0, -signal.SIGPIPE} else 1)
