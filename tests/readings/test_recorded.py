"""The workload's keys, the repeats, the cache and the example."""

import csv
import hashlib
import os
import random
import subprocess
import sys

import pytest
from pydantic import ValidationError

from tsbed import paths, units
from tsbed.errors import TsbedError
from tsbed.readings import cache as cache_module
from tsbed.readings import sheet
from tsbed.workload.recorded import Recorded

T = 1_710_324_000_000_000
S = 1_000_000
# Each sensor every 10 s, out of step with the other.
SAMPLE = "time,a,b\n" + "".join(
    f"{T + i * 10 * S},{i},\n{T + i * 10 * S + 1},,-2\n" for i in range(3)
)


def test_a_dump_is_valid_input(tmp_path):
    given = {"file": "none.csv", "repeat": {"to_span": "2h"}, "delimiter": ";", "ignore": "x"}
    model = Recorded.model_validate(given, context={"folder": tmp_path})
    assert model.file == str(tmp_path / "none.csv")
    assert Recorded.model_validate(model.model_dump(mode="json")) == model
    with pytest.raises(TsbedError, match=r"none\.csv: there is no such file"):
        model.recording()


@pytest.mark.parametrize(
    "options",
    [
        {"repeat": "0"},
        {"repeat": {"time": 2, "to_span": "1d"}},
        {"repeat": {"sensors": 2, "to_sensors": 9}},
        {"timezone": "Berlin"},
        {"encoding": "base64"},
        {"time_format": "dd.MM.yyyy"},
        {"time_format": "%Y %Y"},
    ],
    ids=str,
)
def test_bad_options(options):
    with pytest.raises(ValidationError, match=next(iter(options))):
        Recorded.model_validate({"file": "data.csv", **options})


def test_facts_and_repeats(convert):
    once = convert(SAMPLE)
    assert (once.rows, once.sensors, once.ticks, once.low, once.high) == (6, 2, 6, -2, 2)
    assert (once.start_us, once.last_us, once.interval_us) == (T, T + 20 * S + 1, 10 * S)
    assert once.sha256 == hashlib.sha256(SAMPLE.encode()).hexdigest()
    assert "Sensors: 0 = 'a', 1 = 'b'" in once.understood
    more = convert(SAMPLE, repeat={"time": 4, "sensors": 3})
    assert (more.rows, more.sensors, more.ticks) == (72, 6, 24)
    assert more.last_us == once.last_us + 3 * (30 * S + 1)
    assert more.spec() == {"file": once.path.name, "repeat_time": 4, "repeat_sensors": 3}
    assert "Exact copies compress better" in more.understood[-1]
    assert convert(SAMPLE, repeat={"to_span": "100s", "to_sensors": 5}) == more
    assert convert(SAMPLE, repeat="4").rows == 24
    with pytest.raises(TsbedError, match="past the year 2200"):
        convert(SAMPLE, repeat="1G")


def test_rows_survive_being_read_in_pieces(read, monkeypatch):
    monkeypatch.setattr(sheet, "CHUNK_ROWS", 1000)
    draw = random.Random(1)
    keys = {(T + draw.randrange(3000), f"s{draw.randrange(1500)}") for _ in range(9000)}
    rows = [(*key, draw.uniform(-1e6, 1e6)) for key in keys]
    text = "time,sensor,value\n" + "".join(f"{t},{s},{v!r}\n" for t, s, v in rows)
    assert read(text) == sorted(rows)


def test_the_cache_goes_by_content_and_options(convert, monkeypatch):
    monkeypatch.setattr(cache_module, "_REMEMBER_ABOVE_BYTES", 0)
    first = convert(SAMPLE)
    made = first.path.stat()
    assert convert(SAMPLE, repeat=2).path.stat().st_mtime_ns == made.st_mtime_ns
    assert convert(SAMPLE.replace("-2", "-3")).low == -3
    assert convert(SAMPLE, ignore="b").names == ["a"]
    assert convert(SAMPLE.replace(",", ";")).path.name == first.path.name
    os.truncate(first.path, 10)
    assert convert(SAMPLE).path.stat().st_size == made.st_size


def test_a_fault_leaves_no_files(convert, cache):
    with pytest.raises(TsbedError):
        convert(SAMPLE + "soon,1,1\n")
    assert [path for path in cache.rglob("*") if not path.is_dir()] == []


def test_of_several_at_once_one_converts():
    script = """import sys
from tsbed.workload.recorded import Recorded
print(Recorded(file=sys.argv[1]).recording().rows, 'duckdb' in sys.modules)"""
    command = [sys.executable, "-c", script, paths.TREE / "examples" / "plant.csv"]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    printed = sorted(process.communicate()[0] for process in processes)
    assert printed == ["5010 False\n", "5010 False\n", "5010 True\n"]


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_under_sudo_the_cache_is_the_users(convert, cache, monkeypatch):
    monkeypatch.setenv("SUDO_UID", "4321")
    convert(SAMPLE)
    assert {path.stat().st_uid for path in [cache, *cache.rglob("*")]} == {4321}


def test_the_example_is_what_its_script_prints():
    examples = paths.TREE / "examples"
    printed = subprocess.check_output([sys.executable, examples / "make_plant.py"])
    assert printed == (examples / "plant.csv").read_bytes()


def test_many_columns_are_read_in_slices(read, monkeypatch):
    monkeypatch.setattr("tsbed.readings.convert._COLUMNS_AT_ONCE", 2)
    rows = read(f"e,d,time,c,b,a\n5,4,{T},3,2,1\n,,{T + 1},,,6\n")
    assert rows == [*((T, name, 1 + i) for i, name in enumerate("abcde")), (T + 1, "a", 6)]


@pytest.mark.slow
def test_a_file_larger_than_the_memory_limit(tmp_path, monkeypatch):
    path = tmp_path / "large.csv"
    with path.open("w") as file:
        file.write("time,sensor,value\n")
        for second in reversed(range(4000)):
            file.writelines(
                f"{T + second * S},plant.north.line{sensor:04}.temperature,{second}.5\n"
                for sensor in range(1000)
            )
    assert path.stat().st_size > 200e6
    monkeypatch.setenv("TSBED_CONVERT_MB", "100")
    recording = Recorded(file=str(path)).recording()
    assert (recording.rows, recording.ticks, recording.high) == (4_000_000, 4000, 3999.5)


def test_tsbench_replays_the_example():
    examples = paths.TREE / "examples"
    header, *lines = csv.reader((examples / "plant.csv").read_text().splitlines())
    names = sorted(header[1:])
    once = [
        (units.parse_time(line[0]), names.index(name), float(cell))
        for line in lines
        for name, cell in zip(header[1:], line[1:], strict=True)
        if cell
    ]
    command = [sys.executable, "-m", "tsbed", "dataset", examples / "plant.yml"]
    printed = subprocess.check_output(command, text=True).splitlines()
    assert [(int(t), int(s), float(v)) for t, s, v in csv.reader(printed[1:])] == sorted(
        (time + lap * 7200 * S, sensor + copy * 7, value)
        for time, sensor, value in once
        for lap in range(12)
        for copy in range(10)
    )
