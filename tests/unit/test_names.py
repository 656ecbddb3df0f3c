"""Names and paths with quotes, substitutions, braces or dots stay text, or are refused."""

import json
import os
import re

import pytest
from ansible.module_utils.tsbed_host.operations import password
from typer.testing import CliRunner

from tsbed import preflight
from tsbed.cli import app
from tsbed.errors import TsbedError
from tsbed.plan import make_plan
from tsbed.results import run
from tsbed_dev import harness

AWKWARD = ["it's", 'a"b', "$(echo x)", "`echo x`", "{{ 1 + 1 }}", "../x", "..", "a;b", "<b>", "-a"]


def workload(step="load"):
    return json.dumps(
        {
            "version": 1,
            "dataset": {"sensors": 1, "interval": "1s", "span": "1m"},
            "steps": [{"name": step, "ingest": {"batch_size": 10}}],
        }
    )


@pytest.mark.parametrize("name", AWKWARD)
def test_a_step_a_run_id_and_a_variant_are_refused_by_name(workload_file, name):
    for variables in (
        {"workload": workload_file(workload(name))},
        {"run_id": name},
        {"db": f"postgresql@{name}"},
        {"tsbed_variants": {f"postgresql@{name}": {}}},
    ):
        with pytest.raises(TsbedError, match=re.escape(f"'{name}' cannot be a name")):
            run.request(variables)


@pytest.mark.parametrize("name", AWKWARD)
def test_a_setting_is_refused_by_name(name):
    with pytest.raises(TsbedError, match=re.escape(f"'{name}' must be one word")):
        make_plan({"tsbed_variants": {"postgresql@mine": {"settings": {name: 1}}}})


@pytest.mark.parametrize("name", [name for name in AWKWARD if "/" not in name])
def test_a_workloads_file_may_have_any_name_and_its_folder_gets_a_plain_one(workload_file, name):
    path = workload_file(workload(), f"{name}.yml")
    [loaded] = make_plan({"workload": path}).workloads
    assert re.fullmatch(r"\w[\w .-]*", loaded.name)
    assert loaded.reference == path


@pytest.mark.parametrize(
    ("typed", "passed"),
    [
        ("db=clickhouse, postgresql", '{"db": "clickhouse, postgresql"}'),
        ("workload=my plant.yml", '{"workload": "my plant.yml"}'),
        ("workload=it's.yml", """{"workload": "it's.yml"}"""),
        *[(same, same) for same in ("db=pg scale=smoke", "workload='a b'", "@a b.yml", "{a: b=c}")],
    ],
)
def test_run_keeps_a_value_with_spaces_whole(monkeypatch, typed, passed):
    started = []
    monkeypatch.setattr(os, "execve", lambda _, command, __: started.extend(command))
    CliRunner().invoke(app, ["run", "-i", "a=b c", "-e", typed], catch_exceptions=False)
    assert started[-4:] == ["-i", "a=b c", "-e", passed]


def test_make_hands_a_path_on_as_text(tmp_path):
    (tmp_path / "ansible-playbook").symlink_to("/bin/echo")
    name = 'a "b" `echo c`.yml'
    make = ["make", "-s", "-o", "setup-control", "preview", f"BIN={tmp_path}", f"WORKLOAD={name}"]
    assert f"workload='{name}' playbooks/provision.yml" in harness.must(make)


@pytest.mark.parametrize("text", [name for name in AWKWARD if name not in {"..", "-a"}])
def test_a_password_that_a_user_put_there_is_refused_and_not_shown(tmp_path, text):
    (tmp_path / "password").write_text(text)
    result = password.run({"path": tmp_path / "password"})
    assert f"{tmp_path}/password may hold only" in result["msg"]
    assert text not in result["msg"]


def test_a_proxy_s_password_cannot_end_its_quotes():
    preflight.check_proxy("http://me:it's$(x)%22@proxy.example")
    with pytest.raises(TsbedError, match=r"testbed_proxy cannot hold.*%22") as refusal:
        preflight.check_proxy('http://me:se"cret@proxy.example')
    assert "cret" not in str(refusal.value)
