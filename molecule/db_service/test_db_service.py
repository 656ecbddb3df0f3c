import socket

import pytest


def connects(host, address, port):
    return host.run(f"timeout 5 bash -c 'exec 3<>/dev/tcp/{address}/{port}'").succeeded


def test_the_unit_does_not_run_and_cannot_start_at_boot(m1):
    units = m1.check_output("systemctl list-unit-files --no-legend 'tsbed-*'").split()
    assert units[1] == "static"
    assert not m1.service(units[0]).is_running


def test_the_client_is_admitted_and_a_stranger_is_not(m1, m2, serving):
    with serving("influxdb") as service:
        address, port = service["ports"][0]
        assert connects(m2, address, port)
        assert not connects(m1, "127.0.0.1", port)
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection((address, port), 5)
    assert "tsbed" not in m1.check_output("nft list tables")
