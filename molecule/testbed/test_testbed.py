def test_the_user_cannot_log_in(m1):
    user = m1.user("_tsbed")
    assert (user.shell, user.uid < 1000) == ("/usr/sbin/nologin", True)


def test_only_root_can_read_the_proxy_and_the_host_s_apt_does_not_use_it(m1):
    assert m1.file("/var/lib/tsbed/downloads/apt.conf").contains("Proxy")
    assert m1.run("runuser -u _tsbed cat /var/lib/tsbed/downloads/pip.conf").failed
    assert m1.run("apt-config dump | grep -i http::proxy").failed


def test_pip_asks_the_index_that_was_set(provision):
    output, status = provision("--tags=glances", testbed_python_index="http://127.0.0.1:9/simple")
    assert status != 0
    assert "Looking in indexes: http://127.0.0.1:9/simple" in output
