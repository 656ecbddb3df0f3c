import json
import re
from xml.etree import ElementTree

import pytest

from report.synthetic_runs import CONTRACT_COLUMNS, RunBuilder, every_shape
from tsbed import catalogue, paths
from tsbed.analysis import findings, published
from tsbed.report import Report, outline, palette, write_html
from tsbed.results import summary


def document(folder):
    return outline.build(findings.examine([folder]))


def test_the_charts_follow_from_the_shape_of_the_data(tmp_path):
    charts = document(every_shape(tmp_path, "plant").write()).charts()
    against_clients = ["ingest-rate", "total-cpu", "user-cpu", "page-cache"]
    against_clients += ["server-s-own-cpu", "server-s-own-memory"]
    over_time = ["i-o-wait", "server-s-own-memory", "page-cache", "swap-in-use"]
    assert {name.removeprefix("plant-") for name in charts} == {
        "batching-latency-against-batch-size",
        "batching-ingest-rate-against-batch-size",
        *(f"concurrency-{name}-against-clients" for name in against_clients),
        "scaling-ingest-rate-against-table-size",
        *(f"scaling-{name}-over-time" for name in over_time),
        "latency-of-a-batch",
        "latency-of-a-query",
    }
    assert charts["plant-batching-latency-against-batch-size"].y.log
    curve = charts["plant-concurrency-ingest-rate-against-clients"].curves[1]
    assert (curve.target.db, curve.x) == ("postgresql", [1, 4])
    assert curve.ranges == [(990, 1020), (3960, 4080)]


def test_a_percentile_with_too_few_samples_says_so(run):
    text = Report([run.query("clickhouse", [10], operations=20).write()]).markdown()
    assert "| clickhouse | 5.00 | 11.0 | 10.0 | 20.0 | \N{DAGGER}30.0 | 40.0 | 2.00 |" in text
    assert "Too few samples: p99 needs 100" in text


def test_published_figures_stand_only_beside_their_own_workload(tmp_path):
    ours = Report([every_shape(tmp_path / "a").write(logs=False)]).markdown()
    assert "doi:10.1145/3538712.3538723" in ours
    assert "other hardware and versions" in ours
    assert re.search(r"\| influxdb 2.1.1 \| 567 \| 737.5 \|.* 4.15\W \|", ours)
    assert re.search(r"ours \(clients=4, batch_size=1000\) \| 1.00\W \| 4.00\W \| 8.00\W \|", ours)
    other = Report([every_shape(tmp_path / "b", "plant").write(logs=False)]).markdown()
    assert "published" not in other.lower()


def test_published_figures_name_what_exists():
    for workload, study in published.studies().items():
        shipped = (paths.WORKLOADS / f"{workload}.yml").read_text()
        for table in study.scores:
            assert f"name: {table.step}" in shipped
        for figure in study.figures:
            assert f"name: {figure.step}" in shipped
            assert figure.judged_by in figure.columns
            assert set(figure.columns) <= set(summary.COLUMNS)
            assert {name.split("@")[0] for name in figure.values} <= set(catalogue.databases())
            assert {len(values) for values in figure.values.values()} == {len(figure.columns)}


def test_a_database_keeps_its_colour_whatever_else_ran(tmp_path):
    def styles(*names):
        run = RunBuilder(tmp_path)
        for name in names:
            run.ingest(name, [1])
        targets = findings.examine([run.write(logs=False)]).targets
        return {target.db: style for target, style in palette.styles(targets).items()}

    crowd = styles("postgresql@durable", *catalogue.databases(), "another")
    assert crowd["postgresql"] == styles("postgresql")["postgresql"]
    assert len({style.colour for style in crowd.values()}) == len(crowd)
    assert crowd["postgresql@durable"].marker != crowd["postgresql"].marker


def test_seven_databases_with_variants_are_told_apart(run):
    for database in catalogue.databases():
        for variant in ("", "@a", "@b", "@c"):
            run.ingest(database + variant, [1])
    styles = palette.styles(findings.examine([run.write(logs=False)]).targets).values()
    assert len(styles) >= 28
    assert len({style.colour for style in styles}) == len(styles)
    assert len({(style.marker, style.dashes) for style in styles}) == len(styles)


def test_formats_and_figures(command, run, tmp_path):
    folder = run.query("clickhouse", [1, 2]).query("influxdb", [3, 4]).write()
    before = (folder / "summary.csv").read_bytes()
    assert command("report", folder).out == f"{folder / 'report.html'}\n"
    assert (folder / "report.html").read_text().count("<svg") == 1
    assert command("report", folder, "--format", "md").out.startswith("# tsbed: run\n")
    done = command("report", folder, "--format", "json", "--figures", tmp_path / "new" / "figures")
    assert [each["db"] for each in json.loads(done.out)["targets"]] == ["clickhouse", "influxdb"]
    pdf, svg = sorted((tmp_path / "new" / "figures").iterdir())
    assert pdf.read_bytes().startswith(b"%PDF")
    assert b"/Type3" not in pdf.read_bytes()
    assert "Latency (ms, log scale)" in ElementTree.parse(svg).getroot().itertext()
    assert (folder / "summary.csv").read_bytes() == before


def test_the_same_run_gives_the_same_page(run):
    folder = run.query("clickhouse", [1, 2]).write()
    assert Report([folder]).html() == Report([folder]).html()


def test_refusals(command, run, tmp_path):
    folder = run.query("clickhouse", [1]).write(logs=False)
    for arguments, said in [
        ([folder, tmp_path], "needs --output"),
        ([tmp_path], "is not a run folder"),
        ([folder, "--output", tmp_path], "is a folder"),
        ([folder, "--output", folder / "summary.csv" / "page.html"], "Cannot write"),
    ]:
        done = command("report", *arguments)
        assert done.code == 2
        assert said in done.err


def test_an_output_that_is_a_link_stays_one(command, run, tmp_path):
    link = tmp_path / "latest.md"
    link.symlink_to(tmp_path / "kept.md")
    assert command("report", run.write(), "--format", "md", "--output", link).code == 0
    assert link.is_symlink()
    assert (tmp_path / "kept.md").read_text().startswith("# tsbed")


@pytest.mark.parametrize("value", [None, 7, ["m1"], {"m1": None}])
def test_an_edited_manifest_is_reported_and_compared(command, run, value):
    run.query("clickhouse", [1, 1.01])
    run.manifest |= dict.fromkeys(["hosts", "servers", "variants", "workloads", "warnings"], value)
    folder = run.write(logs=False)
    assert "the hosts in manifest.json" in command("report", folder, "--format", "md").out
    assert command("compare", folder, folder).code == 0


def test_markdown_keeps_text_as_text(run):
    run.query("clickhouse", [1], status="failed", message="a|b <img>\n# [x](y) *z*")
    text = Report([run.write(logs=False)]).markdown()
    assert r"a\|b \<img\> \# \[x\](y) \*z\*" in text


def test_a_bare_folder_says_what_it_lacks(tmp_path):
    run = every_shape(tmp_path)
    run.manifest = {"format_version": 1}
    write_html([run.write(logs=False, columns=CONTRACT_COLUMNS)], tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    for said in (
        "ops.csv for 63 of 63 rows",
        "Glances logs",
        "Not drawn",
        "faster than postgresql",
    ):
        assert said in page


def test_a_sweep_of_fixed_rates_under_mixed_load(run):
    for rate in (100, 400):
        point = f"clients=1,batch_size=10,rate={rate},query_clients=2,query_cache=warm"
        held = {"rate": rate, "rate_met": "true", "service_p50_ms": 2}
        run.ingest("clickhouse", [rate, rate], "mixed", point=point, **held)
        run.query("clickhouse", [5, 6], "mixed", point=point, clients=2)
    folder = run.write()
    assert list(document(folder).charts()) == [
        "plant-mixed-median-latency-against-fixed-rate",
        "plant-latency-of-a-query",
    ]
    assert "Median service time: clickhouse 2.00" in Report([folder]).html()


def test_a_run_in_which_everything_failed_ranks_and_draws_nothing(tmp_path):
    run = every_shape(tmp_path)
    for row in run.rows:
        row |= {"status": "failed", "message": "The server never became ready."}
    built = document(run.write())
    assert {answer.verdict for answer in built.answers} == {"No verdict"}
    assert not built.charts()
    assert "The server never became ready." in Report([tmp_path]).html()


def test_a_run_without_rows_says_so(run):
    assert "summary.csv has no rows" in Report([run.write()]).html()


@pytest.mark.parametrize("content", [None, b"", b"\xff\x00{[,\n1"])
@pytest.mark.parametrize(
    "name", ["ops.csv", "result.json", "turn.json", "glances-m1.csv", "server-m1.csv"]
)
def test_a_missing_or_damaged_file_costs_only_its_charts(run, name, content):
    folder = run.ingest("clickhouse", [100, 100]).write()
    whole = set(document(folder).charts())
    for path in list(folder.rglob(name)):
        path.unlink()
        if content is not None:
            path.write_bytes(content)
    assert set(document(folder).charts()) < whole
    assert "Not drawn" in Report([folder]).markdown()


@pytest.mark.parametrize("value", ["", "0", "-1", "nan", "inf"])
def test_an_edited_figure_counts_as_not_measured(run, value):
    run.ingest("clickhouse", [100, 100], rows_per_s=value, seconds=value, latency_p50_ms=value)
    run.rows.append({"db": "clickhouse", "status": "verified"})
    report = Report([run.write(logs=False)])
    found = json.loads(report.json())
    assert found["workloads"][0]["answers"][0]["entries"][0]["excluded"] == "not measured"
    assert "Rows left out" in report.html()


def test_a_folder_outside_the_run_is_not_read(run, tmp_path):
    other = RunBuilder(tmp_path / "other").query("clickhouse", [1])
    other.write()
    run.query("clickhouse", [1], folder=f"../other/{other.rows[0]['folder']}")
    assert not document(run.write(logs=False)).charts()


def test_a_huge_run_gives_a_bounded_page(run):
    for step in range(1200):
        run.query("clickhouse", [1], f"q{step}")
    page = Report([run.write(logs=False)]).html()
    assert "The first 1,000 of 1,200 lines" in page
    assert len(page) < 1_000_000
