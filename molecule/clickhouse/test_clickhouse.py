import pytest

SETTING = "SELECT value FROM system.merge_tree_settings WHERE name = 'index_granularity' FORMAT TSV"


def ask(m1, login, query):
    return m1.run("curl -sS -u %s http://127.0.0.1:18123 --data-binary %s", login, query).stdout


@pytest.mark.parametrize("target", ["clickhouse@apt", "clickhouse"])
def test_the_server_reports_its_settings_to_our_user_alone(m1, serving, password, target):
    with serving(target):
        assert ask(m1, f"tsbed:{password}", SETTING) == "4096\n"
        for login in ("tsbed:wrong", "tsbed:", "default:"):
            assert "Exception" in ask(m1, login, "CREATE DATABASE theirs")


def test_the_package_s_own_server_does_not_run(m1):
    assert not m1.service("clickhouse-server").is_running
    assert not m1.service("clickhouse-server").is_enabled
