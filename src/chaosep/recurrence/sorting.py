"""Pairs in the order of one coordinate, where near ones lie in a band round the diagonal.

A threshold does not depend on the order of time, so its search can skip all other pairs.
"""

import math

import numpy as np

from chaosep.arrays import Array
from chaosep.recurrence import distances
from chaosep.recurrence.plot import Pairs, clear_window


class SortedPairs:
    """The pairs outside a Theiler window."""

    def __init__(self, pairs: Pairs, window: int) -> None:
        self._size = len(pairs.rows)
        pairs, row_times, times = pairs.without_gaps()
        self.in_order_of_time = pairs
        few = pairs.columns[:: len(pairs.columns) // 100 + 1] * pairs.scale
        self._axis, self._window = int(np.argmax(few.std(axis=0))), window
        rows = np.argsort(pairs.rows[:, self._axis])
        columns = np.argsort(pairs.columns[:, self._axis]) if pairs.is_cross else rows
        self._row_times, self._times = row_times[rows], times[columns]
        self.pairs = Pairs(
            pairs.rows[rows], pairs.columns[columns] if pairs.is_cross else None, pairs.norm
        )
        self._coordinates = np.ascontiguousarray(self.pairs.columns.T)
        self._apart = None
        if window > (not pairs.is_cross):
            self._apart = Pairs(1.0 * self._row_times[:, None], 1.0 * self._times[:, None], "max")

    def shell(
        self, span: tuple[int, int], low: float, high: float, stride: int
    ) -> tuple[int, int, int, int, Array]:
        """`shell_distances` of these rows. Of one series, each pair counts once."""
        pairs, (first, last) = self.pairs, span
        reach = distances.SURELY * high + distances.TINY / pairs.scale
        keys, own = self._coordinates[self._axis], pairs.rows[:, self._axis]
        start = int(keys.searchsorted(own[first] - reach)) if pairs.is_cross else first
        words = start // 64, -(-int(keys.searchsorted(own[last - 1] + reach, "right")) // 64)

        band = pairs.with_words(*words)
        inner, outer = strips = band.strip(np.array([[math.nextafter(low, -1)], [high]]), *span)
        if self._apart:
            strips &= ~self._apart.with_words(*words).strip(np.array([[self._window - 0.5]]), *span)
        for strip in () if pairs.is_cross else strips:
            clear_window(strip, first - 64 * words[0], 1, upper=True)
        return distances.shell_distances(*band.exact, inner, outer, first, low, high, stride)

    def neighbour_radii(self, span: tuple[int, int], rank: int) -> Array:
        rows, _, scale, norm = self.pairs.exact
        chosen, window = slice(*span), (self._times, self._window, self._axis)
        return distances.neighbour_radii(
            rows[chosen], self._coordinates, scale, norm, self._row_times[chosen], *window, rank
        )

    def in_time(self, values: Array) -> Array:
        """Values of the sorted rows, along the last axis, in the order of time; −1 in gaps."""
        result = np.full((*values.shape[:-1], self._size), -1.0)
        result[..., self._row_times] = values
        return result
