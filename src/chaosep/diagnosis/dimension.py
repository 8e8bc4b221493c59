"""The correlation dimension: how the share of close pairs grows with the distance allowed."""

from typing import NamedTuple

import numpy as np

from chaosep.arrays import Array
from chaosep.diagnosis.bundles import Space
from chaosep.diagnosis.ranges import Ranged
from chaosep.recurrence.plot import Pairs, clear_window

RADII = 2.0 ** np.arange(-10, 1.5, 1 / 2)  # the attractor's size is 1
_MOST_PAIRS = 3 * 10**7
_FEWEST_STRETCHES = 30  # of close pairs, each as long as the states take to forget
_WIDEST = 0.5
_OCTAVE = 2  # steps of the radii, over which a local slope is taken
_SHORTEST_RANGE = 2 * _OCTAVE
# At large radii, folds add to the slope: so much of it for each unit of radius, and in all.
_FOLDING, _MOST_FOLDING = 2, 0.2
_LEAST_OF_A_FLOW, _SURELY_A_FLOW = 0.8, 8  # a dimension; and samples in a period
_EVEN = 0.12  # how far local slopes may stray from their mean


class Scaling(NamedTuple):
    """The correlation sums (window, radius), and the radii between which both follow one power."""

    sums: Array
    windows: list[int]
    first: int | None = None
    last: int | None = None
    dimension: Ranged = Ranged()


def scaling(spaces: list[Space]) -> Scaling:
    """A true dimension is the same in a longer window, and that of noise is not."""
    sums = np.array([_correlation_sum(each) for each in spaces])
    windows = [each.view.window for each in spaces]
    logs = np.log(sums)
    slopes = (logs[:, _OCTAVE:] - logs[:, :-_OCTAVE]) / np.log(2)
    # A cycle whose period is a whole number of samples is a few points, but its flow is a curve.
    least = _LEAST_OF_A_FLOW if spaces[0].record.period >= _SURELY_A_FLOW else -np.inf
    ends = int(np.searchsorted(RADII, _WIDEST, "right"))
    for length in range(ends - 1, _SHORTEST_RANGE - 1, -1):
        for first in range(ends - length):
            inside = slopes[:, first : first + length - _OCTAVE + 1]
            value = inside[0].mean()
            if least <= value and np.abs(inside - value).max() <= _EVEN * max(value, 1):
                bias = value * min(_FOLDING * RADII[first], _MOST_FOLDING)
                found = Ranged(value, max(inside.min() - bias, 0), inside.max())
                return Scaling(sums, windows, first, first + length, found)
    return Scaling(sums, windows)


def _correlation_sum(space: Space) -> Array:
    """NaN where there are too few pairs to tell."""
    record = space.record
    states = space.states[record.usable(space.view.window, 0)]
    pairs = Pairs(states, None, "euclidean")
    spans = pairs.spans(len(RADII))
    close, total = np.zeros(len(RADII)), 0
    for first, last in spans[:: len(states) ** 2 // (2 * _MOST_PAIRS) + 1]:
        levels = pairs.strip(RADII[:, None], first, last, upper=True)
        for strip in levels:
            clear_window(strip, first, space.theiler, upper=True)
        close += np.bitwise_count(levels).sum(axis=(1, 2))
        total += (len(states) - space.theiler - np.arange(first, last)).clip(0).sum()
    return np.where(close >= _FEWEST_STRETCHES * record.period, close / max(total, 1), np.nan)
