"""Opens a run folder, new or resumed, and closes it."""

import secrets
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tsbed import rerun, schedule, units
from tsbed.errors import TsbedError
from tsbed.plan import Plan, given, make_plan
from tsbed.results import differences, files, manifest, summary, table
from tsbed.results.turn import WORK, Turn
from tsbed.workload.schema import check_name

# The playbook's variables that say what to run.
CHOICES = (
    "db",
    "workload",
    "scale",
    "steps",
    "repeats",
    "seed",
    "source",
    "repository",
    "keep_data",
)
REMEMBERED = (*CHOICES, "tsbed_variants", "rerun_of")
VARIABLES = (*REMEMBERED, "results_dir", "run_id", "resume")
RESUMABLE = "To go on with it, add -e resume=true; else choose another run_id."


@dataclass(frozen=True)
class Request:
    """A validated wish for a run. `folder` is None until a run without an id gets its time."""

    plan: Plan
    variables: dict[str, Any]
    results_dir: Path
    folder: Path | None
    resume: bool
    keep_data: bool


def location(variables: Mapping[str, Any]) -> tuple[Path, Path | None]:
    """Return the folder of all results, and that of this run if it has an id."""
    results_dir = Path(given(variables, "results_dir", str, "results")).expanduser().absolute()
    run_id: str | None = given(variables, "run_id", lambda value: check_name(str(value)), None)
    return results_dir, results_dir / run_id if run_id else None


def _first_change(old: Mapping[str, Any], new: Mapping[str, Any], name: str = "") -> str | None:
    return next(differences.changes({key: old[key] for key in new}, new, name), None)


def _resumed(folder: Path | None, variables: Mapping[str, Any]) -> tuple[dict[str, Any], Plan]:
    """Fill in what the interrupted run was given, and refuse anything that changes it."""
    if folder is None:
        raise TsbedError("resume=true needs the run_id of the run to go on with.")
    earlier = manifest.read(folder)
    filled = {name: earlier["variables"].get(name) for name in REMEMBERED}
    filled |= {name: value for name, value in variables.items() if value not in (None, "", {})}
    plan = make_plan(filled)
    if difference := _first_change(earlier, plan.substance()):
        raise TsbedError(
            f"{folder} cannot be resumed with a changed workload or target: {difference}. "
            "Undo the change, or start a new run."
        )
    return filled, plan


def request(variables: Mapping[str, Any]) -> Request:
    """Validate the playbook's variables, and change nothing."""
    results_dir, folder = location(variables)
    resume = given(variables, "resume", units.parse_flag, default=False)
    if resume:
        variables, plan = _resumed(folder, variables)
    elif folder and folder.exists():
        raise TsbedError(f"{folder} already exists. {RESUMABLE}")
    else:
        plan = make_plan(variables)
    keep_data = given(variables, "keep_data", units.parse_flag, default=False)
    resolved = {name: variables.get(name) for name in VARIABLES} | {
        "db": [target["name"] for target in plan.targets],
        "workload": [loaded.reference for loaded in plan.workloads],
        "seed": plan.seed,
        "keep_data": keep_data,
    }
    return Request(plan, resolved, results_dir, folder, resume, keep_data)


def _new_folder(wish: Request) -> Path:
    files.make_folder(wish.results_dir)
    stamp = datetime.now(UTC).strftime("%Y%m%dT%H%M%SZ")
    folder = wish.folder or wish.results_dir / stamp
    try:
        folder.mkdir()
    except FileExistsError:
        raise TsbedError(f"{folder} already exists. {RESUMABLE}") from None
    files.hand_to_user(folder)
    return folder


def _check_same_servers(
    folder: Path, earlier: manifest.Manifest, servers: Mapping[str, Any]
) -> None:
    for name, server in servers.items():
        now = {key: server[key] for key in ("settings", "packages")}
        if difference := _first_change(earlier["servers"][name], now, name):
            raise TsbedError(
                f"{folder} cannot be resumed on a changed server: {difference}. Start a new run."
            )


def open_run(wish: Request, testbed: Mapping[str, Any]) -> tuple[Path, list[Turn], list[Turn]]:
    """Return the run folder, the turns to do, and those that an interruption left without logs.

    `testbed` holds the manifest's `hosts`, `servers`, `client`, `one_machine` and `variables`.
    """
    if wish.resume and wish.folder:
        folder = wish.folder
        with manifest.editing(folder) as earlier:
            _check_same_servers(folder, earlier, testbed["servers"])
            before, now = (len(m.get("client", {}).get("hosts", [1])) for m in (earlier, testbed))
            if before != now:
                raise TsbedError(
                    f"{folder} ran on {before} client hosts, and cannot be resumed on {now}. "
                    "Start a new run."
                )
            earlier |= {"stopped": None, "finished": None}
            earlier["resumed"].append(manifest.now())
        shutil.rmtree(folder / WORK, ignore_errors=True)
    else:
        folder = _new_folder(wish)
        variables = {**testbed["variables"], **wish.variables, "run_id": folder.name}
        described = {
            "format_version": manifest.FORMAT_VERSION,
            "run_id": folder.name,
            "uid": secrets.token_hex(8),
            "started": manifest.now(),
            "finished": None,
            "resumed": [],
            "stopped": None,
            "warnings": [],
            "tsbed": manifest.tool_version(),
            **testbed,
            "variables": manifest.redact(variables),
            **wish.plan.substance(),
        }
        files.write_json(folder / manifest.NAME, described)
        rerun.save_workloads(folder, described)
    summary.rebuild(folder)

    unclosed = [
        Turn(folder, path.parent.relative_to(folder).as_posix())
        for path in sorted(folder.glob(f"*/*/{summary.TURN}"))
        if not files.read_json(path)["closed"]
    ]
    # A failure may have been the interruption itself, so such a point runs again.
    statuses = {key: result["status"] for key, (_, result) in summary.results(folder).items()}
    finished = {key for key, status in statuses.items() if status != "failed"}
    if again := len(statuses) - len(finished):
        manifest.warn(
            folder, f"{again} failed points were run again on resume; their folders remain."
        )
    turns = [Turn.planned(folder, jobs) for jobs in schedule.turns(wish.plan, finished)]
    return folder, turns, unclosed


def close_run(folder: Path) -> None:
    """Mark a run as having reached its end. A rerun says what it could not match."""
    shutil.rmtree(folder / WORK, ignore_errors=True)
    with manifest.editing(folder) as described:
        described["finished"] = manifest.now()
    if original := described["variables"]["rerun_of"]:
        unmatched = differences.between(manifest.read(Path(original)), described)
        manifest.warn(folder, *(f"Not matched from {Path(original).name}: {u}" for u in unmatched))


def how_to_resume(folder: Path) -> str:
    """Return the arguments that go on with a run."""
    return f"-e resume=true -e run_id={folder.name}"


def faults(folder: Path) -> list[str]:
    """Return why a run does not pass, then its rows that do not; nothing if it passes."""
    described = manifest.read(folder)
    rows = [table.printable(line) for line in table.failures(summary.read(folder))]
    if described["stopped"]:
        return [f"The run was stopped. {described['stopped']}", *rows]
    if not described["finished"]:
        return [f"The run did not finish. To go on, add {how_to_resume(folder)}.", *rows]
    return ["Not every row is verified; the causes follow.", *rows] if rows else []


def latest(variables: Mapping[str, Any]) -> Path:
    """Return the run that the variables name, or else the one that started last."""
    results_dir, folder = location(variables)
    runs = [path.parent for path in results_dir.glob(f"*/{manifest.NAME}")]
    if not (folder or runs):
        raise TsbedError(f"There is no run in {results_dir}. Run site.yml, or set results_dir.")
    return folder or max(runs, key=lambda run: str(manifest.read(run)["started"]))
