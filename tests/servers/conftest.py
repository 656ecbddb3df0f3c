"""These tests need root. They provision and run the real servers, in a testbed of their own."""

import pytest

from testbed_runs import DATABASES, Playbook
from tsbed_dev import harness


@pytest.fixture(scope="session")
def provisioned():
    harness.must(harness.playbook_command({"scale": "smoke"}, "playbooks/provision.yml"))


@pytest.fixture(scope="module", params=DATABASES)
def service(request, provisioned):  # noqa: ARG001
    with harness.serving(request.param) as running:
        yield running


@pytest.fixture
def playbook(tmp_path, provisioned):  # noqa: ARG001
    runner = Playbook(tmp_path)
    yield runner
    runner.end()
