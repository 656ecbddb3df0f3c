"""What the scenarios' tests share: their hosts, and a way to run a target on one."""

import json
import os
import shlex
from contextlib import contextmanager
from pathlib import Path

import pytest
import testinfra

from tsbed import hostcode
from tsbed_dev import harness

STATE_DIR = "/var/lib/tsbed"


def _host(name):
    return testinfra.get_host(f"docker://{os.environ['TSBED_TEST_NETWORK']}-{name}")


@pytest.fixture(scope="session")
def m1():
    return _host("m1")


@pytest.fixture(scope="session")
def m2():
    return _host("m2")


@pytest.fixture(scope="session")
def password(m1):
    return m1.file(f"{STATE_DIR}/password").content_string


@pytest.fixture(scope="session")
def serving(m1):
    """Runs a target as a benchmark does, and yields its service.json."""

    def operate(operation, **arguments):
        text = shlex.quote(json.dumps(arguments | {"state_dir": STATE_DIR}))
        printed = m1.run(f"echo {text} | ({hostcode.command(operation)})").stdout
        assert not json.loads(printed).get("failed"), printed

    @contextmanager
    def serve(name):
        operate("data", name=name, state="restored", reuse=False)
        operate("service", name=name, state="started")
        try:
            yield json.loads(m1.file(f"{STATE_DIR}/targets/{name}/service.json").content_string)
        finally:
            operate("service", name=name, state="stopped")

    return serve


@pytest.fixture(scope="session")
def provision():
    """Provisions again with other variables, and returns the output and the exit status."""

    def run(*arguments, **variables):
        program = harness.playbook_command({})[0]
        folder = Path(os.environ["MOLECULE_INVENTORY_FILE"]).parent
        inventory = ["-i", folder, "-e", json.dumps(variables)]
        command = [program, "playbooks/provision.yml", *inventory, *arguments]
        done = harness.run(command, ANSIBLE_CONFIG="ansible.cfg")
        return done.stdout, done.returncode

    return run


@pytest.fixture(scope="session")
def run_folder():
    [folder] = Path(os.environ["MOLECULE_EPHEMERAL_DIRECTORY"], "results").iterdir()
    return folder
