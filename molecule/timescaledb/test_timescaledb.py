QUERY = "SELECT extversion, current_setting('timescaledb.max_background_workers') FROM pg_extension"


def test_the_extension_is_loaded_and_has_its_workers(m1, serving, password):
    with serving("timescaledb") as service:
        command = "PGPASSWORD=%s psql -h 127.0.0.1 -p 15433 -U tsbed tsbed -Atc %s"
        row = m1.check_output(command, password, f"{QUERY} WHERE extname = 'timescaledb'")
    version, workers = row.split("|")
    assert service["packages"]["postgresql-17-timescaledb"].startswith(version)
    assert workers == "8"
