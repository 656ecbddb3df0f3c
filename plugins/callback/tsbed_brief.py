"""Ansible's default output, cut down to what a person waiting for a benchmark needs."""

import atexit
import re
from typing import Any

from ansible.constants import _ACTION_DEBUG, COLOR_CHANGED, COLOR_ERROR
from ansible.plugins.callback.default import CallbackModule as Default

from tsbed import keeper

DOCUMENTATION = """
name: tsbed_brief
type: stdout
short_description: A line for each change, the benchmark's own progress, and its table last
description:
  - A task tagged C(slow) is announced when it starts.
  - A task tagged C(self_reporting) prints no line for a change.
  - A task tagged C(rescued) leaves its failure to the rescue to report.
  - A task tagged C(itemised), or any in a dry run, lists the C(steps) of its result.
  - A playbook that ends early waits until its hosts are tidied, and says how to go on.
  - With C(-v) this is the default output.
extends_documentation_fragment:
  - default_callback
  - result_format_callback
"""

LAST_LINES = 12
COLOURS = re.compile(r"\x1b\[[\d;]*m")

Result = Any


class CallbackModule(Default):  # type: ignore[misc]
    """Ansible's entry point."""

    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "tsbed_brief"

    def __init__(self) -> None:
        super().__init__()
        self._brief = self._display.verbosity == 0
        self._closing = ""
        self._announced: set[tuple[str, ...]] = set()
        self._unfinished = ""
        atexit.register(self._see_hosts_tidied)

    def _see_hosts_tidied(self) -> None:
        if self._unfinished:
            self._display.display(f"Stopping the servers and clients. {self._unfinished}")
        for line in keeper.tidy_now():
            self._display.display(line, color=COLOR_ERROR)

    def _print_task_banner(self, task: Any) -> None:  # noqa: ANN401
        if not self._brief:
            super()._print_task_banner(task)

    def _line(self, result: Result, word: str, color: str) -> None:
        name = result.task.get_name(include_role_fqcn=False)
        self._display.display(f"{word}: [{result.host.get_name()}] {name}", color=color)

    def v2_playbook_on_play_start(self, play: Any) -> None:  # noqa: ANN401
        """Name the play, without a banner."""
        if self._brief:
            self._play = play
            self._display.display(f"== {play.get_name()}")
        else:
            super().v2_playbook_on_play_start(play)

    def v2_runner_on_start(self, host: Any, task: Any) -> None:  # noqa: ANN401
        """Announce a task that takes long."""
        if self._brief and "slow" in task.tags and not task.check_mode:
            self._display.display(f"working: [{host.get_name()}] {task.get_name()}")

    def v2_playbook_on_include(self, included_file: Any) -> None:  # noqa: ANN401
        """Say nothing of includes."""
        if not self._brief:
            super().v2_playbook_on_include(included_file)

    def v2_runner_item_on_ok(self, result: Result) -> None:
        """Leave a loop to its task's line."""
        if not self._brief:
            super().v2_runner_item_on_ok(result)

    def v2_runner_item_on_failed(self, result: Result) -> None:
        """Leave a loop to its task's line."""
        if not self._brief:
            super().v2_runner_item_on_failed(result)

    def v2_runner_on_ok(self, result: Result) -> None:
        """Name a change."""
        self._unfinished = result.result.get("unfinished", self._unfinished)
        self._closing = result.result.get("closing", self._closing)
        if not self._brief or result.task.action in _ACTION_DEBUG:
            super().v2_runner_on_ok(result)
        elif result.is_changed() and "self_reporting" not in result.task.tags:
            self._change(result)

    def _change(self, result: Result) -> None:
        dry = result.task.check_mode
        steps = result.result.get("steps", []) if dry or "itemised" in result.task.tags else []
        # In a dry run nothing gets done, so each target would announce what they all share.
        change = (result.host.get_name(), result.task.get_name(), *steps)
        if not (dry and change in self._announced):
            self._announced.add(change)
            self._line(result, "would change" if dry else "changed", COLOR_CHANGED)
            for step in steps:
                self._display.display(f"    {step}")

    def v2_runner_on_failed(self, result: Result, ignore_errors: bool = False) -> None:  # noqa: FBT001, FBT002
        """Give the cause, without a dump of the result."""
        self._closing = result.result.get("closing", self._closing)
        if not self._brief:
            super().v2_runner_on_failed(result, ignore_errors)
            return
        if "rescued" in result.task.tags:
            return
        self._line(result, "failed", COLOR_ERROR)
        parts = [result.result, *(r for r in result.result.get("results", []) if r.get("failed"))]
        for part in parts:
            texts = [part.get(key) for key in ("msg", "censored", "stderr", "module_stderr")]
            if isinstance(part.get("cmd"), list):  # some programs complain on standard output
                texts.insert(1, "\n".join(part.get("stdout_lines", [])[-LAST_LINES:]))
            for text in texts:
                if shown := COLOURS.sub("", str(text or "")).strip():
                    self._display.display(shown, color=COLOR_ERROR)

    def v2_playbook_on_no_hosts_remaining(self) -> None:
        """Leave that to the recap."""

    def v2_playbook_on_stats(self, stats: Any) -> None:  # noqa: ANN401
        """End with the comparison."""
        super().v2_playbook_on_stats(stats)
        if self._closing:
            self._display.display(self._closing)
