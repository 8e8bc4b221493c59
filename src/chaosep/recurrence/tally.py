"""The histograms of a plot's line lengths."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from chaosep.arrays import Array
from chaosep.recurrence import lines
from chaosep.recurrence.conventions import Convention
from chaosep.recurrence.plot import Pairs, Plot, clear_window
from chaosep.work import Work

_SHARED_LEVELS = 10  # that use one computation of the distances; more would spill from the cache
_RANGES_PER_THREAD = 2


@dataclass(frozen=True)
class Counting:
    """What to count."""

    convention: Convention
    theiler: int
    border: str = "keep"
    only_diagonals: bool = False


@dataclass
class Tally:
    """Histograms by length, and the recurrences on each diagonal, j − i + rows."""

    diagonal: Array  # a second row holds the lines at the border, if those are treated apart
    runs: Array  # the white vertical lines, then the black ones
    points: Array

    @classmethod
    def empty(cls, shape: tuple[int, int], counting: Counting) -> "Tally":
        diagonal = np.zeros((1 + (counting.border != "keep"), min(shape) + 1), np.int64)
        points = np.zeros(0 if counting.only_diagonals else sum(shape), np.int32)
        lengths = 0 if counting.only_diagonals else shape[1] + 1 + lines.SCRATCH
        return cls(diagonal, np.zeros((2, lengths), np.int64), points)

    @property
    def white(self) -> Array:
        return self.runs[0, : -lines.SCRATCH]

    @property
    def vertical(self) -> Array:
        return self.runs[1, : -lines.SCRATCH]

    def add(self, other: "Tally") -> None:
        for name, counts in vars(self).items():
            counts += getattr(other, name)


def tallies(plot: Plot, counting: Counting, work: Work) -> Iterator[Tally]:
    """The tally of each level. Diagonal lines leave out the main one, except in a cross plot."""
    for group in plot.split(_SHARED_LEVELS):
        by_range = _range_tallies(group, counting, group.is_symmetric, work)
        totals = next(by_range)
        for later in by_range:
            for total, tally in zip(totals, later, strict=True):
                total.add(tally)
        for total in totals:
            if group.is_symmetric:
                total.diagonal *= 2
                total.points *= 2
            yield total


def row_ranges(rows: int, work: Work) -> list[range]:
    """The rows, shared out among the threads."""
    parts = _RANGES_PER_THREAD * work.threads if work.threads > 1 else 1
    ends = (k * rows // parts for k in range(parts + 1))
    return list(itertools.starmap(range, itertools.pairwise(ends)))


def _range_tallies(
    plot: Plot, counting: Counting, upper: bool, work: Work
) -> Iterator[list[Tally]]:
    """For each range of rows, a tally for each level. A line belongs where it ends.

    With `upper`, diagonal lines are counted above the main diagonal only.
    """
    shape = plot.pairs.shape
    earlier = None
    for levels, starts, loose_ends in work.map(
        lambda rows, work: _count(plot, counting, rows, upper, work), row_ranges(shape[0], work)
    ):
        if earlier is None:
            earlier = starts
        else:
            for level, tally in enumerate(levels):
                lines.join(earlier[level], starts[level], loose_ends[level], shape, tally.diagonal)
        yield levels


def _count(
    plot: Plot, counting: Counting, rows: range, upper: bool, work: Work
) -> tuple[list[Tally], Array, Array]:
    shape = plot.pairs.shape
    levels = [Tally.empty(shape, counting) for _ in plot.radii]
    starts, loose_ends = np.full((2, len(levels), sum(shape)), -1, np.int32)
    window = counting.theiler if plot.pairs.is_cross else max(counting.theiler, 1)
    for first, last in plot.pairs.spans(len(levels), rows):
        strips = plot.strip(first - 1, last + 1, upper and counting.only_diagonals)
        for level, (strip, tally) in enumerate(zip(strips, levels, strict=True)):
            if not counting.only_diagonals:
                clear_window(strip, first - 1, counting.convention.cut(counting.theiler))
                _count_verticals(strip[1:-1], first, plot.pairs, tally.runs)
            clear_window(strip, first - 1, window, upper)
            lines.count_diagonals(
                strip,
                first,
                shape,
                upper,
                tally.diagonal,
                tally.points,
                starts[level],
                loose_ends[level],
            )
        work.done(len(levels) * (last - first) * shape[1])
    return levels, starts, loose_ends


def _count_verticals(strip: Array, first: int, pairs: Pairs, runs: Array) -> None:
    if pairs.gaps is None:
        lines.count_verticals(strip, pairs.shape[1], runs)
        return
    whole = strip[pairs.gaps.rows[first : first + len(strip)]]
    for colour, bits in pairs.gaps.by_colour(whole):
        found = np.zeros_like(runs)
        lines.count_verticals(bits, pairs.shape[1], found)
        runs[colour] += found[colour]
