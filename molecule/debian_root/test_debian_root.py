ROOT = "/opt/tsbed/roots/trixie"


def test_the_server_is_in_the_root_and_not_on_the_host(m1):
    assert m1.file(f"{ROOT}/usr/bin/influxd").exists
    assert not m1.package("influxdb").is_installed


def test_only_root_may_go_in_and_nothing_stays_mounted(m1, serving):
    assert m1.run(f"runuser -u _tsbed ls {ROOT}").failed
    with serving("influxdb"):
        assert m1.check_output("stat -c %U /proc/$(cat /var/lib/tsbed/server.pid)") == "_tsbed"
    assert ROOT not in m1.file("/proc/1/mounts").content_string


def test_a_new_root_comes_from_the_mirror_that_was_set(provision):
    output, status = provision(
        "--tags=databases",
        debian_root_suite="bookworm",
        testbed_debian_mirror="http://127.0.0.1:9/lab",
    )
    assert status != 0
    assert "127.0.0.1:9/lab" in output
