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
