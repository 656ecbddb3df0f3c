"""What the data behind a cell was like, as its point recorded it."""

from typing import Any

from tsbed.analysis import logs
from tsbed.analysis.runs import Cell, dig


def _spec(cell: Cell) -> dict[str, Any]:
    found = (dig(result, "spec", "dataset") for result in logs.results(cell))
    return next((spec for spec in found if isinstance(spec, dict)), {})


def interval_us(cell: Cell) -> float | None:
    """Return the mean time between two readings of a sensor."""
    spec = _spec(cell)
    return spec["interval_us"] / (spec.get("burst") or 1) if spec.get("interval_us") else None


def size_bias(cell: Cell) -> str | None:
    """Return why its size on disk is not that of real readings, if that is known."""
    spec = _spec(cell)
    if any((spec.get(key) or 1) > 1 for key in ("repeat_time", "repeat_sensors")):
        return "exact copies, which compress better than real readings"
    if spec and "file" not in spec and spec.get("values", "uniform") == "uniform":
        return "uniform noise, which compresses worse than real readings"
    return None
