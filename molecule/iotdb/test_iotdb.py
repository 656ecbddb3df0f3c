import socket

import pytest


def test_only_the_jars_are_left_of_the_download(m1):
    assert sorted(m1.file("/opt/tsbed/iotdb").listdir()) == ["2.0.1-beta", "launcher.py"]
    assert not m1.file("/root/.m2/repository").exists


def test_the_client_reaches_the_public_ports_and_nobody_the_others(m1, m2, serving):
    with serving("iotdb") as service:
        address = service["connection"]["host"]
        for listed, port in service["ports"]:
            assert m1.socket(f"tcp://0.0.0.0:{port}").is_listening
            reached = m2.run(f"timeout 5 bash -c 'exec 3<>/dev/tcp/{address}/{port}'").succeeded
            assert reached == (listed == address)
            with pytest.raises(ConnectionRefusedError):
                socket.create_connection((address, port), 5)
    assert "tsbed" not in m1.check_output("nft list tables")
    assert not m1.run("ls -l /proc/*/exe | grep java").stdout
