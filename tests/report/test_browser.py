"""Opens the page in Chromium: the one on PATH, or that which CHROMIUM names."""

import os
import shutil
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright

from report.synthetic_runs import RunBuilder, every_shape
from tsbed.report import write_html

DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 360, "height": 740}
HOSTILE = '</text></svg><img src=//localhost:9/x onerror="alert(1)">$\\x$ {{ 7*7 }}'

# For each chart: whether data is drawn inside it, and the texts that its edge cuts off.
CHARTS = """() => [...document.querySelectorAll('figure svg')].map(svg => {
  const frame = svg.getBoundingClientRect();
  const inside = node => {
    const box = node.getBoundingClientRect();
    return box.left >= frame.left - 1 && box.right <= frame.right + 1
      && box.top >= frame.top - 1 && box.bottom <= frame.bottom + 1;
  };
  const marks = [...svg.querySelectorAll('.data use')];
  return {
    drawn: marks.some(mark => inside(mark) && mark.getBoundingClientRect().width > 1),
    cut: [...svg.querySelectorAll('text')].filter(t => !inside(t)).map(t => t.textContent),
  };
})"""


@pytest.fixture(scope="module")
def browser():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, "Install Chromium (apt-get install chromium), or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program,
            chromium_sandbox=os.geteuid() != 0,
            args=["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"],
        )


@pytest.fixture
def visit(browser):
    context = browser.new_context(offline=True)

    def open_page(path, viewport=DESKTOP):
        page, problems = context.new_page(), []
        page.set_viewport_size(viewport)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("request", lambda r: r.url == path.as_uri() or problems.append(r.url))
        page.goto(path.as_uri())
        return SimpleNamespace(page=page, problems=problems, charts=page.evaluate(CHARTS))

    yield open_page
    context.close()


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = every_shape(tmp_path_factory.mktemp("run")).write()
    write_html([folder], folder / "report.html")
    return folder / "report.html"


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE])
def test_the_page_is_quiet_offline_and_every_chart_is_drawn(visit, report, viewport):
    seen = visit(report, viewport)
    assert seen.problems == []
    assert seen.charts == [{"drawn": True, "cut": []}] * 15
    assert seen.page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
    for text in ("The data fits in memory", "faster than postgresql"):
        first = seen.page.get_by_text(text).locator("visible=true").first
        assert first.bounding_box()["y"] < viewport["height"]


def test_in_print_no_table_is_cut_off_or_folded(visit, report):
    page = visit(report, {"width": 688, "height": 1000}).page  # A4 within its margins
    page.emulate_media(media="print")
    shown = (
        "tables => tables.map(t => t.checkVisibility() && t.getBoundingClientRect().right < 689)"
    )
    assert set(page.locator("table").evaluate_all(shown)) == {True}


def test_the_checks_notice_a_broken_page(visit, report, tmp_path):
    broken = tmp_path / "broken.html"
    page = report.read_text().replace('<g class="data"', '<g class="data" display="none"')
    broken.write_text(page.replace("<main>", '<main><img src="http://localhost:9/x.png">'))
    seen = visit(broken)
    assert seen.problems
    assert not any(chart["drawn"] for chart in seen.charts)


def test_text_from_users_and_servers_stays_text(visit, tmp_path):
    runs = [RunBuilder(tmp_path / name, HOSTILE) for name in ("<b>one", "two")]
    for run in runs:
        run.query(HOSTILE, [1, 2], HOSTILE).query("influxdb", [1], status="failed", message=HOSTILE)
        run.manifest["warnings"] = [HOSTILE]
        run.manifest["servers"][HOSTILE] |= {
            "acknowledges": HOSTILE,
            "settings": {HOSTILE: HOSTILE},
        }
    write_html([run.write() for run in runs], tmp_path / "both.html")
    seen = visit(tmp_path / "both.html")
    assert seen.problems == []
    assert seen.page.locator("img, script, b").count() == 0
    assert HOSTILE in seen.page.locator("#caveats").inner_text()
    assert "</text></svg><img" in seen.page.locator("figure svg").text_content()
