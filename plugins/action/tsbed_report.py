"""Writes report.html, returns the closing comparison, and fails if a row does not pass."""

from typing import Any

from tsbed.action import Action
from tsbed.results import run


class ActionModule(Action):
    """Arguments: `results_dir` and `run_id`; without an id it takes the latest run."""

    _requires_connection = False

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Report. The callback plug-in prints `closing` after the recap."""
        from tsbed.report import Report, save  # noqa: PLC0415 - charts take seconds to import

        folder = run.latest(args)
        report, page = Report([folder]), folder / "report.html"
        save(page, report.html())
        result = {"closing": f"{report.text()}Report: {page}"}
        if faults := run.faults(folder):
            return result | {"failed": True, "msg": faults[0]}  # `closing` has the others
        return result | {"changed": True}
