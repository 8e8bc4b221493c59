"""Cells of values. Two samples recur if they lie in the same cell."""

import numpy as np
import scipy

from chaosep.arrays import Array
from chaosep.coupled.pair import Series

_CELLS = 6


def cells_of(series: Series) -> Array:
    """(time, cell), with NaN in gaps. The cells are the categories, or equal ranges of rank.

    A number is shared between the two cells beside it, which keeps the profile smooth. Its row has
    unit length, so that equal ranks recur with a weight of exactly 1.
    """
    if series.labels is not None:
        return series.columns
    ranks = scipy.stats.rankdata(series.values[series.whole])
    places = ((ranks - 0.5) / len(ranks) * (_CELLS - 1)).astype(np.float32)
    distances = np.abs(places[:, None] - np.arange(_CELLS, dtype=np.float32))
    cells = np.full((len(series.values), _CELLS), np.nan, np.float32)
    cells[series.whole] = np.sin(np.pi / 2 * (1 - distances).clip(0))
    return cells
