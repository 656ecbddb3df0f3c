import csv


def test_every_row_of_every_package_is_verified(run_folder):
    with (run_folder / "summary.csv").open() as file:
        rows = {(row["db"], row["step"], row["status"]) for row in csv.DictReader(file)}
    assert rows == {
        (db, step, "verified")
        for db in ("clickhouse", "influxdb", "postgresql")
        for step in ("scaling", "q1-cold")
    }


def test_nothing_is_left_running_or_lying(m1):
    assert m1.check_output("find /proc -maxdepth 1 -ignore_readdir_race -user _tsbed") == ""
    assert (
        m1.check_output(
            "find /var/lib/tsbed/runs /var/lib/tsbed/data/*/ -mindepth 1 ! -name .tsbed"
        )
        == ""
    )
