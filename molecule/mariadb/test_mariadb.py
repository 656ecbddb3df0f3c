CLIENT = "chroot /opt/tsbed/roots/trixie mariadb --skip-ssl -N -h 127.0.0.1 -P 13306"


def ask(m1, user, password, query="SELECT @@innodb_io_capacity"):
    done = m1.run(f"{CLIENT} --user=%s --password=%s -e %s", user, password, query)
    return done.stdout or done.stderr


def test_the_server_reports_its_settings_to_our_user_alone(m1, serving, password):
    with serving("mariadb"):
        assert ask(m1, "tsbed", password) == "321\n"
        for login in (("tsbed", "wrong"), ("root", ""), ("_tsbed", "")):
            assert "Access denied" in ask(m1, *login)
        assert "Access denied" in ask(m1, "tsbed", password, "CREATE DATABASE theirs")
        listening = [line for line in m1.socket.get_listening_sockets() if "3306" in line]
        assert listening == ["tcp://127.0.0.1:13306"]


def test_the_host_gets_no_package_of_it(m1):
    assert not m1.package("mariadb-server-core").is_installed
