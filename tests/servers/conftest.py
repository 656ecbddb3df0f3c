"""These tests need root. They provision and run the real servers, in a testbed of their own."""

import pytest

from testbed_runs import DATABASES, Playbook, provision
from tsbed import catalogue
from tsbed_dev import harness

# Beyond the usual four, `make test` has time for these tests on these databases. It runs the last
# ones, which are about tsbench's clock and not about a driver, on one.
QUICK_TO_INSTALL = ("mariadb", "mongodb")
ON_THOSE = ("shipped_mixes", "cycle_search", "altered", "refused_login", "unprivileged")
ON_ONE_DATABASE = ("a_stall", "a_rate", "a_starved")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        name = item.callspec.params.get("service") if hasattr(item, "callspec") else None
        if name and name != DATABASES[-1] and any(word in item.name for word in ON_ONE_DATABASE):
            item.add_marker("slow")
        chosen = name in QUICK_TO_INSTALL and any(word in item.name for word in ON_THOSE)
        if name and name not in DATABASES and not chosen:
            item.add_marker("slow")


@pytest.fixture(scope="session")
def provisioned():
    provision(*DATABASES)


@pytest.fixture(scope="module", params=catalogue.databases())
def service(request):
    provision(request.param)
    with harness.serving(request.param) as running:
        yield running


@pytest.fixture
def playbook(tmp_path, provisioned):  # noqa: ARG001
    runner = Playbook(tmp_path)
    yield runner
    runner.end()
