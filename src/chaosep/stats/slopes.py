"""Power laws, fitted to curves by regression on logarithmic axes."""

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import described
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.stats.dependence import variance_of_sum
from chaosep.stats.estimates import Estimate
from chaosep.stats.options import RangeOptions

_MOST_CORRELATION = 0.95
_STRAIGHT_R2 = 0.8
_SLIGHT_BEND = 0.2  # the root mean square, in natural logarithms
_BEND_LEVEL = 0.01


@takes(RangeOptions)
def fit_slope(curve: xr.DataArray, options: RangeOptions) -> xr.Dataset:
    """Fit a straight line to a curve, such as a spectrum, on logarithmic axes.

    Returns `slope` with its standard `error` and 95% `interval`, `prefactor` and `r_squared`. Given
    curves in rows, as from `spectrum(average=False)`, it fits their mean, and takes the error from
    their scatter. A curve that bends, with R² below 0.8, gets NaN, and the attribute `reason`
    says so.
    """
    if not isinstance(curve, xr.DataArray) or curve.ndim not in (1, 2):
        raise InputError("fit_slope needs a DataArray along one coordinate, or rows of such curves")
    rows = np.atleast_2d(curve.values)
    x, y = curve[curve.dims[-1]].values, rows.mean(axis=0, dtype=float)
    inside = (x > 0) & (y > 0) & (x >= (options.low or 0)) & (x <= (options.high or np.inf))
    x, y, count = x[inside], y[inside], int(inside.sum())
    if count < 3 or x.min() == x.max():
        raise InputError(f"a slope needs 3 positive points, and the range holds {count}; widen it")

    across, up = np.log(x), np.log(y)
    centre, level = across.mean(), up.mean()
    across, up = across - centre, up - level
    weights = across / (across @ across)
    slope = weights @ up
    misses = up - slope * across
    r_squared = 1 - misses @ misses / max(up @ up, np.finfo(float).tiny)
    if len(rows) == 1:
        variance, freedom = _variance_from_misses(weights, misses)
    else:  # each row's pull on the slope; a line that misses the mean is no surer than that allows
        scattered = variance_of_sum((rows[:, inside] / y - 1) @ weights / len(rows))
        variance, freedom = max(
            scattered, (misses @ misses / (count - 2) * weights @ weights, count - 2)
        )

    is_bent = r_squared < _STRAIGHT_R2 and _bends(across, misses)
    reason = f"the curve bends on logarithmic axes (R² {r_squared:.2f})" * bool(is_bent)
    line = Estimate("slope", slope, np.sqrt(variance), freedom, (x.min(), x.max()), count, reason)
    prefactor = line.supported(np.exp(level - slope * centre))
    variables = line.variables() | {
        "prefactor": described((), prefactor, "value of the line at 1"),
        "r_squared": described((), r_squared, "R² on logarithmic axes"),
    }
    attrs = provenance("fit_slope", options.model_dump()) | {"reason": reason}
    return xr.Dataset(variables, attrs=attrs)


def _variance_from_misses(weights: Array, misses: Array) -> tuple[float, float]:
    """The slope's variance and its degrees of freedom, if the errors are a first-order process."""
    count, squares = len(misses), misses @ misses
    found = misses[1:] @ misses[:-1] / max(squares, np.finfo(float).tiny)
    correlation = np.clip(found + (2 + 4 * found) / count, 0, _MOST_CORRELATION)  # less its bias
    carried = scipy.signal.lfilter([1], [1, -correlation], weights)
    inflation = 2 * weights @ carried / (weights @ weights) - 1
    variance = squares / max(count - 2 * inflation, 1) * inflation * (weights @ weights)
    return variance, count / inflation - 2


def _bends(across: Array, misses: Array) -> bool:
    """Whether a parabola leaves the line by more than a little, and by more than chance."""
    if (freedom := len(across) - 3) < 1:
        return False
    bend = np.polynomial.Polynomial.fit(across, misses, 2)(across)
    left = np.sum((misses - bend) ** 2) / freedom
    is_real = bend @ bend > left * scipy.special.fdtri(1, freedom, 1 - _BEND_LEVEL)
    return is_real and bend.std() > _SLIGHT_BEND
