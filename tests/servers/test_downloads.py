"""A download that is cut off or corrupt, from a stand-in index, and the run after it."""

import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from testbed_runs import Playbook
from tsbed_dev import harness

pytestmark = pytest.mark.slow


class Index(BaseHTTPRequestHandler):
    def do_GET(self):
        wheel = self.path.endswith(".whl")
        body = b"PK\3\4 and no more" if wheel else b'<a href="/glances-4.5.8-py3-none-any.whl"></a>'
        self.send_response(200)
        self.send_header("Content-Type", "application/zip" if wheel else "text/html")
        self.send_header("Content-Length", str(len(body) + wheel * self.server.missing_bytes))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def test_a_bad_download_fails_by_name_and_the_next_run_needs_no_clean_up(tmp_path):
    home = harness.STATE_DIR / "downloads-home"
    playbook, arguments = Playbook(tmp_path), ("playbooks/provision.yml", "--tags", "glances")
    variables = {"testbed_home": home, "scale": "smoke"}
    try:
        with ThreadingHTTPServer(("127.0.0.1", 0), Index) as index:
            threading.Thread(target=index.serve_forever, daemon=True).start()
            url = f"http://127.0.0.1:{index.server_port}/simple"
            for index.missing_bytes in (1000, 0):
                assert playbook.run(*arguments, testbed_python_index=url, **variables) != 0
                assert "glances-4.5.8-py3-none-any.whl" in playbook.output
            index.shutdown()
        playbook.passes(*arguments, **variables)
        assert "4.5.8" in harness.must([home / "venv" / "bin" / "glances", "--version"])
    finally:
        shutil.rmtree(home, ignore_errors=True)
