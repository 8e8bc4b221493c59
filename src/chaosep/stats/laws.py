"""The power law, and the exponential law that is its usual rival, on a range of values."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from chaosep.arrays import Array

_SUMMED_TERMS = 1000  # of a discrete law; an integral is as good for the rest
_CHECKED_VALUES = 2000  # at which the distance between distributions is taken
_EXPONENTS = (-20, 50)
_LEAST_UNBOUNDED = 1.001  # a flatter law has no finite mass
_DIFFERENCE_STEP = 5e-4


class Fit(NamedTuple):
    exponent: float
    error: float  # for independent values
    distance: float
    log_likelihood: float
    is_at_bound: bool


def _shares(inside: Array) -> tuple[Array, Array]:
    """Some of the sorted values, and the share of all that each reaches."""
    checked = inside[:: -(-len(inside) // _CHECKED_VALUES)]
    return checked, np.searchsorted(inside, checked, "right") / len(inside)


@dataclass(frozen=True)
class PowerLaw:
    """p(x) ∝ x^−α from `low` to `high`, on the whole numbers if `discrete`."""

    low: float
    high: float
    discrete: bool

    def mass(self, exponent: float, upper: Array | float) -> Array:
        """The sum or integral of (x/low)^−α from `low` to `upper`."""
        start, head = self.low, np.zeros(())
        if self.discrete:
            sums = np.cumsum((1 + np.arange(_SUMMED_TERMS) / self.low) ** -exponent)
            head = sums[np.minimum(np.subtract(upper, self.low), _SUMMED_TERMS - 1).astype(int)]
            start += _SUMMED_TERMS - 0.5
            upper = np.maximum(np.add(upper, 0.5), start)
        rest = scipy.special.boxcox(np.divide(upper, start), 1 - exponent)
        return head + self.low * (start / self.low) ** (1 - exponent) * rest

    def fit(self, inside: Array, mean_log: float) -> Fit:
        """The most likely exponent for the sorted values `inside` the range."""

        def loss(exponent: float) -> float:
            return exponent * (mean_log - np.log(self.low)) + np.log(self.mass(exponent, self.high))

        bounds = (_LEAST_UNBOUNDED if np.isinf(self.high) else _EXPONENTS[0], _EXPONENTS[1])
        best = scipy.optimize.minimize_scalar(loss, bounds=bounds, options={"xatol": 1e-8})
        exponent, step = best.x, _DIFFERENCE_STEP
        information = (loss(exponent + step) - 2 * best.fun + loss(exponent - step)) / step**2
        checked, observed = _shares(inside)
        expected = self.mass(exponent, checked) / self.mass(exponent, self.high)
        return Fit(
            exponent,
            (len(inside) * max(information, 1e-300)) ** -0.5,
            np.abs(observed - expected).max(),
            -len(inside) * best.fun,
            min(exponent - bounds[0], bounds[1] - exponent) < step,
        )

    def exponential_rival(self, inside: Array) -> tuple[float, float]:
        """The distance and the log-likelihood of the best exponential law on the same range.

        A whole number stands for the stretch up to the next, which makes that law geometric.
        """
        cell = float(self.discrete)
        scale = inside.mean() - self.low + cell
        mean, width = 1 - cell / scale, (self.high - self.low + cell) / scale

        def log_mass(rate: float, upper: Array | float) -> Array:
            if np.isinf(upper).all():
                return -np.log(rate)
            return np.log(upper * scipy.special.exprel(-rate * upper))

        def loss(rate: float) -> float:
            one = log_mass(rate, cell / scale) if cell else -np.log(scale)
            return rate * mean + log_mass(rate, width) - one

        bounds = (-_EXPONENTS[1] / width + 1e-9, _EXPONENTS[1])
        best = scipy.optimize.minimize_scalar(loss, bounds=bounds)
        checked, observed = _shares(inside)
        with np.errstate(divide="ignore"):  # the least value may be the lower end
            reached = log_mass(best.x, (checked - self.low + cell) / scale)
        expected = np.exp(reached - log_mass(best.x, width))
        return np.abs(observed - expected).max(), -len(inside) * best.fun
