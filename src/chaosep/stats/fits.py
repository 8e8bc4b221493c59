"""Power laws, fitted to samples by maximum likelihood and to curves by regression."""

from dataclasses import dataclass

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import Data, described
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.stats.densities import pooled
from chaosep.stats.options import RangeOptions

_FEWEST_VALUES = 10
_CANDIDATES = 40  # lower ends that are tried when none is given
_SUMMED_TERMS = 1000  # of a discrete law; an integral is as good for the rest
_CHECKED_VALUES = 2000  # at which the distance between distributions is taken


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

    def fit(self, inside: Array, mean_log: float) -> tuple[float, float, float]:
        """The exponent, its standard error and the distance from the sorted values `inside`."""

        def loss(exponent: float) -> float:
            return exponent * (mean_log - np.log(self.low)) + np.log(self.mass(exponent, self.high))

        bounds = (1.001 if np.isinf(self.high) else -20, 50)
        exponent = scipy.optimize.minimize_scalar(loss, bounds=bounds, options={"xatol": 1e-8}).x
        information = (loss(exponent + 5e-4) - 2 * loss(exponent) + loss(exponent - 5e-4)) / 25e-8
        checked = inside[:: -(-len(inside) // _CHECKED_VALUES)]
        expected = self.mass(exponent, checked) / self.mass(exponent, self.high)
        observed = np.searchsorted(inside, checked, "right") / len(inside)
        error = (len(inside) * max(information, 1e-300)) ** -0.5
        return exponent, error, np.abs(observed - expected).max()


@takes(RangeOptions)
def fit_power_law(values: Data, options: RangeOptions) -> xr.Dataset:
    """Fit p(x) ∝ x^−exponent to samples by maximum likelihood.

    Whole numbers and durations get the discrete law. Without `low`, the lower end that gives the
    smallest Kolmogorov–Smirnov `distance` is taken. `error` is the standard error for independent
    samples, and `interval` the 95% confidence interval.
    """
    sample, step = pooled(values)
    unit = step or 1.0
    sample = np.sort((sample / unit).round() if step else sample)
    low, high = (options.low or 0) / unit, (options.high or np.inf) / unit
    if step:
        low, high = np.ceil(low - 1e-6), np.floor(high + 1e-6)
    sample = sample[(sample > 0) & (sample >= low) & (sample <= high)]
    if len(sample) < _FEWEST_VALUES or sample[0] == sample[-1]:
        raise InputError(
            f"a fit needs {_FEWEST_VALUES} positive values that are not all equal, and the range "
            f"holds {len(sample)}; widen it or take more data"
        )

    # A tail of under a hundredth of the values is not tried: it would fit anything.
    tails = np.geomspace(len(sample), max(len(sample) / 100, _FEWEST_VALUES), _CANDIDATES)
    lows = np.unique(sample[-tails.round().astype(int)])
    log_sums = np.cumsum(np.log(sample[::-1]))[::-1]
    fits = []
    for start in [low] if options.low else lows[lows < sample[-1]]:
        first = np.searchsorted(sample, start)
        count = len(sample) - int(first)
        law = PowerLaw(start, high, discrete=bool(step))
        fits.append((*law.fit(sample[first:], log_sums[first] / count), start, count))
    exponent, error, distance, start, count = min(fits, key=lambda fit: fit[2])
    variables = _estimate("exponent", exponent, error, 1.96, (start * unit, high * unit), count)
    variables["distance"] = described((), distance, "Kolmogorov–Smirnov distance from the fit")
    return xr.Dataset(variables, attrs=provenance("fit_exponent", options.model_dump()))


@takes(RangeOptions)
def fit_slope(curve: xr.DataArray, options: RangeOptions) -> xr.Dataset:
    """Fit a straight line to a curve, such as a spectrum, on logarithmic axes.

    Returns `slope` with its standard `error` and 95% `interval`, `prefactor` and `r_squared`.
    """
    if getattr(curve, "ndim", None) != 1 or not isinstance(curve, xr.DataArray):
        raise InputError("fit_slope needs a DataArray along one coordinate")
    x, y = curve[curve.dims[0]].values, curve.values
    inside = (x > 0) & (y > 0) & (x >= (options.low or 0)) & (x <= (options.high or np.inf))
    count = int(inside.sum())
    if count < 3:
        raise InputError(f"a slope needs 3 positive points, and the range holds {count}; widen it")
    line = scipy.stats.linregress(np.log(x[inside]), np.log(y[inside]))
    width = scipy.special.stdtrit(count - 2, 0.975)
    span = x[inside].min(), x[inside].max()
    variables = _estimate("slope", line.slope, line.stderr, width, span, count) | {
        "prefactor": described((), np.exp(line.intercept), "value of the line at 1"),
        "r_squared": described((), line.rvalue**2, "R² on logarithmic axes"),
    }
    return xr.Dataset(variables, attrs=provenance("fit_slope", options.model_dump()))


def _estimate(
    name: str, value: float, error: float, width: float, span: tuple[float, float], count: int
) -> dict[str, xr.Variable]:
    interval = [value - width * error, value + width * error]
    return {
        name: described((), value, f"fitted {name}"),
        "error": described((), error, f"standard error of the {name}"),
        "interval": described("bound", interval, f"95% confidence interval of the {name}"),
        "low": described((), span[0], "lower end of the fitted range"),
        "high": described((), span[1], "upper end of the fitted range"),
        "count": described((), count, "number of values in the range"),
    }
