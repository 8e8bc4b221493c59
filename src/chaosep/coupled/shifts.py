"""The null: the same search over lags, with one series shifted far from the other."""

import functools
from dataclasses import dataclass

import numpy as np

from chaosep.arrays import Array

LEVEL = 0.05
LEAST_P = 1e-6  # the null's tail is an extrapolation
_FEWEST_BLOCKS, _MOST_BLOCKS = 10, 30  # on each side
_FARTHEST = 0.6  # of the record; beyond it, too little of the two series overlaps
_SHORTEST_BLOCK = 10
_TRIALS = 4000
_TIE = 1e-6


@dataclass(frozen=True)
class Shifts:
    """Lags up to `searched` are the data's. Those beyond, up to `reach`, are the null's."""

    searched: int
    width: int  # of the blocks into which the null's lags are cut
    blocks: int  # on each side

    @classmethod
    def of(cls, samples: int, searched: int) -> "Shifts":
        room = int(_FARTHEST * samples) - searched
        width = min(max(2 * searched + 1, _SHORTEST_BLOCK), room // _FEWEST_BLOCKS)
        return cls(searched, width, min(room // width, _MOST_BLOCKS))

    @property
    def reach(self) -> int:
        return self.searched + self.width * self.blocks

    def near(self, curve: Array) -> Array:
        return curve[self.reach - self.searched : self.reach + self.searched + 1]

    def far(self, curve: Array) -> Array:
        """(block, lag)."""
        side = self.width * self.blocks
        return np.concatenate([curve[:side], curve[-side:]]).reshape(-1, self.width)

    def p_value(self, curve: Array, seed: int) -> float:
        """The chance that a search of unrelated series finds so high a peak."""
        searches = max((2 * self.searched + 1) / self.width, 1)
        return chance(self.near(curve).max(), self.far(curve).max(axis=1), seed, searches)


def chance(found: float, null: Array, seed: int, searches: float = 1) -> float:
    """That the highest of so many values like those of the null reaches the one that was found.

    A record has room for few shifts, so counting them could never give a small value. Beyond the
    highest, they are taken to follow Gumbel's law of extremes, allowing for the fit to so few.
    """
    tie = _TIE * abs(found)
    if found <= null.mean() + tie:
        return 1.0
    excess = (found - null.mean()) / max(null.std(), tie, _TIE)
    means, spreads = _gumbel_samples(len(null), seed)
    fitted = -np.expm1(-searches * np.exp(-(means + excess * spreads))).mean()
    counted = 1 - np.mean(null < found - tie) ** searches
    return float(max(fitted, counted))


@functools.lru_cache(maxsize=4)
def _gumbel_samples(size: int, seed: int) -> tuple[Array, Array]:
    """The means and standard deviations of many samples of this size."""
    samples = np.random.default_rng(seed).gumbel(size=(_TRIALS, size))
    return samples.mean(axis=1), samples.std(axis=1)
