"""Confidence intervals for ratios. A sample is the logarithm of one repeat's figure."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from statistics import fmean, variance

from scipy.special import stdtrit

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Ratio:
    """A ratio of geometric means. With a single repeat it has no interval."""

    value: float
    interval: tuple[float, float] | None = None

    def above(self, bound: float) -> bool:
        """Tell whether the whole interval lies above a bound."""
        return self.interval is not None and self.interval[0] > bound

    def widened(self, top: float, bottom: float) -> "Ratio":
        """Allow for the true top and bottom each being up to some factor above its figure."""
        if self.interval is None:
            return self
        return Ratio(self.value, (self.interval[0] / bottom, self.interval[1] * top))

    def below(self, bound: float) -> bool:
        """Tell whether the whole interval lies below a bound."""
        return self.interval is not None and self.interval[1] < bound


def _exp(exponent: float) -> float:
    """Two scattered repeats among many points give a bound that no float holds."""
    return math.exp(min(exponent, 700))


def _ratio(centre: float, error: float, freedom: float, comparisons: int = 1) -> Ratio:
    margin = error * float(stdtrit(freedom, 1 - (1 - CONFIDENCE) / 2 / comparisons))
    return Ratio(_exp(centre), (_exp(centre - margin), _exp(centre + margin)))


def paired(top: Mapping[int, float], bottom: Mapping[int, float]) -> Ratio:
    """Return top over bottom within one run, where repeats of the same number belong together."""
    logs = [math.log(top[repeat]) - math.log(bottom[repeat]) for repeat in top if repeat in bottom]
    if len(logs) < 2:
        return Ratio(welch(top.values(), bottom.values()).value)
    return _ratio(fmean(logs), math.sqrt(variance(logs) / len(logs)), len(logs) - 1)


def welch(top: Collection[float], bottom: Collection[float], comparisons: int = 1) -> Ratio:
    """Return top over bottom between two runs.

    The interval is widened (Bonferroni) so that those of all `comparisons` hold together.
    """
    sides = [[math.log(value) for value in side] for side in (top, bottom)]
    centre = fmean(sides[0]) - fmean(sides[1])
    if min(map(len, sides)) < 2:
        return Ratio(_exp(centre))
    shares = [variance(side) / len(side) for side in sides]
    spread = sum(share**2 / (len(side) - 1) for share, side in zip(shares, sides, strict=True))
    freedom = sum(shares) ** 2 / spread if spread else 1
    return _ratio(centre, math.sqrt(sum(shares)), freedom, comparisons)


def samples_needed(percent: int) -> int:
    """Return the fewest samples of which one lies beyond a percentile: 20 for p95."""
    return math.ceil(100 / (100 - percent))
