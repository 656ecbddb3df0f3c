def ask(m1, login):
    url = "http://127.0.0.1:18086/query"
    return m1.check_output("curl -sS -u %s %s -d 'q=SHOW DIAGNOSTICS'", login, url)


def test_the_server_reports_its_settings_to_our_user_alone(m1, serving, password):
    with serving("influxdb"):
        assert "1098907648" in ask(m1, f"tsbed:{password}")
        assert "authorization failed" in ask(m1, "tsbed:wrong")
        listening = [line for line in m1.socket.get_listening_sockets() if ":180" in line]
        assert sorted(listening) == ["tcp://127.0.0.1:18086", "tcp://127.0.0.1:18088"]
