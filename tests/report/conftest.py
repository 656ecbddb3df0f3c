import json
import signal
import sys
from types import SimpleNamespace

import pytest

from report.synthetic_runs import RunBuilder
from tsbed import cli


@pytest.fixture
def run(tmp_path):
    return RunBuilder(tmp_path / "run")


@pytest.fixture
def command(monkeypatch, capsys):
    """Run `tsbed` in this process, which saves importing SciPy for each call."""
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["tsbed", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code, out=out, err=err)

    return call


@pytest.fixture
def shown(command):
    """Return a run's report in each format. Text and Markdown come as one line."""

    def formats(builder, *options):
        folder = builder.write()
        done = [command("report", folder, "--format", f, *options) for f in ("json", "text", "md")]
        assert [each.code for each in done] == [0, 0, 0], done[0].err
        found, (text, md) = json.loads(done[0].out), (" ".join(d.out.split()) for d in done[1:])
        return SimpleNamespace(**found["workloads"][0], caveats=found["caveats"], text=text, md=md)

    return formats
