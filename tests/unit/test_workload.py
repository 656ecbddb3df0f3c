import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsbed import units
from tsbed.errors import TsbedError
from tsbed.workload.load import load

CLEAN = """\
version: 1
dataset: {sensors: 20000, start: 2022-01-01T00:00:00Z, interval: 600s, span: 26h}
steps:
  - name: load
    ingest: {clients: [1, 2], batch_size: 20000, batches: 3}
  - name: look
    query: {type: downsample, function: avg, sensors: 10, window: 90m, bucket: 1h}
scales:
  quick:
    repeats: 3
    steps: {load: {ingest: {clients: [4]}}}
  big: {dataset: {sensors: 100000}}
"""


def test_a_scale_merges_maps_and_replaces_lists(workload_file):
    path = workload_file(CLEAN)
    quick, big = load(path), load(path, "big")
    assert [point.label for point in quick.points] == [
        "clients=4,batch_size=20000",
        "clients=1,cache=warm",
    ]
    assert (quick.workload.repeats, quick.points[0].rows) == (3, 240_000)
    assert (big.workload.repeats, big.workload.dataset.rows, len(big.points)) == (1, 15_600_000, 3)


def test_a_file_without_scales_runs_as_written_at_any(workload_file):
    loaded = load(workload_file(CLEAN.partition("scales:")[0]), "paper")
    assert (loaded.scale, len(loaded.points)) == (None, 3)


def test_the_shipped_workload_is_the_papers_experiment():
    paper = load("scits", "paper")
    assert paper.workload.dataset.rows == 2_880_000_000
    assert [point.step.name for point in paper.points] == (
        ["batching"] * 6 + ["concurrency"] * 9 + ["scaling", "q1", "q2", "q3", "q4", "q5"]
    )
    assert all(point.cold for point in paper.points if point.query)
    assert len(load("scits", "medium").points) == len(paper.points)


@pytest.mark.parametrize("scale", ["smoke", "quick", "medium", "paper"])
def test_a_resolved_workload_is_itself_a_workload(workload_file, scale):
    resolved = load("scits", scale).workload.dump()
    assert load(workload_file(json.dumps(resolved))).workload.dump() == resolved


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *[("20000", text) for text in ("20k", "20_000", "2e4", "'20000'", "20 K", "0.02M")],
        ("600s", "10 min"),
        ("90m", "1h30m"),
        ("90m", "1.5 Hours"),
        ("2022-01-01T00:00:00Z", "2022-01-01"),
        ("2022-01-01T00:00:00Z", "'2022-01-01 01:00:00 +01:00'"),
        ("type: downsample", "Type: DownSample"),
        ("\n", "\r\n"),
    ],
)
def test_spellings_mean_the_same(workload_file, old, new):
    clean = load(workload_file(CLEAN)).workload
    assert load(workload_file(CLEAN.replace(old, new))).workload == clean


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings_mean_the_same(workload_file, encoding):
    clean = load(workload_file(CLEAN)).workload
    assert load(workload_file(f"# Kühlung\n{CLEAN}".encode(encoding))).workload == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "batch_size",
            "batchsize",
            ":5: unknown key 'batchsize' in step 'load'. Did you mean 'batch_size'?",
        ),
        ("{sensors: 100000}", "{sensor: 5}", ":12: unknown key 'sensor' in 'dataset'"),
        ("{load: {", "{lode: {", ":11: unknown step 'lode' in scale 'quick'. Did you mean 'load'?"),
        ("batches: 3", "batches: 3, batches: 4", ":5: repeated key 'batches'"),
        ("batches: 3", "batches: 0", ":5: 'batches' in step 'load': 0 is out of range"),
        ("batches: 3", "batches: 1.000", ":5: 'batches' in step 'load': '1.000' is ambiguous"),
        (
            "batches: 3",
            "batches: 300",
            ":5: 'batches' in step 'load': clients=4,batch_size=20000 needs 24,000,000",
        ),
        (
            "clients: [4]",
            "clients: [4, 4]",
            ":11: 'clients' in step 'load': the list has a value twice",
        ),
        ("600s", "600", ":2: 'interval' in 'dataset': '600' is not a positive duration"),
        ("90m", "27h", ":7: 'window' in step 'look': 27h is longer than the data"),
        (
            "sensors: 10,",
            "sensors: [0, 20000],",
            ":7: 'sensors' in step 'look': the dataset has only 20,000",
        ),
        ("sensors: 10,", "sensors: 1,000,", ":7: a comma ends a number. Leave out thousands"),
        (
            "version: 1",
            "version: 1\n---",
            ":2: expected a single document in the stream, but found",
        ),
        ("avg", "mean", ":7: 'function' in step 'look': unknown value 'mean'"),
        ("downsample", "raw", ":7: 'bucket' in step 'look': a query of type raw takes no bucket"),
        (
            "downsample",
            "difference",
            ":7: 'sensors' in step 'look': a query of type difference takes exactly 2",
        ),
        ("name: look", "name: ../x", ":6: 'name' in step '../x': '../x' cannot be a name"),
        (
            "  - name: look",
            "  - {name: Look, ingest: {batch_size: 1}}\n  - name: look",
            "an earlier step has this name",
        ),
        ("version: 1", "version: 2", ":1: 'version' in the workload: this tsbed reads version 1"),
        ("  - name: look", "\t- name: look", ":6: found character '\\t'"),
    ],
)
def test_a_fault_names_file_line_and_remedy(workload_file, old, new, message):
    with pytest.raises(TsbedError, match=re.escape(message)) as refusal:
        load(workload_file(CLEAN.replace(old, new)))
    assert "plant.yml:" in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: " + "[" * 5000 + "]" * 5000, "nested more than"),
        ("a: &a [*a]", "nested more than"),
        (
            "a0: &a0 x\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i},' * 9}]\n" for i in range(12)),
            "expands to",
        ),
        ("#" * 2_000_000, "larger than"),
        ("", "expected the keys"),
    ],
    ids=["deep", "circular", "aliases", "huge", "empty"],
)
def test_limits_are_refused(workload_file, text, message):
    with pytest.raises(TsbedError, match=message):
        load(workload_file(text))


TOKENS = re.split(r"([\s,:{}\[\]]+)", CLEAN)
JUNK = st.sampled_from(
    [
        "",
        "-1",
        "0",
        "null",
        "[]",
        "{}",
        "[[1]]",
        "{a: b}",
        "1e99",
        "x",
        "true",
        "99999999d",
        "steps",
    ]
)


@given(changes=st.dictionaries(st.integers(0, len(TOKENS) // 2), JUNK, min_size=1, max_size=2))
def test_any_edit_loads_or_is_refused_in_words(tmp_path_factory, changes):
    path = tmp_path_factory.mktemp("edit") / "plant.yml"
    path.write_text(
        "".join(token if i % 2 else changes.get(i // 2, token) for i, token in enumerate(TOKENS))
    )
    try:
        outcome = bool(load(str(path)).points)
    except TsbedError as error:
        outcome = bool(re.match(r".*plant\.yml:\d+: ", str(error)))
    assert outcome


@given(st.integers(1, 10**15))
def test_durations_and_times_survive_a_round_trip(us):
    assert units.parse_duration(units.format_duration(us)) == us
    assert units.parse_time(units.format_time(us)) == us
