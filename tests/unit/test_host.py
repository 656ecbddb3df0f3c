"""The code that runs on hosts, on processes and files of the test's own."""

import json
import os
import pwd
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from ansible.module_utils.tsbed_host import bundle, neighbours, pagecache, processes
from ansible.module_utils.tsbed_host.detached import Detached
from ansible.module_utils.tsbed_host.service import Service


@pytest.fixture
def child():
    started = []

    def start(code):
        started.append(subprocess.Popen([sys.executable, "-uc", code], stdout=subprocess.PIPE))
        started[-1].stdout.readline()
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_a_process_that_only_reuses_a_recorded_id_is_left_alone(tmp_path, child):
    stranger = child("import time; print(); time.sleep(600)")
    ours = Detached(tmp_path, "server")
    ours.record.parent.mkdir()
    born = processes.read(stranger.pid).born
    for record in (
        [processes.boot_id(), stranger.pid, born - 1],
        ["an earlier boot", stranger.pid, born],
    ):
        ours.record.write_text(json.dumps(record))
        assert not ours.stop()
    assert stranger.poll() is None

    ours.record.write_text(json.dumps([processes.boot_id(), stranger.pid, born]))
    assert ours.stop()
    assert stranger.wait() == -signal.SIGTERM


def test_a_process_that_ignores_its_signal_is_killed(child):
    stubborn = child(
        "import signal, time; signal.signal(15, signal.SIG_IGN); print(); time.sleep(600)"
    )
    found = [processes.read(stubborn.pid)]
    processes.send(found, signal.SIGTERM)
    assert processes.see_gone(found, 0.1)
    assert stubborn.wait() == -signal.SIGKILL


def test_a_busy_neighbour_is_named_and_an_idle_one_is_not(tmp_path, child):
    other_user = next(user.pw_name for user in pwd.getpwall() if user.pw_uid != os.getuid())
    rename = "import time; open('/proc/self/comm', 'w').write('{}')\n"
    child(rename.format("idle-db") + "print(); time.sleep(600)")
    neighbours.remember(tmp_path / "before", other_user)
    child(
        rename.format("busy-db") + "while time.process_time() < 0.5: pass\nprint(); time.sleep(600)"
    )
    busy = neighbours.busy_since(tmp_path / "before", other_user)
    assert "busy-db" in busy
    assert "idle-db" not in busy


def test_a_cache_that_cannot_be_emptied_is_reported():
    with tempfile.TemporaryDirectory(dir="/dev/shm") as in_memory:
        Path(in_memory, "part").write_bytes(b"x" * (1 << 20))
        assert pagecache.evict(Path(in_memory), whole_cache=False) == 1 << 20


def test_a_large_archive_travels_in_bounded_pieces(tmp_path):
    (tmp_path / "ops.csv").write_bytes(os.urandom(bundle.PIECE_BYTES + 1000))
    members = {"ops.csv": tmp_path / "ops.csv", "absent": tmp_path / "absent"}
    first = bundle.pack(tmp_path / "a.tar.gz", members)
    assert first["next_offset"] == bundle.PIECE_BYTES
    assert bundle.piece(tmp_path / "a.tar.gz", first["next_offset"])["next_offset"] is None


def test_a_server_can_be_removed_after_its_user_went_with_another_testbed(tmp_path):
    folder = tmp_path / "targets" / "left"
    folder.mkdir(parents=True)
    facts = {
        "name": "left",
        "user": "no-such-user",
        "manager": {"kind": "supervisor", "command": []},
    }
    facts |= dict.fromkeys(["folder", "log", "data_dir"], str(folder))
    facts |= {"stop_signal": "TERM", "stop_seconds": 1, "fence": None}
    (folder / "service.json").write_text(json.dumps(facts))
    assert Service(tmp_path, "left").stop() is False
