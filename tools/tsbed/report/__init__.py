"""report.html, built from run folders alone."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from tsbed import paths
from tsbed.results import files, manifest, summary, table


def write_html(runs: Sequence[Path], output: Path) -> None:
    """Write one page for some runs."""
    environment = Environment(loader=FileSystemLoader(paths.TEMPLATES / "report"), autoescape=True)
    texts = {run.name: table.comparison(manifest.read(run), summary.read(run)) for run in runs}
    files.write_text(output, environment.get_template("page.html.j2").render(runs=texts))
