"""A recurrence plot that is never stored: its rows are computed in strips, on demand."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from chaosep.arrays import Array
from chaosep.recurrence import distances, lines
from chaosep.recurrence.conventions import cells_outside
from chaosep.recurrence.gaps import Gaps

SECONDS_PER_PAIR = 2e-10  # roughly, to decide on threads and progress bars
_STRIP_BYTES = 2**19
_FEWEST_ROWS = 64


class Pairs:
    """The states of the rows and of the columns, and the distance between them."""

    def __init__(
        self, rows: Array, columns: Array | None, norm: str, gaps: Gaps | None = None
    ) -> None:
        self.gaps = gaps
        self.is_cross = columns is not None
        self.rows = np.ascontiguousarray(rows)
        self.columns = self.rows if columns is None else np.ascontiguousarray(columns)
        self.norm = norm
        few = np.sort(self.rows[:: len(self.rows) // 15 + 1], axis=0)
        self._rough_rows, self._rough_columns, self.scale = distances.single_precision(
            self.rows, self.columns, few[len(few) // 2]
        )

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @property
    def fewest_states(self) -> int:
        """The number of whole rows or of whole columns, whichever is less."""
        gaps = self.gaps
        return int(min(gaps.rows.sum(), gaps.columns.sum())) if gaps else min(self.shape)

    @property
    def skipped(self) -> float:
        """The share of the states that touch a gap."""
        return 1 - float(np.r_[self.gaps.rows, self.gaps.columns].mean()) if self.gaps else 0.0

    @property
    def exact(self) -> tuple[Array, Array, float, int]:
        """What a kernel needs to compute distances in double precision."""
        return self.rows, self.columns, self.scale, distances.NORMS[self.norm]

    def cells_outside(self, theiler: int) -> int:
        """The number of pairs of whole states with |i − j| ≥ theiler."""
        return self.gaps.cells_outside(theiler) if self.gaps else cells_outside(self.shape, theiler)

    def without_gaps(self) -> tuple["Pairs", Array, Array]:
        """The whole states alone, with the places of their rows and columns."""
        if self.gaps is None:
            return self, np.arange(len(self.rows)), np.arange(len(self.columns))
        rows, columns = np.flatnonzero(self.gaps.rows), np.flatnonzero(self.gaps.columns)
        others = self.columns[columns] if self.is_cross else None
        return Pairs(self.rows[rows], others, self.norm), rows, columns

    def with_words(self, first: int, last: int) -> "Pairs":
        """The same rows against only these words of 64 columns."""
        part, size = copy.copy(self), 64 * self.rows.shape[1]
        part.columns = self.columns[64 * first : 64 * last]
        part._rough_columns = self._rough_columns[size * first : size * last]
        return part

    def strip(self, radii: Array, first: int, last: int, upper: bool = False) -> Array:
        """Bits (level, row, word). With `upper`, words left of the main diagonal stay empty."""
        rough = self._rough_rows, self._rough_columns
        bits = np.zeros((len(radii), last - first, -(-len(self.columns) // 64) + 2), np.uint64)
        first_word = max(first, 0) // 64 if upper else 0
        distances.compare(*self.exact, *rough, radii, first, first_word, bits)
        if self.gaps:
            self.gaps.clear(bits, first)
        return bits

    def spans(self, levels: int = 1, rows: range | None = None) -> list[tuple[int, int]]:
        """The first and last row of each strip."""
        rows = range(self.shape[0]) if rows is None else rows
        height = max(8 * _STRIP_BYTES // (levels * self.shape[1]), _FEWEST_ROWS)
        return [(first, min(first + height, rows.stop)) for first in rows[::height]]


@dataclass(frozen=True)
class Plot:
    """One plot for each level of the radii, (level, 1) or (level, row).

    A `joint` plot has a recurrence only where the second one has one too.
    """

    pairs: Pairs
    radii: Array
    joint: "Plot | None" = None

    @property
    def is_symmetric(self) -> bool:
        return not self.pairs.is_cross and self.radii.shape[1] == 1

    def has_main_diagonal(self, level: int) -> bool:
        return not self.pairs.is_cross and self.radii[level].max() >= 0

    def strip(self, first: int, last: int, upper: bool = False) -> Array:
        bits = self.pairs.strip(self.radii, first, last, upper)
        if self.joint:
            bits &= self.joint.strip(first, last, upper)
        return bits

    def levels(self, chosen: slice) -> "Plot":
        return replace(
            self, radii=self.radii[chosen], joint=self.joint and self.joint.levels(chosen)
        )

    def split(self, size: int) -> Iterator["Plot"]:
        """The same plots in groups of at most `size` levels."""
        return (self.levels(slice(k, k + size)) for k in range(0, len(self.radii), size))


def clear_window(strip: Array, first: int, theiler: int, upper: bool = False) -> None:
    """Clear |i − j| < theiler, and with `upper` all that lies left of it."""
    if theiler:
        lines.clear_columns(strip, first, first + len(strip) if upper else theiler - 1, theiler - 1)
