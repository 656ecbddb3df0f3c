"""Fills the templates. Text from users and servers stays text in each format."""

import re

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from tsbed import paths
from tsbed.analysis.runs import Target
from tsbed.report import drawing
from tsbed.report.document import Chart, Document

# An underscore inside a word means nothing to Markdown, and names are full of them.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|&#~$]|(?<![^\W_])_|_(?![^\W_])")


def _environment() -> Environment:
    return Environment(
        loader=FileSystemLoader(paths.TEMPLATES / "report"),
        autoescape=select_autoescape(["html.j2"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def _inline(svg: str) -> Markup:
    """Fit a file's SVG into a page, where its names of groups would repeat."""
    svg = svg[svg.index("<svg") :].replace('<g id="data"', '<g class="data"')
    svg = re.sub(r'<g id="[^"]*"', "<g", re.sub(r' xmlns(:\w+)?="[^"]*"', "", svg, count=2))
    return Markup(re.sub(r"\n\s*", " ", svg))  # noqa: S704 - matplotlib has escaped the text


def html(document: Document, styles: drawing.Styles) -> str:
    """Return the page, with its charts inside."""

    def svg(chart: Chart) -> Markup:
        return _inline(drawing.draw(chart, styles, "svg").decode())

    template = _environment().get_template("page.html.j2")
    return template.render(document=document, styles=styles, svg=svg)


def _markdown_text(value: object) -> str:
    text = value.label if isinstance(value, Target) else str(value)
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", " ".join(text.split()))


def markdown(document: Document) -> str:
    """Return the text and the tables."""
    environment = _environment()
    environment.finalize = _markdown_text
    return environment.get_template("page.md.j2").render(document=document)
