import pytest

from tsbed import readback


@pytest.mark.parametrize(
    ("rendered", "live", "unit", "same"),
    [
        ("8192MB", "8GB", "8kB", True),
        ("1966kB", "1968kB", "8kB", True),
        ("1966kB", "1976kB", "8kB", False),
        (1024, "8MB", "8kB", True),
        ("10", "10s", "s", True),
        ("60s", "1min", "s", True),
        ("10", "10min", "s", False),
        ("-1", "-1", "kB", True),
        (True, "on", "", True),
        (False, "true", "", False),
        (0, "false", "", True),
        (0.9, "0.90", "", True),
        (0.9, "0.8", "", False),
        (100, "101", "", False),
        ("24h", "24h0m0s", "", True),
        ("0s", "0", "", True),
        ("100m", "104857600", "", True),
        ("lz4", "pglz", "", False),
        ("/a", "/b", "", False),
    ],
)
def test_spellings_of_a_value(rendered, live, unit, same):
    assert readback.same_value(rendered, live, unit) is same


SERVICE = {
    "version": "1.6",
    "settings": {"data.cache": 5, "data.typo": 1, "log.level": "warn"},
    "fixed_settings": {"port": 80},
    "readback": {
        "about": {"syncs": True},
        "rename": {"build.Version": "about.version", "config-": ""},
        "ignore": ["system.*"],
        "unreported": ["log.level"],
    },
}


def test_differences_and_unreported_settings_are_told_apart():
    rows = [
        {"build.Version": "1.6.7", "config-data.cache": "6", "system.PID": "1"},
        {"name": "port", "value": "80"},
    ]
    found = readback.compare(SERVICE, rows)
    assert found.about == {"syncs": True, "version": "1.6.7"}
    assert found.live == {"data.cache": "6", "port": "80"}
    assert found.differences == ["data.cache is 6, but 5 was rendered"]
    assert found.unreported == ["data.typo"]


def test_another_version_is_a_difference():
    found = readback.compare(SERVICE, [{"build.Version": "1.60"}])
    assert found.differences == ["the version is 1.60, but 1.6 was asked for"]
