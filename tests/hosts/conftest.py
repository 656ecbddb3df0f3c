"""These tests need root, and bring up hosts of their own: containers, or a virtual machine."""

import pytest

from tsbed_dev.lab import containers

NO_ENGINE = "no container engine"


@pytest.fixture(scope="session")
def engine():
    try:
        with containers.engine():
            yield
    except containers.NoEngineError as error:
        pytest.skip(f"{NO_ENGINE}: {error}")


@pytest.fixture
def closed_network(engine, tmp_path):  # noqa: ARG001
    """The name of a network, and the URL of the proxy that is its only way out."""
    with (
        containers.network() as (name, address),
        containers.download_proxy(address, tmp_path) as url,
    ):
        yield name, url


def pytest_terminal_summary(terminalreporter):
    skipped = [r for r in terminalreporter.stats.get("skipped", []) if NO_ENGINE in r.longrepr[2]]
    if skipped:
        terminalreporter.section("NO CONTAINER ENGINE: THESE TESTS DID NOT RUN", "!", red=True)
        terminalreporter.line(skipped[0].longrepr[2])
        for report in skipped:
            terminalreporter.line(report.nodeid)
