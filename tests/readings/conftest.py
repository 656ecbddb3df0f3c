import numpy as np
import pytest

from tsbed.workload.recorded import Recorded


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "tsbed" / "readings"


@pytest.fixture
def convert(tmp_path):
    """Save text or bytes as data.csv, and return its recording."""

    def run(content, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Recorded.model_validate({"file": str(path), **options}).recording()

    return run


@pytest.fixture
def read(convert):
    """Return a file's rows as (time, name, value), having checked that both copies agree."""

    def run(content, **options):
        recording = convert(content, **options)
        with recording.path.open("rb") as file:
            _, rows, sensors, ticks, _ = np.fromfile(file, "<i8", 5)
            tick_time, tick_first, series_first, series_time = (
                np.fromfile(file, "<i8", size) for size in (ticks, ticks + 1, sensors + 1, rows)
            )
            series_value, row_value = np.fromfile(file, "<f8", 2 * rows).reshape(2, -1)
            row_sensor = np.fromfile(file, "<u4")
        row_time = np.repeat(tick_time, np.diff(tick_first))
        series_sensor = np.repeat(np.arange(sensors), np.diff(series_first))
        by_time = list(zip(row_time, row_sensor, row_value, strict=True))
        by_sensor = list(zip(series_time, series_sensor, series_value, strict=True))
        assert by_time == sorted(by_sensor)
        assert by_sensor == sorted(by_time, key=lambda row: row[1])
        return [(int(time), recording.names[s], float(value)) for time, s, value in by_time]

    return run
