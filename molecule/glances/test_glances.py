import yaml

from tsbed import paths


def test_it_writes_rows_and_opens_no_socket(m1):
    plugins = yaml.safe_load((paths.ROLES / "glances/vars/main.yml").read_text())["glances_plugins"]
    m1.run_expect(
        [0],
        "systemd-run --unit=watch --uid=_tsbed --setenv=HOME=/tmp /opt/tsbed/venv/bin/glances "
        "--config=/opt/tsbed/glances.conf --quiet --time=1 --disable-plugin=all "
        f"--enable-plugin={','.join(plugins)} --export=csv --export-csv-file=/tmp/rows.csv",
    )
    m1.run_expect(
        [0], "timeout 60 sh -c 'until [ $(wc -l </tmp/rows.csv) -gt 3 ]; do sleep 1; done'"
    )
    pid = m1.check_output("systemctl show --value --property=MainPID watch")
    assert f"pid={pid}," not in m1.check_output("ss --all --tcp --udp --processes")
    assert "cpu.iowait" in m1.check_output("head -1 /tmp/rows.csv")
