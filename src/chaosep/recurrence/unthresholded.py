"""The distances between all states: the recurrence plot before a threshold is applied."""

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import Data
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.recurrence.embedding import spread_times
from chaosep.recurrence.matrix import Matrix, square_bins
from chaosep.recurrence.options import DistanceOptions, PlotOptions
from chaosep.work import Work, working

_METRICS = {"euclidean": "euclidean", "max": "chebyshev", "manhattan": "cityblock"}
_MOST_COMPARED = 20_000  # states along each side; of a longer series, each bin gives a sample
_SECONDS_PER_PAIR = 4e-9


@takes(DistanceOptions)
def distance_matrix(x: Data, options: DistanceOptions) -> xr.DataArray:
    """The distance between each pair of states, as a DataArray (time, other_time).

    With more states than `bins` it is the mean in square bins, `bin_width` states wide. Beyond
    20,000 states, that mean is taken over 20,000 which are spread evenly. Gaps give NaN.
    """
    shaping = {name: value for name, value in options if name != "bins"}
    matrix = Matrix(x, PlotOptions(**shaping))
    if matrix.problem.has_categories:
        raise InputError("categories have no distance; recurrence_matrix shows where they recur")
    pairs = matrix.pairs
    width, _, middles = square_bins(pairs.shape, options.bins)
    per_bin = -(-_MOST_COMPARED * width // max(pairs.shape))
    _, *whole = pairs.without_gaps()
    rows, columns = (_by_bin(each, width, per_bin) for each in whole)

    others = pairs.columns[np.concatenate(list(columns.values()))] * pairs.scale
    sizes = np.array([len(each) for each in columns.values()])
    firsts, filled = sizes.cumsum() - sizes, np.array(list(columns))
    means = np.full([len(each) for each in middles], np.nan)

    def fill(row: int, work: Work) -> None:
        states = pairs.rows[rows[row]] * pairs.scale  # which keeps the squares in range
        totals = np.zeros(len(others))
        for state in states:
            totals += scipy.spatial.distance.cdist([state], others, _METRICS[pairs.norm])[0]
        means[row, filled] = np.add.reduceat(totals, firsts) / (sizes * len(states)) / pairs.scale
        work.done(1)

    seconds = sum(map(len, rows.values())) * len(others) * _SECONDS_PER_PAIR
    with working("Comparing states", len(rows), seconds) as work:
        list(work.map(fill, list(rows)))
    result = matrix.labelled(means, middles[0], middles[1], "distance")
    del result.attrs["theiler"]
    return result.assign_attrs(provenance("distance_matrix", options.model_dump()), bin_width=width)


def _by_bin(states: Array, width: int, most: int) -> dict[int, Array]:
    """Up to `most` of the states in each bin that has any."""
    bins, firsts = np.unique(states // width, return_index=True)
    groups = zip(bins.tolist(), np.split(states, firsts[1:]), strict=True)
    return {number: each[spread_times(0, len(each) - 1, most)] for number, each in groups}
