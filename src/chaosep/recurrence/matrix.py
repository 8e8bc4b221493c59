"""The recurrence matrix itself: dense, sparse, or binned for a picture."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import Data, described
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.recurrence import lines
from chaosep.recurrence.options import DensityOptions, MatrixOptions, PlotOptions
from chaosep.recurrence.plot import SECONDS_PER_PAIR, clear_window
from chaosep.recurrence.problem import Problem
from chaosep.work import Work, working

MOST_CELLS = 2_500_000_000
MOST_SPARSE = 500_000_000

Part = TypeVar("Part")


class Matrix:
    """The one plot that the options describe."""

    def __init__(self, x: Data, options: PlotOptions) -> None:
        self.problem, self.options = Problem(x, options), options
        self.case = self.problem.only_case()
        self.pairs = self.problem.pairs(self.case)[0]
        self.shape, self.gaps = self.pairs.shape, self.pairs.gaps
        self.window = self.case.theiler if options.theiler else 0  # that is cleared
        self.cells = self.shape[0] * self.shape[1]
        self.attrs: dict[str, Any] = self.case.parameters()
        if options.gaps == "skip":
            self.attrs["skipped"] = self.pairs.skipped
        self.attrs |= provenance("recurrence_matrix", options.model_dump())

    def parts(self, reduce: Callable[[Array, int], Part]) -> Iterator[Part]:
        """`reduce(strip, first row)` for each strip in order."""

        def part(span: tuple[int, int], work: Work) -> Part:
            strip = plot.strip(*span)[0]
            clear_window(strip, span[0], self.window)
            work.done(len(strip) * self.shape[1])
            return reduce(strip, span[0])

        with working("Comparing states", self.cells, self.cells * SECONDS_PER_PAIR) as work:
            plot = self.problem.plot(self.case, work)
            self.attrs["threshold"] = self.problem.thresholds(plot.radii)[0]
            yield from work.map(part, plot.pairs.spans())

    def labelled(self, values: Array, rows: Array, columns: Array, long_name: str) -> xr.DataArray:
        """`rows` and `columns` are the samples at which the states begin."""
        first, second = self.problem.first.data, self.problem.second.data
        second = second if self.problem.is_cross else first
        coords: dict[Hashable, xr.Variable] = {
            "time": described("time", first[first.dims[0]].values[rows], "time"),
            "other_time": described("other_time", second[second.dims[0]].values[columns], "time"),
        }
        return xr.DataArray(values, coords, attrs={"long_name": long_name, **self.attrs})


@takes(MatrixOptions)
def recurrence_matrix(x: Data, options: MatrixOptions) -> Any:
    """The recurrence matrix, as a boolean DataArray (time, other_time) or a SciPy CSR array.

    The Theiler window is cleared only if `theiler` is given. The attributes say what was used.
    """
    matrix = Matrix(x, options)
    if options.sparse:
        return sparse(matrix)
    if matrix.cells > MOST_CELLS:
        raise InputError(
            f"a dense matrix of {matrix.shape[0]:,} × {matrix.shape[1]:,} needs "
            f"{matrix.cells / 1e9:.1f} GB of memory, and the limit is {MOST_CELLS / 1e9} GB; "
            "use sparse=True, or recurrence_density for a picture"
        )
    dense = np.empty(matrix.shape, bool)

    def unpack(strip: Array, first: int) -> None:
        packed = strip[:, 1:].view(np.uint8)
        dense[first : first + len(strip)] = np.unpackbits(packed, 1, matrix.shape[1], "little")

    list(matrix.parts(unpack))
    rows, columns = map(np.arange, matrix.shape)
    return matrix.labelled(dense, rows, columns, "recurrence")


def sparse(matrix: Matrix) -> Any:
    """As a SciPy CSR array."""
    too_many = InputError(
        f"the matrix has more recurrences than the limit of {MOST_SPARSE:,}; lower the threshold"
    )
    options = matrix.options
    if options.criterion == "rate" and options.listed("rate")[0] * matrix.cells > MOST_SPARSE:
        raise too_many
    counts, columns, total = [np.zeros(1, np.int32)], [], 0
    for per_row, found in matrix.parts(lambda strip, _: lines.columns_of(strip)):
        counts.append(per_row)
        columns.append(found)
        if (total := total + len(found)) > MOST_SPARSE:
            raise too_many
    starts = np.cumsum(np.concatenate(counts), dtype=np.int32)
    return scipy.sparse.csr_array(
        (np.ones(total, bool), np.concatenate(columns), starts), matrix.shape
    )


@takes(DensityOptions)
def recurrence_density(x: Data, options: DensityOptions) -> xr.DataArray:
    """The share of recurrences in square bins of the matrix, which may be of any size.

    With gaps it is the share among the pairs of whole states, and NaN in a bin that has none.
    """
    matrix = Matrix(x, options)
    width, starts, middles = square_bins(matrix.shape, options.bins)
    counts = np.zeros([len(each) for each in starts])
    for row, part in matrix.parts(
        lambda strip, first: (first // width, lines.binned(strip, first, width, len(starts[1])))
    ):
        counts[row : row + len(part)] += part
    sides = [np.diff(each, append=size) for each, size in zip(starts, matrix.shape, strict=True)]
    if matrix.gaps:
        whole = matrix.gaps.rows, matrix.gaps.columns
        sides = [np.add.reduceat(1.0 * each, at) for each, at in zip(whole, starts, strict=True)]
        sides = [np.where(side, side, np.nan) for side in sides]
    return matrix.labelled(
        counts / np.outer(*sides), middles[0], middles[1], "share of recurrences"
    )


def square_bins(shape: tuple[int, int], most: int) -> tuple[int, list[Array], list[Array]]:
    """The width of the bins; and for rows and columns, the first and the middle state of each."""
    width = -(-max(shape) // most)
    starts = [np.arange(0, size, width) for size in shape]
    middles = [
        each + np.diff(each, append=size) // 2 for each, size in zip(starts, shape, strict=True)
    ]
    return width, starts, middles
