"""The stretches of a record that run beside it for a while, and the linear rule that they obey."""

from dataclasses import dataclass

import numpy as np

from chaosep.arrays import Array
from chaosep.diagnosis.passes import abreast, offsets
from chaosep.diagnosis.record import Record
from chaosep.recurrence.nearest import nearest

_THIN = 0.004  # of a bundle's variance: thinner directions show its curvature, not its dynamics
_HOP, _SLIDE = 0.5, 1 / 16  # periods between two corrections of the phase, and the size of one


@dataclass(frozen=True)
class View:
    """A state is the latest `window` samples. A flow's orbit is a curve between them."""

    window: int
    is_flow: bool


class Space:
    """The states of a record in one view."""

    def __init__(self, record: Record, view: View) -> None:
        self.record, self.view = record, view
        self.states = record.states(view.window)
        self.theiler = view.window + record.samples(1)

    def neighbours(self, times: Array, count: int, ahead: int) -> Array:
        """Their times (time, neighbour), nearest first. Each can be followed so far `ahead`."""
        states, library = self.states, self.record.usable(self.view.window, ahead)
        found = nearest(
            states[times], times, states[library], library, self.theiler, count, self.view.is_flow
        )
        return self._abreast(times, found.astype(float))

    def followed(self, times: Array, neighbours: Array, ahead: int) -> Array:
        """The neighbours of `times + ahead`. In a flow they are kept abreast of it, since a lead
        along the orbit is no divergence, and phase noise would make it grow."""
        hop = self.record.samples(_HOP)
        for done in range(0, ahead, hop):
            step = min(hop, ahead - done)
            neighbours = self._abreast(times + done + step, neighbours + step)
        return neighbours

    def offsets(self, times: Array, neighbours: Array) -> Array:
        return offsets(self.states, times, neighbours)

    def _abreast(self, times: Array, neighbours: Array) -> Array:
        if not self.view.is_flow:
            return neighbours
        return abreast(self.states, times, neighbours, _SLIDE * self.record.period)


def local_rules(before: Array, after: Array) -> tuple[Array, Array]:
    """Fit `after = before @ slope + miss` in each bundle, to offsets (time, neighbour, coordinate).

    The state in the middle takes no part, so `miss` is the error of an honest forecast of it.
    """
    squares = np.einsum("tnk,tnk->tn", before, before)
    weights = (1 + squares / (np.median(squares, axis=1, keepdims=True) + 1e-20)) ** -2
    weights = (weights / weights.sum(axis=1, keepdims=True))[:, None]
    middle = weights @ before
    centred = before - middle
    weighted = centred.swapaxes(1, 2) * weights
    spread = weighted @ centred
    size = np.trace(spread, axis1=1, axis2=2)[:, None, None] + 1e-14
    spread, weighted = spread / size, weighted / size
    # Squared, the ridge leaves thick directions as they are and still shuts out thin ones.
    slope = np.linalg.solve(
        spread @ spread + _THIN**2 * np.eye(before.shape[2]), spread @ (weighted @ after)
    )
    return slope, (weights @ after - middle @ slope)[:, 0]
