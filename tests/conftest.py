from pathlib import Path

import pytest
from hypothesis import settings

from tsbed_dev import harness

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def builds(tmp_path_factory):
    """tsbench by the sanitizers that it is built with, each built when first asked for."""
    built = {}

    def build(sanitize):
        if sanitize not in built:
            built[sanitize] = harness.build_tsbench(tmp_path_factory.mktemp("build"), sanitize)
        return built[sanitize]

    return build


@pytest.fixture
def tsbench(builds, tmp_path):
    return harness.Tsbench(builds("address,undefined"), tmp_path)


@pytest.fixture
def workload_file(tmp_path):
    def write(text, name="plant.yml"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return str(path)

    return write


@pytest.fixture
def loop_devices():
    if not Path("/dev/loop-control").exists():
        pytest.skip("this system, as most containers, has no loop devices")
