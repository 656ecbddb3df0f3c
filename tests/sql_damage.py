"""Damages a table behind tsbench's back, on a database that speaks SQL."""

from tsbed_dev.harness import START_US


def damage_by_sql(time_spelling):
    stamp = time_spelling.format

    def damage(tsbench, target, removed, added):
        tsbench.execute(
            target,
            *(
                f"DELETE FROM sensor_data WHERE sensor_id = {s} AND time = {stamp(START_US)}"
                for s in removed
            ),
            *(f"INSERT INTO sensor_data SELECT {stamp(t)}, {s}, {v}" for t, s, v in added),
        )

    return damage
