import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from tsbed import units
from tsbed.cli import app
from tsbed.errors import TsbedError
from tsbed.workload.load import load

SAMPLE = (Path(__file__).parents[1] / "fixtures" / "scits" / "plant.config").read_text()
KEYS = re.findall(r'(?m)^ *<add key="(\w+)"', SAMPLE)
HOUR = units.parse_duration("1h")


def edited(**values):
    text = SAMPLE
    for key, value in values.items():
        text = re.sub(rf'(?m)^( *<add key="{key}" value=")[^"]*', rf"\g<1>{value}", text)
    return text


@pytest.fixture(scope="module")
def convert(tmp_path_factory):
    path = tmp_path_factory.mktemp("a folder") / "App.config"

    def run(text, use):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        arguments = ["import-scits", str(path), "--as", use]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    return run


@pytest.fixture(scope="module")
def imported(convert, tmp_path_factory):
    path = tmp_path_factory.mktemp("imported") / "imported.yml"

    def run(text, use):
        path.write_text(convert(text, use))
        return load(str(path))

    return run


def test_writing_crosses_clients_with_batch_sizes(imported):
    loaded = imported(SAMPLE, "write")
    assert [(point.label, point.rows) for point in loaded.points] == [
        ("clients=1,batch_size=100", 600),
        ("clients=1,batch_size=2500", 15_000),
        ("clients=4,batch_size=100", 2400),
        ("clients=4,batch_size=2500", 60_000),
    ]
    dataset = loaded.workload.dump()["dataset"]
    assert (dataset["start"], dataset["span"]) == ("2023-03-01T06:00:00Z", "2d")
    assert (dataset["sensors"], dataset["interval"]) == (40, "115s")


def test_the_papers_scaling_figures_give_the_papers_dataset(imported):
    text = edited(
        StartTime="2022-01-01T00:00:00.00",
        DaySpan=15,
        SensorNumber=100_000,
        TestRetries=200,
        BatchSizeOptions=20_000,
        ClientNumberOptions=48,
    )
    loaded = imported(text, "write")
    assert loaded.workload.dataset == load("scits", "paper").workload.dataset
    assert [point.rows for point in loaded.points] == [2_880_000_000]


def test_reading_gives_each_query_its_own_keys(imported):
    queries = [point.query for point in imported(SAMPLE, "READ").points]
    assert [(q["type"], q.get("function"), q["sensors"], q.get("bucket")) for q in queries] == [
        ("raw", None, [3, 5, 8], None),
        ("out_of_range", None, [7], 2 * HOUR),
        ("aggregate", "stddev", [3, 5, 8], None),
        ("downsample", "avg", [3, 5, 8], 2 * HOUR),
        ("difference", "avg", [21, 13], 2 * HOUR),
    ]
    assert {(q["window"], q["runs"], q["clients"]) for q in queries} == {(4 * HOUR, 3, 1)}
    assert (queries[1]["min"], queries[1]["max"]) == (5_000_000, 2_140_000_000)


@pytest.mark.parametrize(
    ("words", "steps"),
    [("stddevquery", "q3"), ("Agg", "q3 q4 q5"), ("OutOfRangeQuery , RangeQueryRawData,", "q1 q2")],
)
def test_query_types(imported, words, steps):
    loaded = imported(edited(QueryType=words), "read")
    assert [point.step.name for point in loaded.points] == steps.split()


@pytest.mark.parametrize(
    ("word", "databases"),
    [
        ("ClickhouseDB", ["clickhouse"]),
        ("InfluxDB", ["influxdb"]),
        ("postgresdb", ["postgresql"]),
        ("TimescaleDB", ["timescaledb"]),
        ("DummyDB", None),
    ],
)
def test_the_target_database(convert, imported, word, databases):
    text = edited(TargetDatabase=word)
    assert imported(text, "read").workload.databases == databases
    assert ("names none of tsbed's databases" in convert(text, "read")) == (databases is None)


@pytest.mark.parametrize("use", ["read", "write"])
def test_no_endpoint_or_login_is_copied(convert, use):
    assert not re.search("example|operator|sesame", convert(SAMPLE, use))


@pytest.mark.parametrize(
    "text",
    [
        SAMPLE.encode("utf-8-sig"),
        SAMPLE.encode("utf-16"),
        SAMPLE.replace("\n", "\r\n"),
        SAMPLE.replace("DaySpan", "dayspan"),
        SAMPLE.replace("<appSettings>", '<appSettings><add key="DaySpan" value="9"/><clear/>'),
        SAMPLE.replace(
            "<appSettings>", '<appSettings><add key="DaySpan" value="9"/><remove key="DaySpan"/>'
        ),
        SAMPLE.replace("<appSettings>", '<a><add key="DaySpan" value="9"/></a><appSettings>'),
    ],
    ids=["mark", "utf-16", "crlf", "case", "cleared", "removed", "another section"],
)
def test_spellings_mean_the_same(convert, text):
    assert convert(text, "write") == convert(SAMPLE, "write")


REFUSALS = [
    ('<!DOCTYPE c [<!ENTITY a "x"><!ENTITY b "&a;&a;">]><c>&b;</c>', ":1: a DOCTYPE is not read"),
    ('<!DOCTYPE c [<!ENTITY a SYSTEM "other.txt">]><c>&a;</c>', ":1: a DOCTYPE is not read"),
    ("<a>" * 100_000, ":1: nested more than"),
    (" " * 2_000_000, ": larger than"),
    ("<html/>", ":1: expected <add> in <appSettings>"),
    (edited(InfluxDBToken="a&sesame"), ":7: not well-formed (invalid token). Check the XML there."),
    (edited(DaySpan=""), ":1: DaySpan: it has no value"),
    (edited(DaySpan="0"), ":12: DaySpan: 0 is out of range"),
    (edited(StartTime="01/03/2023"), ":11: StartTime: '01/03/2023' is not an ISO time"),
    (edited(QueryType="STDDev"), ":19: QueryType: unknown query 'STDDev'. Did you mean"),
    (edited(DurationMinutes=3000), ":20: DurationMinutes: 50h is longer than the data"),
    (edited(SensorsFilter="1,40"), ":22: SensorsFilter: 40 is out of range"),
    (edited(MaxValue=1), ":24: MinValue: min is above max"),
    (edited(SecondSensorID=21), ":27: SecondSensorID: it is FirstSensorID again"),
    (SAMPLE.replace("SensorID", "DaySpan", 1), ":23: DaySpan: repeated key, first on line 12"),
]


@pytest.mark.parametrize(("text", "message"), REFUSALS, ids=[message for _, message in REFUSALS])
def test_a_fault_names_file_and_line(convert, text, message):
    with pytest.raises(TsbedError, match=re.escape(f"App.config{message}")):
        convert(text, "read")


VALUES = st.integers(-1, 10**10).map(str) | st.sampled_from(
    ["", ",", "x", "0.5", "1e99", "1,1", "1e7,1", "0001-01-01T00:00+01:00", "2199-12-31", "&#10;"]
)


@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=3), st.booleans())
def test_whatever_is_printed_loads(imported, values, writes):
    try:
        outcome = bool(imported(edited(**values), "write" if writes else "read").points)
    except TsbedError as error:
        outcome = bool(re.match(r".*App\.config:\d+: ", str(error)))
    assert outcome
