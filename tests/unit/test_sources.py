"""Which build a target gets."""

import pytest
import yaml

from tsbed import paths, testbed
from tsbed.errors import TsbedError
from tsbed.plan import make_plan
from tsbed.readback import same_value


def builds(**variables):
    return [(t["version"], t["repository"], t["image"]) for t in make_plan(variables).targets]


def test_each_source_has_a_default_for_every_database():
    assert builds() == [(None, None, None)] * 4
    assert [image for _, _, image in builds(source="docker")] == [
        "clickhouse/clickhouse-server:25.8",
        "influxdb:2.7",
        "postgres:17",
        "timescale/timescaledb:2.19.3-pg17",
    ]
    assert builds(source="packages")[1:3] == [("2.7", "vendor", None), (None, "distribution", None)]
    assert (
        builds(source="packages", repository="distribution") == [(None, "distribution", None)] * 4
    )


def test_the_paper_s_inventory_asks_for_its_versions_and_keeps_its_settings():
    example = yaml.safe_load((paths.TREE / "inventory/paper.example/paper.yml").read_text())
    targets = make_plan(example["all"]["vars"]).targets
    assert [target["version"] for target in targets] == ["22.1.3.7", "2.1.1", "13.5", "2.5.1"]
    shipped = make_plan({"db": example["all"]["vars"]["db"]}).targets
    for key in ("settings", "schema", "tuning"):
        assert [target[key] for target in targets] == [target[key] for target in shipped]


def test_major_versions_of_postgresql_install_side_by_side():
    variants = {"postgresql@old": {"version": 13}, "postgresql@new": {"version": "17.2"}}
    assert len(builds(db=list(variants), tsbed_variants=variants, source="packages")) == 2


@pytest.mark.parametrize(
    ("variant", "message"),
    [
        ({"source": "docker", "version": "3.1"}, "InfluxDB 3 is not supported"),
        ({"source": "docker", "image": "influxdb:3-core"}, "InfluxDB 3 is not supported"),
        ({"source": "docker", "image": "lab.example:5000/influxdb"}, "is no version"),
        ({"source": "docker", "version": "latest"}, "is not a version"),
        ({"repository": "vendors"}, "Did you mean 'vendor'"),
        ({"version": "2.1"}, "a host holds only one"),
    ],
)
def test_a_build_that_cannot_be_had_is_refused(variant, message):
    with pytest.raises(TsbedError, match=message):
        builds(db="influxdb,influxdb@x", tsbed_variants={"influxdb@x": variant}, source="packages")


def test_a_version_gets_settings_under_its_own_names():
    names = {"data.a": "storage-a", "data.b": "storage-b", "data.gone": None}
    settings = {"storage-b": 3, "data.a": 1, "data.b": 2, "data.gone": 0, "unset": None}
    assert testbed.renamed(settings, names) == {"storage-a": 1, "storage-b": 3}


def test_a_duration_is_known_again_in_nanoseconds():
    assert same_value("100ms", "100000000", "ns")
    assert not same_value("100ms", "100000", "ns")
