"""These tests need root. They provision and run the real servers, in a testbed of their own."""

import pytest

from testbed_runs import DATABASES, Playbook, provision
from tsbed import catalogue
from tsbed_dev import harness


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
