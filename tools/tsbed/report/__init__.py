"""The report, built from run folders alone: as a page, Markdown, text, JSON and figures."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from tsbed.analysis import findings, scores
from tsbed.errors import TsbedError
from tsbed.report import drawing, export, outline, palette, templating, terminal
from tsbed.report.document import Document
from tsbed.results import files


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TsbedError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


def save(path: Path, text: str) -> None:
    """Write a report, or say why that cannot be done."""
    if path.is_dir():
        raise TsbedError(f"{path} is a folder. Name a file, such as {path / 'report.html'}.")
    with _writing(path):
        if path.is_symlink() or (path.exists() and not path.is_file()):
            path.write_text(text, encoding="utf-8")  # a link, pipe or device is not replaced
        else:
            files.write_text(path, text)


class Report:
    """The report on some runs."""

    def __init__(self, runs: Sequence[Path], choices: scores.Choices | None = None) -> None:
        self._findings = findings.examine(runs, choices)
        self._styles = palette.styles(self._findings.targets)

    @cached_property
    def _document(self) -> Document:
        return outline.build(self._findings)

    def html(self) -> str:
        """Return one page that needs no other file."""
        return templating.html(self._document, self._styles)

    def markdown(self) -> str:
        """Return the page's text and tables."""
        return templating.markdown(self._document)

    def text(self) -> str:
        """Return what ends a run on the terminal: the table of figures, and the verdicts."""
        return terminal.text(self._findings) + "\n"

    def json(self) -> str:
        """Return the findings, with their figures unrounded."""
        return json.dumps(export.plain(self._findings), indent=1, allow_nan=False) + "\n"

    def write_figures(self, folder: Path) -> int:
        """Write every chart as SVG and as PDF, and return how many charts there are."""
        charts = self._document.charts()
        with _writing(folder):
            files.make_folder(folder)
            for name, chart in charts.items():
                for kind in ("svg", "pdf"):
                    path = folder / f"{name}.{kind}"
                    path.write_bytes(drawing.draw(chart, self._styles, kind))
                    files.hand_to_user(path)
        return len(charts)


def write_html(runs: Sequence[Path], output: Path) -> None:
    """Write one page for some runs."""
    save(output, Report(runs).html())
