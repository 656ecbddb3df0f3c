import numpy as np
import pytest
from scipy import stats

from tsbed.analysis import intervals

TRIALS = 3000


def covers(ratio, truth):
    return ratio.interval[0] <= truth <= ratio.interval[1]


@pytest.mark.parametrize("repeats", [2, 3, 10])
def test_paired_interval_covers_95_percent_despite_a_drifting_host(repeats):
    random = np.random.default_rng(1)
    hits = 0
    for _ in range(TRIALS):
        drift = random.lognormal(0, 0.3, repeats)
        top, bottom = (
            dict(enumerate(m * drift * random.lognormal(0, 0.05, repeats))) for m in (3, 2)
        )
        hits += covers(intervals.paired(top, bottom), 1.5)
    assert hits / TRIALS == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize("points", [1, 8])
def test_welch_intervals_cover_95_percent_together(points):
    random = np.random.default_rng(2)

    def hit():
        top, bottom = 2 * random.lognormal(0, 0.1, 7), random.lognormal(0, 0.03, 5)
        return covers(intervals.welch(top, bottom, points), 2)

    trials = TRIALS // 2
    hits = sum(all(hit() for _ in range(points)) for _ in range(trials))
    assert hits / trials == pytest.approx(0.95, abs=0.02)


def test_intervals_agree_with_scipy():
    top, bottom = [10.0, 12.0, 11.5, 13.0], [5.0, 5.2, 6.1, 5.5]
    logs = np.log(top), np.log(bottom)
    paired = intervals.paired(dict(enumerate(top)), dict(enumerate(bottom)))
    assert paired.interval == pytest.approx(np.exp(stats.ttest_rel(*logs).confidence_interval()))
    expected = stats.ttest_ind(*logs, equal_var=False).confidence_interval(1 - 0.05 / 4)
    assert intervals.welch(top, bottom, 4).interval == pytest.approx(np.exp(expected))


def test_pairs_go_by_repeat_not_by_position():
    ratio = intervals.paired({1: 2, 2: 20, 3: 200}, {2: 10, 3: 100})
    assert ratio.interval == pytest.approx((2, 2))


def test_one_repeat_gives_a_ratio_without_an_interval():
    for ratio in (intervals.paired({1: 6}, {1: 2, 2: 2}), intervals.welch([6], [2, 2])):
        assert (ratio.value, ratio.interval) == (pytest.approx(3), None)
        assert not ratio.above(1)


def test_extreme_scatter_does_not_overflow():
    low, high = intervals.welch([1, 1e6], [1, 1], comparisons=10_000).interval
    assert low < 1 < high
