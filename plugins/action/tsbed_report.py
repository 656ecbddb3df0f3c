"""Writes report.html, returns the closing comparison, and fails if a row does not pass."""

from typing import Any

from tsbed.action import Action
from tsbed.results import manifest, run, summary, table


class ActionModule(Action):
    """Arguments: `results_dir` and `run_id`; without an id it takes the latest run."""

    _requires_connection = False

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Report. The callback plug-in prints `closing` after the recap."""
        from tsbed.report import Report, save  # noqa: PLC0415 - charts take seconds to import

        folder = run.latest(args)
        described, rows = manifest.read(folder), summary.read(folder)
        report, page = Report([folder]), folder / "report.html"
        save(page, report.html())
        result = {"closing": f"{report.text()}Report: {page}"}
        if described["stopped"]:
            return result | {"failed": True, "msg": f"The run was stopped. {described['stopped']}"}
        if table.failures(rows):
            return result | {"failed": True, "msg": "Not every row is verified; the causes follow."}
        return result | {"changed": True}
