"""`tsbed plan` and `tsbed dataset`: what a workload means, before anything runs."""

import signal
import subprocess
from typing import Annotated

import typer

from tsbed import estimate, rows, units
from tsbed.plan import make_plan
from tsbed.results.table import grid, render
from tsbed.workload.dataset import Replay
from tsbed.workload.load import Loaded

Workload = Annotated[str, typer.Argument(help="A shipped workload's name, or a file.")]
Scale = Annotated[str | None, typer.Option(help="One of its scales.  [default: quick]")]


def _overview(loaded: Loaded, repeats: int) -> str:
    dataset = loaded.dataset
    lines = [
        (
            f"{loaded.name}, {f'scale {loaded.scale}' if loaded.scale else 'as written'}: "
            f"{len(loaded.points)} points, repeats: {repeats}"
        ),
        f"Dataset: {dataset.rows:,} rows; {dataset.sensors:,} sensors",
    ]
    if isinstance(dataset, Replay):
        return "\n  ".join(["\n".join(lines), *dataset.recording.understood])
    words = [
        dataset.devices and f"on {dataset.devices:,} devices",
        dataset.burst and f"in bursts of {dataset.burst.readings:,}",
        f"every {units.format_duration(dataset.interval)}",
        f"for {units.format_duration(dataset.span)} from {units.format_time(dataset.start)}",
        dataset.values and f"with {dataset.values} values",
    ]
    return " ".join(["\n".join(lines), *map(str, filter(None, words))])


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
    points = [[point.step.name, point.label, point.describe()] for point in loaded.points]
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
    data = made.workloads[0].dataset
    file = {"file": data.recording.path} if isinstance(data, Replay) else {}
    command = rows.command(data.spec(made.seed) | file)
    status = subprocess.run(command, check=False).returncode
    # A reader that has seen enough, such as `head`, is no failure.
    raise typer.Exit(0 if status in {0, -signal.SIGPIPE} else 1)
