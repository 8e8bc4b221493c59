"""Whitened channels to search, and the way back to the user's."""

from dataclasses import dataclass, replace

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition.samples import Samples
from chaosep.decomposition.whitening import whitening
from chaosep.recurrence.embedding import embed


@dataclass(frozen=True)
class Channels:
    """`white` is (time, direction); `unmixing` and `basis` are (direction, tap × channel).

    Holes have been cut out. `seams` are the times at which the record resumes.
    """

    white: Array
    unmixing: Array
    basis: Array
    seams: Array
    taps: int = 1

    @classmethod
    def of(cls, values: Array, kept: Array, taps: int = 1) -> "Channels":
        """With several taps, each channel comes with its latest samples."""
        times = np.flatnonzero(kept[taps - 1 :])
        samples = samples_of(embed(values[::-1], taps, 1)[::-1][times])
        frame = whitening(samples)
        seams = np.flatnonzero(np.diff(times) > 1) + 1
        return cls(samples.centred @ frame.unmixing.T, frame.unmixing, frame.basis, seams, taps)

    @property
    def rank(self) -> int:
        return self.white.shape[1]

    def within(self, frame: Array) -> "Channels":
        """Only the directions that are the columns of `frame`."""
        unmixing, basis = frame.T @ self.unmixing, frame.T @ self.basis
        return replace(self, white=self.white @ frame, unmixing=unmixing, basis=basis)

    def first(self, samples: int) -> "Channels":
        return replace(self, white=self.white[:samples])

    def direction_of(self, weights: Array) -> Array:
        """The unit direction whose output these weights on the user's channels give."""
        return unit(self.basis @ weights)

    def beside(self, taken: list[Array]) -> Array:
        """The frame, for `within`, of the directions that are uncorrelated with these."""
        return scipy.linalg.null_space(np.array(taken)) if taken else np.eye(self.rank)


def unit(vector: Array) -> Array:
    return vector / (np.linalg.norm(vector) or 1.0)


def samples_of(values: Array) -> Samples:
    """Of numbers that have been searched for markers already."""
    return Samples(xr.DataArray(values, dims=["time", "channel"], attrs={"reading": "checked"}))
