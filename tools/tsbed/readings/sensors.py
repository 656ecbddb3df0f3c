"""Numbers the sensors of a file."""

import re

import numpy as np

from tsbed.readings.layout import Layout, plain
from tsbed.readings.sheet import Database, Sheet, shown


def _in_order(names: set[str]) -> list[str]:
    """Sort whatever the letter case; if every name is a whole number, by that number."""
    if all(re.fullmatch(r"[0-9]{1,30}", name) for name in names):
        return sorted(names, key=lambda name: (int(name), name))
    return sorted(names, key=lambda name: (name.lower(), name))


def number_sensors(db: Database, sheet: Sheet, layout: Layout) -> list[str]:
    """Create `sensors(label, col, sensor)` for what `cells` holds, and return the names by id."""
    db.execute(
        "CREATE TABLE labels AS SELECT label, col, min(row) FROM cells GROUP BY ALL ORDER BY 3"
    )
    found = []
    for label, column, row in db.execute("FROM labels").fetchall():
        parts = [plain(label)] if layout.sensor else []
        if parts == [""]:
            name = shown(sheet.columns[layout.sensor[0]])
            raise sheet.fault(
                row, f"this value has no sensor in {name}. Fill it in, or check 'sensor_column'."
            )
        if not layout.sensor or len(layout.values) > 1:
            parts.append(plain(sheet.columns[column]))
        found.append("/".join(parts))
    names = _in_order(set(found))
    ids = {name: number for number, name in enumerate(names)}
    db.register("ids", {"sensor": np.array([ids[name] for name in found], np.int32)})
    db.execute("CREATE TABLE sensors AS SELECT label, col, sensor FROM labels POSITIONAL JOIN ids")
    return names
