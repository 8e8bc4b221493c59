"""The radii that give a recurrence rate or a number of neighbours."""

import math

import numpy as np

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.recurrence import distances
from chaosep.recurrence.conventions import Convention
from chaosep.recurrence.plot import Pairs
from chaosep.recurrence.sorting import SortedPairs
from chaosep.work import Work

_MOST_KEPT = 2**23  # distances in memory at once
_FEWEST_SAMPLED = 10_000  # recurrences, which fix a rate to 1% of itself
_MARGIN = 3.5  # standard deviations; a bracket that misses costs time, never exactness


def radii_for_rates(
    pairs: Pairs, rates: list[float], convention: Convention, theiler: int, work: Work, exact: bool
) -> Array:
    """For each rate the smallest radius that reaches it. Ties all count, so it may be exceeded.

    Unless `exact`, it is that of a large sample of the pairs.
    """
    cut = convention.cut(theiler)
    # In a plot of one series, each pair stands for two cells and the main diagonal is free.
    copies = 1 if pairs.is_cross else 2
    window = cut if pairs.is_cross else max(cut, 1)
    total = pairs.cells_outside(window) // copies
    free = pairs.cells_outside(cut) - total * copies

    draws = min(int(total ** (2 / 3)) + 64, _MOST_KEPT) if exact else _MOST_KEPT
    ordered, picks = SortedPairs(pairs, window), np.random.PCG64(0).random_raw(draws)
    sample = distances.pair_distances(*ordered.in_order_of_time.exact, picks, window)

    def radius(rate: float) -> float:
        cells = math.ceil(rate * pairs.cells_outside(convention.area_window(theiler)) * (1 - 1e-15))
        rank = min(math.ceil((cells - free) / copies), total)
        if rank <= 0:
            return 0.0
        if exact or rank / total * len(sample) < _FEWEST_SAMPLED:
            return _select(ordered, rank, total, sample, work)
        return np.quantile(sample, rank / total, method="inverted_cdf")

    return np.array([[radius(rate)] for rate in rates])


def _select(ordered: SortedPairs, rank: int, total: int, sample: Array, work: Work) -> float:
    """The distance of a rank from 1: bracket it by a sample, then list the bracket's distances."""
    low, high, share = _bracket(sample, rank / total, 0.0, math.inf)
    expected = share * total
    while True:
        stride = int(expected // _MOST_KEPT) + 1
        below, at_low, inside, up_to_high, kept = _scan(ordered, low, high, stride, work)
        place = rank - below - at_low
        if rank <= below:
            low, high, expected = 0.0, low, below
        elif rank > up_to_high:
            low, high, expected = high, math.inf, total - up_to_high
        elif place <= 0 or place > inside:
            return low if place <= 0 else high
        elif stride == 1:
            return float(np.partition(kept, place - 1)[place - 1])
        else:
            low, high, share = _bracket(kept, place / inside, low, high)
            expected = share * inside


def _bracket(sample: Array, quantile: float, low: float, high: float) -> tuple[float, float, float]:
    """Narrow (low, high) round a quantile, and give the share of the sample that is left inside."""
    size = len(sample)
    margin = _MARGIN * math.sqrt(size * quantile * (1 - quantile)) + 2
    first, last = int(size * quantile - margin), int(size * quantile + margin)
    if last < size:
        sample = np.partition(sample, last)
        high, sample = sample[last], sample[:last]
    if first > 0:
        low = np.partition(sample, first)[first]
    return low, high, min(2 * margin / max(size, 1), 1)


def _scan(
    ordered: SortedPairs, low: float, high: float, stride: int, work: Work
) -> tuple[int, int, int, int, Array]:
    def scan(span: tuple[int, int], work: Work) -> tuple[int, int, int, int, Array]:
        work.done(0)
        return ordered.shell(span, low, high, stride)

    *counts, kept = zip(*work.map(scan, ordered.pairs.spans(2)), strict=True)
    below, at_low, inside, up_to_high = map(sum, counts)
    return below, at_low, inside, up_to_high, np.concatenate(kept)


def radii_for_neighbours(pairs: Pairs, counts: list[int], theiler: int, work: Work) -> Array:
    """The radius of each row that holds so many other states outside the window, ties included."""
    window = theiler if pairs.is_cross else max(theiler, 1)
    columns = pairs.gaps.columns.sum() if pairs.gaps else pairs.shape[1]
    available = columns - max(2 * window - 1, 0)
    if max(counts) > available:
        raise InputError(
            f"neighbours={max(counts)} exceeds the {max(available, 0)} states outside the Theiler "
            "window; ask for fewer"
        )

    ordered = SortedPairs(pairs, window)

    def radii(span: tuple[int, int], work: Work) -> list[Array]:
        work.done(0)
        return [ordered.neighbour_radii(span, count) for count in counts]

    return ordered.in_time(np.concatenate(list(work.map(radii, ordered.pairs.spans())), axis=1))
