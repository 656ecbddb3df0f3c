"""Runs a workload's points on a running server, without the playbook around them."""

import json
import subprocess

import oracle
from tsbed import rows, schedule
from tsbed.plan import make_plan
from tsbed.workload.dataset import Replay
from tsbed_dev import harness


class WorkloadRun:
    def __init__(self, tsbench, service, dataset, **steps):
        path = tsbench.folder / "workload.yml"
        listed = [{"name": name, **step} for name, step in steps.items()]
        path.write_text(json.dumps({"version": 1, "dataset": dataset, "steps": listed}))
        plan = make_plan({"workload": [path], "db": service.name})
        data = plan.workloads[0].dataset
        file = {"file": data.recording.path} if isinstance(data, Replay) else {}
        if file:
            (tsbench.folder / file["file"].name).symlink_to(file["file"])
        self.command = rows.command(data.spec(plan.seed) | file)
        self.results, self.answers = {}, {}
        for job in next(schedule.turns(plan)):
            name = job.step or "load"
            self.results[name] = tsbench.run(job.spec | {"target": harness.target_of(service)})
            if (answers := tsbench.folder / "answers.jsonl").exists():
                self.answers.setdefault(name, []).extend(oracle.read_answers(answers))
            if self.results[name]["status"] in {"failed", "wrong"}:
                break

    @property
    def unverified(self):
        return {
            name: (result["status"], result["message"])
            for name, result in self.results.items()
            if result["status"] != "verified"
        }

    def assert_right(self, *steps):
        """Hold the steps' answers against the oracle, on the rows that `tsbed dataset` prints."""
        dataset = oracle.printed(subprocess.check_output(self.command, text=True))
        for step in steps:
            assert self.answers[step]
            for answer in self.answers[step]:
                oracle.assert_right(dataset, answer)
