"""Flaws of a measurement that would hide its rule: stray samples, and rounding."""

import numpy as np

from chaosep.arrays import Array
from chaosep.stats.ties import untied

_USUAL, _STRAY = 0.99, 3  # a quantile of the kinks, and how many times that a stray one is
_FEWEST_LEVELS = 20  # with fewer, the values may be those of a cycle


def strays(values: Array) -> Array:
    """The rare samples that leave the line between their neighbours as no others do."""
    kinks = np.abs(values[1:-1] - values[:-2] / 2 - values[2:] / 2)
    kinks = np.pad(np.where(np.isfinite(kinks), kinks, 0), ((1, 1), (0, 0)))
    usual = np.quantile(kinks, _USUAL, axis=0)
    is_peak = (kinks >= np.roll(kinks, 1, axis=0)) & (kinks >= np.roll(kinks, -1, axis=0))
    return (is_peak & (kinks > _STRAY * usual) & (usual > 0)).any(axis=1)


def unrounded(values: Array, whole: Array) -> Array:
    """Neighbours at no distance would give a rule no slope."""
    values, known = values.copy(), values[whole]
    is_continuous = [len(np.unique(each)) >= _FEWEST_LEVELS for each in known.T]
    values[whole] = np.where(is_continuous, untied(known), known)
    return values
