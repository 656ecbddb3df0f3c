"""Each kind of download, cut off and corrupt, and the run after it."""

import hashlib
import io
import json
import re
import zipfile
from http.server import BaseHTTPRequestHandler

import pytest

from spoiling_proxy import corrupt, cut_off, serving, spoiling_proxy
from testbed_runs import Playbook, folders, needs_conda
from tsbed.requirements import KEYRING
from tsbed_dev import harness

pytestmark = pytest.mark.slow

WHEEL = "glances-4.5.8-py3-none-any.whl"
CONDA_PACKAGE = "mongodb-8.3.7-0.conda"


def empty_archive():
    file = io.BytesIO()
    zipfile.ZipFile(file, "w").close()
    return file.getvalue()


class Repository(BaseHTTPRequestHandler):
    """For pip, Maven and conda, whose sources a proxy cannot read: files that fail their sums."""

    def do_GET(self):
        whole = empty_archive()
        sha256 = hashlib.sha256(whole).hexdigest()
        package = {"name": "mongodb", "version": "8.3.7", "build": "0", "build_number": 0}
        package |= {"depends": [], "sha256": sha256, "size": len(whole)}
        pages = {
            "/": f'<a href="/{WHEEL}#sha256={sha256}"></a>',
            ".sha1": hashlib.sha1(whole).hexdigest(),
            "repodata.json": json.dumps({"packages.conda": {CONDA_PACKAGE: package}}),
        }
        page = next((text.encode() for end, text in pages.items() if self.path.endswith(end)), None)
        if not (page or self.path.endswith((".whl", ".pom", ".jar", ".conda"))):
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/html" if page else "application/zip")
        self.send_header("Content-Length", str(len(page or whole)))
        self.end_headers()
        self.wfile.write(page or self.server.spoil(whole))

    def log_message(self, *_):
        pass


class BlankTestbed(Playbook):
    def __init__(self, folder, home):
        super().__init__(folder)
        self.home = home

    def provision(self, db, tags="databases", **variables):
        variables |= {"testbed_home": self.home, **folders(self.home / "state")}
        arguments = ("playbooks/provision.yml", "--tags", tags)
        return self.run(*arguments, db=db, scale="smoke", **variables)

    def fails_with(self, pattern, *arguments, **variables):
        assert self.provision(*arguments, **variables) != 0
        assert re.search(pattern, self.output), self.output
        assert "Traceback" not in self.output
        print(self.output)

    def recovers(self, *arguments):
        assert self.provision(*arguments) == 0, self.output


@pytest.fixture
def testbed(tmp_path):
    blank = BlankTestbed(tmp_path, harness.STATE_DIR / "downloads-home")
    yield blank
    harness.must(["rm", "-rf", "--one-file-system", blank.home])


def test_pip(testbed):
    for spoil in (cut_off, corrupt):
        with serving(Repository, spoil) as url:
            testbed.fails_with(WHEEL, "influxdb", "glances", testbed_python_index=f"{url}/simple")
    testbed.recovers("influxdb", "glances")
    assert "4.5.8" in harness.must([testbed.home / "venv" / "bin" / "glances", "--version"])


def test_the_debian_root_and_a_package_for_it(testbed):
    with spoiling_proxy(cut_off) as cutting, spoiling_proxy(corrupt) as corrupting:
        for db in ("influxdb", "postgresql"):
            testbed.fails_with(r"Failed to fetch \S+\.deb", db, testbed_proxy=cutting)
            testbed.fails_with(r"\.deb +Hash Sum mismatch", db, testbed_proxy=corrupting)
            testbed.recovers(db)


def test_maven(testbed):
    with spoiling_proxy(cut_off) as proxy, serving(Repository, corrupt) as mirror:
        testbed.fails_with("Could not transfer artifact", "iotdb", testbed_proxy=proxy)
        testbed.fails_with("Checksum validation failed", "iotdb", iotdb_maven_mirror=mirror)
    testbed.recovers("iotdb")


def test_conda(testbed, monkeypatch):
    needs_conda()
    with spoiling_proxy(cut_off) as proxy:
        testbed.fails_with("conda-forge/", "mongodb", testbed_proxy=proxy)
    with serving(Repository, corrupt) as mirror, monkeypatch.context() as patched:
        for client in ("CONDA", "MAMBA"):
            patched.setenv(f"{client}_CHANNEL_ALIAS", mirror)
        testbed.fails_with("(?i)checksum|sha256", "mongodb")
    testbed.recovers("mongodb")


def test_a_keyring_that_is_too_old_gets_a_remedy(testbed, tmp_path):
    """Ubuntu 22.04's ends at Debian 11, and its apt trusts none of Debian's keys."""
    old = KEYRING.with_name("debian-archive-removed-keys.gpg")
    (tmp_path / "none").mkdir()
    hidden = (
        f'mount --bind {old} {KEYRING} && mount --bind "$0" /etc/apt/trusted.gpg.d && exec "$@"'
    )
    testbed.prefix = ["unshare", "--mount", "sh", "-c", hidden, tmp_path / "none"]
    testbed.fails_with("keyring is too old for trixie. Install", "influxdb")
