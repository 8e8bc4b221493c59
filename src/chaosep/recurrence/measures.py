"""The measures of a recurrence plot, from its tally."""

import math

import numba
import numpy as np

from chaosep.arrays import Array
from chaosep.recurrence.plot import Pairs
from chaosep.recurrence.tally import Counting, Tally

_NO_GAPS = np.empty(0, np.int64)
_CORNER = 10  # the outermost diagonals are too short to give TREND a rate


def diagonal_lines(tally: Tally, counting: Counting) -> Array:
    """The histogram of the diagonal lines beside the main one, after the border correction."""
    if counting.border != "longest":
        return tally.diagonal[0]
    inner, cut = tally.diagonal.copy()
    if cut.any():
        longest = np.flatnonzero(cut)[-1]
        inner[longest] += min(cut[longest], 2)
    return inner


def measures(
    tally: Tally,
    counting: Counting,
    pairs: Pairs,
    main: bool,
    min_line: int,
    band: tuple[int, int] | None,
) -> tuple[Array, list[float]]:
    """The histogram of the diagonal lines that count, and the values of the measures.

    `main` says whether the plot has a main diagonal that the tally left out.
    """
    convention, theiler = counting.convention, counting.theiler
    diagonal = diagonal_lines(tally, counting)
    _, det, mean, longest, entropy = summary(diagonal, min_line)
    if main and theiler == 0 and convention.main_in_lines and counting.border == "keep":
        diagonal = diagonal.copy()
        np.add.at(diagonal, pairs.gaps.stretches() if pairs.gaps else pairs.shape[0], 1)
        _, det, mean, with_main, entropy = summary(diagonal, min_line)
        longest = with_main if convention.main_in_longest else longest
    points, *vertical = summary(tally.vertical, min_line)
    *_, white_mean, white_longest, white_entropy = summary(tally.white, min_line)
    return diagonal, [
        points / pairs.cells_outside(convention.area_window(theiler)),
        det,
        mean,
        longest,
        1 / longest if longest else math.nan,
        entropy,
        *vertical,
        white_mean,
        white_longest,
        white_entropy,
        summary(tally.white, 1)[4] / math.log(white_longest) if white_longest > 1 else math.nan,
        _trend(
            tally.points, pairs.gaps.cells if pairs.gaps else _NO_GAPS, pairs.shape, max(theiler, 1)
        ),
        *([banded_determinism(diagonal, band)] if band else []),
    ]


@numba.njit(cache=True, error_model="numpy")
def summary(histogram: Array, min_line: int) -> tuple[float, float, float, float, float]:
    """The points on all lines, the share of them on lines of at least `min_line`, the mean length
    of those lines, the longest of all, and the entropy of the lengths of those lines."""
    points = counted_points = lines = weighted = longest = 0.0
    for length, count in enumerate(histogram):
        if count:
            longest = length
            points += length * count
            if length >= min_line:
                counted_points += length * count
                lines += count
                weighted += count * math.log(count)
    entropy = max((lines * math.log(lines) - weighted) / lines, 0.0) if lines else np.nan
    return points, counted_points / points, counted_points / lines, longest, entropy


def banded_determinism(diagonal: Array, band: tuple[int, int]) -> float:
    """The share of the recurrences that lie on lines from `band[0]` to `band[1]` long."""
    points = diagonal * np.arange(len(diagonal))
    total = points.sum()
    return points[band[0] : band[1] + 1].sum() / total if total else math.nan


@numba.njit(cache=True, error_model="numpy")
def _trend(points: Array, cells: Array, shape: tuple[int, int], first: int) -> float:
    """The least-squares slope of the rate on the diagonals ±k against k, where they have cells."""
    rows, columns = shape
    last = min(rows, columns) - 1 - _CORNER
    count = lags = squares = rates = moment = 0.0
    for k in range(first, last + 1):
        size = min(rows, columns - k) + min(columns, rows - k)
        if len(cells):
            size = cells[rows + k] + cells[rows - k]
        if size:
            rate, centred = (points[rows + k] + points[rows - k]) / size, k - (first + last) / 2
            count, lags, squares = count + 1, lags + centred, squares + centred * centred
            rates, moment = rates + rate, moment + centred * rate
    return 1000 * (moment - lags * rates / count) / (squares - lags * lags / count)
