import json


def test_the_manifest_has_the_hardware_s_limits(run_folder):
    manifest = json.loads((run_folder / "manifest.json").read_text())
    assert len(manifest["baselines"]["disk"]) == 4
    assert min(manifest["baselines"]["disk"].values()) > 0
    assert manifest["baselines"]["network"]["bytes_per_s"] > 0
    assert manifest["variables"]["testbed_proxy"] == "(redacted)"


def test_nothing_of_them_is_left(m1):
    assert not m1.file("/var/lib/tsbed/data/.tsbed-baseline").exists
    assert "iperf3" not in m1.check_output("ss --listening --processes")
