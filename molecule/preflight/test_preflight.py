import pytest


def test_nothing_is_installed_and_the_hosts_are_free_again(m1, m2):
    for host in (m1, m2):
        assert not host.file("/opt/tsbed").exists
        assert host.file("/run/tsbed.lease").size == 0


def test_a_port_that_is_taken_is_refused_and_its_server_left_alone(m1, provision):
    m1.run_expect([0], "systemd-run --unit=theirs python3 -m http.server 18086")
    output, status = provision("--tags=always")
    assert status != 0
    assert "set influxdb_port to another" in output
    assert m1.service("theirs").is_running
    m1.run_expect([0], "systemctl stop theirs")


@pytest.mark.parametrize(
    ("address", "message"),
    [("127.0.0.1", "is the client itself"), ("0.0.0.0", "must listen on one address")],
)
def test_an_address_that_does_not_lead_to_the_server_is_refused(provision, address, message):
    output, status = provision("--tags=always", bench_address=address)
    assert status != 0
    assert message in output


def test_a_blocked_path_is_refused(m1, m2, provision):
    [address] = [found for found in m1.interface("eth0").addresses if "." in found]
    m2.run_expect([0], f"ip route add prohibit {address}")
    output, status = provision("--tags=always", bench_address=address)
    assert status != 0
    assert f"The client cannot reach {address} on port 18086" in output
