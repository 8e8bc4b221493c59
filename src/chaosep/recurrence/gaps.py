"""The states of a plot that touch no missing value. The others' rows and columns do not exist."""

import functools
from dataclasses import dataclass

import numpy as np
import scipy

from chaosep.arrays import Array


@dataclass
class Gaps:
    rows: Array  # true where a state is whole
    columns: Array

    @functools.cached_property
    def words(self) -> Array:
        return _as_bits(self.columns)

    @functools.cached_property
    def lacking(self) -> Array:
        return _as_bits(~self.columns)

    def by_colour(self, strip: Array) -> list[tuple[int, Array]]:
        """The strip for white lines (0) and for black ones (1). A gap must end either kind, so it
        takes the other's colour."""
        return [(0, strip | self.lacking), (1, strip)]

    def clear(self, bits: Array, first: int) -> None:
        """Take them out of a strip that begins at row `first`, which may lie outside the plot."""
        rows = np.arange(first, first + bits.shape[-2]).clip(0, len(self.rows) - 1)
        bits &= self.words
        bits[..., ~self.rows[rows], :] = 0

    @functools.cached_property
    def cells(self) -> Array:
        """The number of cells on each diagonal, at j − i + the number of rows."""
        counts = scipy.signal.fftconvolve(1.0 * self.columns, 1.0 * self.rows[::-1])
        return np.r_[0, counts.round()].astype(np.int64)

    def cells_outside(self, theiler: int) -> int:
        main = len(self.rows)
        window = self.cells[max(main - theiler + 1, 0) : main + theiler]
        return int(self.cells.sum() - window.sum())

    def stretches(self) -> Array:
        """The lengths of the runs of whole rows, into which the main diagonal falls apart."""
        edges = np.flatnonzero(np.diff(self.rows, prepend=False, append=False))
        return edges[1::2] - edges[::2]


def _as_bits(columns: Array) -> Array:
    """Laid out like a row of a strip, with an empty word at each end."""
    padded = np.pad(columns, (64, 64 + -len(columns) % 64))
    return np.packbits(padded, bitorder="little").view(np.uint64)
