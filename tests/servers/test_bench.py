"""`make bench` runs. Its figures are not judged here: speed is no business of a test."""

import json
import sys

import pytest

from tsbed_dev import harness

DATABASES = ["clickhouse", "influxdb", "postgresql"]


def test_every_measure_is_taken(tmp_path):
    output = tmp_path / "bench.json"
    options = [f"--db={','.join(DATABASES)}", "--pairs=1", "--seconds=0.1", "--scale=smoke"]
    command = [sys.executable, "-m", "tsbed_dev.bench", *options, "--steps=q1", "--output", output]
    done = harness.run(command, TSBS_BIN="")
    assert done.returncode == 0, done.stdout
    figures = json.loads(output.read_text())
    for measure in ("ceiling_ratio", "dry_run_headroom", "verify_share"):
        assert list(figures[measure]) == DATABASES
        assert f"{measure}.influxdb" in done.stdout
    assert figures["memory_growth"] > 0
    assert figures["overhead_s_per_point"] > 0
    assert sum(figures["overhead_parts"].values()) == pytest.approx(figures["overhead_s_per_point"])
    assert figures["tsbs_cpu_ratio"] is None
