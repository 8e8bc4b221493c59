"""How much each part of a recurrence plot moves the measures that are averages.

To first order, such a measure changes by a sum over the lines, of a weight that depends only on
a line's length. Here those weights are added up in square bins of the plot.
"""

import numpy as np

from chaosep.arrays import Array
from chaosep.recurrence import lines
from chaosep.recurrence.plot import Pairs, Plot, clear_window
from chaosep.recurrence.tally import Counting, Tally, row_ranges
from chaosep.recurrence.variables import AVERAGES
from chaosep.work import Work

# In the order of the weights of diagonal, white and black vertical lines.
_SLOTS = ("DET", "L", "ENTR", "banded_DET", "", "W", "Wentr", "", "LAM", "TT", "Ventr", "RR")


class Bins:
    """Stretches of the rows and of the columns, each with as many whole states as the others."""

    def __init__(self, pairs: Pairs, count: int) -> None:
        self.count, gaps = count, pairs.gaps
        self._whole = (gaps.rows, gaps.columns) if gaps else [np.ones(n, bool) for n in pairs.shape]
        self.rows, self.columns = (
            ((whole.cumsum() - 1).clip(0) * count // whole.sum()).astype(np.uint16)
            for whole in self._whole
        )

    def means(self, values: Array, axis: int) -> Array:
        """The mean in each bin of the rows (0) or columns (1), of the states' first samples."""
        whole = self._whole[axis]
        bins = (self.rows, self.columns)[axis][whole]
        return np.bincount(bins, values[: len(whole)][whole]) / np.bincount(bins)

    def cells(self, theiler: int) -> Array:
        """The number of pairs of whole states with |i − j| ≥ theiler, in each square."""
        rows, columns = map(np.flatnonzero, self._whole)
        row_edges = self.rows[rows].searchsorted(np.arange(self.count + 1))
        edges = self.columns[columns].searchsorted(np.arange(self.count + 1))
        cells = np.outer(np.diff(row_edges), np.diff(edges)).astype(float)
        if theiler:
            for sign, ends in (1, rows - theiler + 1), (-1, rows + theiler):
                cells += sign * _before(columns.searchsorted(ends), row_edges, edges)
        return cells


def _before(places: Array, row_edges: Array, edges: Array) -> Array:
    """In each square, the cells that lie left of their row's place. The places never fall."""
    # Σ min(place, edge) over the rows up to each row edge, from which the squares are differences.
    totals = np.r_[0, places.cumsum()]
    short = np.minimum.outer(row_edges, places.searchsorted(edges))
    sums = totals[short] + (row_edges[:, None] - short) * edges
    return np.diff(np.diff(sums, axis=0), axis=1)


def line_weights(
    tally: Tally, diagonal: Array, counting: Counting, min_line: int, band: tuple[int, int] | None
) -> tuple[Array, Array]:
    """The weights of diagonal lines, within and at the border; and of white and black ones."""
    inner, white, black = (
        _weights(each, min_line) for each in (diagonal, tally.white, tally.vertical)
    )
    if band:
        lengths = np.arange(len(diagonal))
        inner[:, -1] = _of_share(diagonal, (lengths >= band[0]) & (lengths <= band[1]))
    black[:, -1] = np.arange(len(black))
    return np.array([inner, inner * (counting.border == "keep")]), np.array([white, black])


def _weights(histogram: Array, min_line: int) -> Array:
    """What one more line adds to the share, the mean length and the entropy of long lines."""
    lengths = np.arange(len(histogram))
    is_long = lengths >= min_line
    weights = np.zeros((len(histogram), lines.WEIGHTS))
    weights[:, 0] = _of_share(histogram, is_long)
    long = histogram * is_long
    count = max(long.sum(), 1)
    for slot, values in (1, lengths), (2, -np.log(np.maximum(long, 1))):
        weights[:, slot] = is_long * (values - (long * values).sum() / count) / count
    return weights


def _of_share(histogram: Array, is_counted: Array) -> Array:
    lengths = np.arange(len(histogram))
    points = histogram * lengths
    total = max(points.sum(), 1)
    return lengths * (is_counted - points[is_counted].sum() / total) / total


def influences(
    plot: Plot, counting: Counting, weights: tuple[Array, Array], bins: Bins, work: Work
) -> dict[str, Array]:
    """For each measure, what each square of the plot adds to it beyond the square's share."""
    shape = plot.pairs.shape
    sums = np.zeros((bins.count, bins.count, len(_SLOTS)))
    diagonal = np.zeros((bins.count, bins.count, lines.WEIGHTS))
    earlier = np.full(sum(shape), -1, np.int32)
    for own, vertical, starts, loose in work.map(
        lambda rows, work: _weigh(plot, counting, weights, bins, rows, work),
        row_ranges(shape[0], work),
    ):
        loose[:, 1] = earlier[loose[:, 0]]
        lines.weigh_diagonals(loose, bins.rows, bins.columns, weights[0], own)
        earlier = np.maximum(earlier, starts)
        diagonal += own
        sums[..., lines.WEIGHTS :] += np.concatenate([vertical[:, 0], vertical[:, 1]], axis=2)
    sums[..., : lines.WEIGHTS] = diagonal + plot.is_symmetric * diagonal.swapaxes(0, 1)

    found = {name: sums[..., _SLOTS.index(name)] for name in AVERAGES}
    found["RR"] /= plot.pairs.cells_outside(counting.convention.area_window(counting.theiler))
    cells = bins.cells(counting.convention.cut(counting.theiler))
    return {name: each - cells * (each.sum() / cells.sum()) for name, each in found.items()}


def _weigh(
    plot: Plot,
    counting: Counting,
    weights: tuple[Array, Array],
    bins: Bins,
    rows: range,
    work: Work,
) -> tuple[Array, Array, Array, Array]:
    """The sums of diagonal and of vertical lines in a range of rows; where each diagonal's latest
    line starts; and the lines that started before the range."""
    pairs = plot.pairs
    diagonal = np.zeros((bins.count, bins.count, lines.WEIGHTS))
    vertical = np.zeros((bins.count, 2, bins.count, lines.WEIGHTS))
    starts, loose = np.full(sum(pairs.shape), -1, np.int32), [np.empty((0, 3), np.int32)]
    window = counting.theiler if pairs.is_cross else max(counting.theiler, 1)
    for first, last in pairs.spans(1, rows):
        strip = plot.strip(first - 1, last + 1)[0]
        clear_window(strip, first - 1, counting.convention.cut(counting.theiler))
        _weigh_verticals(strip[1:-1], slice(first, last), pairs, weights[1], bins, vertical)
        clear_window(strip, first - 1, window, plot.is_symmetric)
        found = lines.list_diagonals(strip, first, pairs.shape, starts)
        lines.weigh_diagonals(found, bins.rows, bins.columns, weights[0], diagonal)
        if rows.start:
            loose.append(found[found[:, 1] < 0])
        work.done((last - first) * pairs.shape[1])
    return diagonal, vertical, starts, np.concatenate(loose)


def _weigh_verticals(
    strip: Array, rows: slice, pairs: Pairs, weights: Array, bins: Bins, sums: Array
) -> None:
    if pairs.gaps is None:
        lines.weigh_verticals(strip, bins.rows[rows], bins.columns, weights, sums)
        return
    whole = pairs.gaps.rows[rows]
    for colour, bits in pairs.gaps.by_colour(strip[whole]):
        own = weights * (np.arange(2) == colour)[:, None, None]
        lines.weigh_verticals(bits, bins.rows[rows][whole], bins.columns, own, sums)
