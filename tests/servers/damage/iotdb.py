import pytest

from tsbed_dev.harness import START_US


def damage(tsbench, target, removed, added):
    if not removed and any(sensor == 3 for _, sensor, _ in added):
        pytest.skip("IoTDB keeps one value per series and time, so a row cannot be doubled")
    device = f"root.{target['database']}.d0"
    tsbench.execute(
        target,
        *(f"DELETE FROM {device}.s{sensor} WHERE time <= {START_US}" for sensor in removed),
        *(f"INSERT INTO {device}(time, s{s}) ALIGNED VALUES ({t}, {v})" for t, s, v in added),
    )
