def psql(m1, user, password, query):
    return m1.run(
        f"PGPASSWORD=%s psql -h 127.0.0.1 -p 15432 -U {user} tsbed -Atc %s", password, query
    )


def test_the_server_is_tuned_and_admits_our_user_alone(m1, serving, password):
    with serving("postgresql") as service:
        assert psql(m1, "tsbed", password, "SHOW max_wal_size").stdout == "4GB\n"
        assert (
            psql(m1, "tsbed", password, "SHOW data_directory").stdout.strip() == service["data_dir"]
        )
        assert "password authentication failed" in psql(m1, "tsbed", "wrong", "SELECT 1").stderr
        assert "no pg_hba.conf entry" in psql(m1, "postgres", password, "SELECT 1").stderr


def test_the_package_made_no_cluster_of_its_own(m1):
    assert m1.check_output("pg_lsclusters --no-header") == ""
    assert not m1.service("postgresql").is_enabled
    assert not m1.file("/etc/postgresql-common/createcluster.d/tsbed.conf").exists
