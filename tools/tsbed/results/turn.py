"""A target's turn in the run folder: its jobs, its points' folders, and its logs."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

from tsbed import readback, units
from tsbed.errors import TsbedError
from tsbed.results import counters, files, manifest, point, summary
from tsbed.schedule import Job

WORK = ".work"


class Turn:
    """A turn is named by its folder, such as `postgresql@stock/repeat-2`."""

    def __init__(self, run: Path, name: str) -> None:
        self.run = run
        self.name = name
        self.db = name.partition("/")[0]
        self.folder = run / name
        self.work = run / WORK / name

    @classmethod
    def planned(cls, run: Path, jobs: list[Job]) -> "Turn":
        """Record a turn's jobs. One that goes on after a resume gets a folder of its own."""
        name = base = f"{jobs[0].db}/repeat-{jobs[0].repeat}"
        part = 1
        while (run / name).exists():
            part += 1
            name = f"{base}-part-{part}"
        turn = cls(run, name)
        files.write_json(turn.work / "jobs.json", [asdict(job) for job in jobs])
        return turn

    @cached_property
    def jobs(self) -> list[Job]:
        """The jobs, in order."""
        return [Job(**job) for job in files.read_json(self.work / "jobs.json")]

    @contextmanager
    def _record(self) -> Iterator[dict[str, Any]]:
        path = self.folder / summary.TURN
        record = files.read_json(path) if path.exists() else {"db": self.db, "closed": False}
        yield record
        files.write_json(path, record)

    def note(self, **facts: object) -> None:
        """Add facts to turn.json."""
        with self._record() as record:
            record.update(facts)

    def note_host(self, host: str, **facts: object) -> None:
        """Add facts about one host to turn.json."""
        with self._record() as record:
            record.setdefault("hosts", {}).setdefault(host, {}).update(facts)

    def folder_of(self, position: int) -> Path:
        """Return where a job's results go."""
        job = self.jobs[position]
        if job.step is None:
            return self.folder / "loads" / str(position + 1)
        return self.folder / "points" / job.workload / job.step / job.point

    def result_of(self, position: int) -> point.Result | None:
        """Return a job's result, if it is finished."""
        path = self.folder_of(position) / point.RESULT
        return files.read_json(path) if path.exists() else None

    def add_slice(self, position: int, fetched: Path | None, result: point.Result) -> None:
        """Add one run of tsbench to a job."""
        point.add_slice(self.work / str(position), fetched, result)

    def finish(self, position: int) -> point.Result:
        """Put a job's folder in place."""
        return point.finish(
            self.jobs[position], self.work / str(position), self.folder_of(position)
        )

    def accept_settings(self, service: Mapping[str, Any], rows: list[dict[str, str]]) -> None:
        """Record what the live server says. If that is not what was rendered, stop the run."""
        found = readback.compare(service, rows)
        problem = f"{self.db} is not set up as planned: {'; '.join(found.differences)}."
        with manifest.editing(self.run) as described:
            described["servers"][self.db] |= found.about | {"live_settings": found.live}
            if found.differences:
                described["stopped"] = problem
        if found.unreported:
            manifest.warn(
                self.run,
                f"{self.db} does not report these settings, so they may not be in effect: "
                f"{', '.join(found.unreported)}.",
            )
        if found.differences:
            raise TsbedError(problem)

    def fail(self, message: str) -> None:
        """Give every job that has no result yet this cause."""
        self.note(failure=message)
        for position in range(len(self.jobs)):
            if self.result_of(position) is None:
                self.add_slice(position, None, point.failure(message))
                self.finish(position)

    def windows(self) -> dict[str, list[list[int]]]:
        """Return the timed windows of its finished points, by folder."""
        return {
            path.parent.relative_to(self.run).as_posix(): files.read_json(path)["windows"]
            for path in self.folder.glob(f"points/*/*/*/{point.RESULT}")
        }

    def close(self, server: str | Sequence[str], client: str | Sequence[str]) -> None:
        """Work the fetched logs into the results. Each side is one host, or several."""
        servers, clients = units.parse_list(server), units.parse_list(client)
        meters = {host: self.folder / f"meter-{host}.csv" for host in servers}
        meters[servers[0]] = self.folder / "meter.csv"
        with self._record() as record:
            hosts = record.get("hosts", {})
            for host, meter in meters.items():
                offsets = [hosts.get(h, {}).get("clock_offset_us") for h in (host, clients[0])]
                if meter.exists() and None not in offsets:
                    shift_us = offsets[0] - offsets[1]
                    hosts[host]["counters"] = counters.per_point(meter, self.windows(), shift_us)
                    counters.thin(meter, self.folder / f"server-{host}.csv")
            record["counters"] = counters.of_all(
                [hosts.get(host, {}).get("counters", {}) for host in servers]
            )
            record |= {"closed": True, "server": servers[0], "client": clients[0]}
            record |= {"servers": servers, "clients": clients}
        for meter in meters.values():
            meter.unlink(missing_ok=True)
        shutil.rmtree(self.work, ignore_errors=True)
        summary.rebuild(self.run)
