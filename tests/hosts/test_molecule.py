"""Runs each role's scenario, with the images, the network, the proxy and the disk that it needs."""

import os
import sys
from pathlib import Path

import pytest

from tsbed import paths
from tsbed_dev import harness
from tsbed_dev.lab import containers, loops

ROLES = sorted(role.name for role in paths.ROLES.iterdir())
# The one that `make test` has time for.
QUICK = "storage"
# What every scenario would else spend its first minute on, and what the tests ask servers with.
PACKAGES = ["python3-apt", "python3-packaging", "python3-venv", "curl"]
SUITES = {"TSBED_TEST_DEBIAN_12": "bookworm", "TSBED_TEST_DEBIAN_13": "trixie"}


@pytest.mark.usefixtures("loop_devices")
@pytest.mark.parametrize(
    "role", [pytest.param(role, marks=[pytest.mark.slow] * (role != QUICK)) for role in ROLES]
)
def test_scenario(role, closed_network, tmp_path):
    scenario = (paths.TREE / "molecule" / role / "molecule.yml").read_text()
    images = {
        name: containers.host_image(suite, PACKAGES)
        for name, suite in SUITES.items()
        if suite == "bookworm" or name in scenario
    }
    programs = Path(sys.executable).parent
    with loops.loop_device(tmp_path / "disk") as disk:
        done = harness.run(
            [
                programs / "molecule",
                "--base-config=.config/molecule/config.yml",
                "test",
                "-s",
                role,
            ],
            **images,
            PATH=f"{programs}:{os.environ['PATH']}",
            MOLECULE_EPHEMERAL_DIRECTORY=str(tmp_path / "molecule"),
            TSBED_TEST_NETWORK=closed_network[0],
            TSBED_TEST_PROXY=closed_network[1],
            TSBED_TEST_DISK=disk,
            NO_COLOR="1",
            COLUMNS="200",
        )
    (tmp_path / "molecule.log").write_text(done.stdout)
    assert done.returncode == 0, done.stdout
    assert " passed in " in done.stdout, done.stdout
