import json


def test_the_client_has_a_tsbench_that_its_user_can_run(m2):
    client = json.loads(m2.file("/var/lib/tsbed/client.json").content_string)
    done = m2.run(f"runuser -u _tsbed {client['command'][-1]}")
    assert (done.rc, "POINT" in done.stderr) == (2, True)


def test_it_has_the_password_and_hides_it(m2, password):
    assert m2.check_output("runuser -u _tsbed cat /var/lib/tsbed/password") == password
    assert m2.run("runuser -u nobody cat /var/lib/tsbed/password").failed


def test_the_server_got_no_compiler(m1):
    assert not m1.exists("gcc")
