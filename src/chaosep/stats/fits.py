"""Power laws, fitted to samples by maximum likelihood."""

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import Data, described
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.stats.densities import as_values, pooled, times_of
from chaosep.stats.dependence import variance_of_sum
from chaosep.stats.estimates import Estimate
from chaosep.stats.laws import Fit, PowerLaw
from chaosep.stats.options import RangeOptions

_FEWEST_VALUES = 10
_CANDIDATES = 40  # lower ends that are tried when none is given
_SHARPNESS = 6  # a candidate weighs as this power of its closeness; set by the intervals' coverage
_NEGLIGIBLE_DISTANCE, _GROSS_DISTANCE = 0.03, 0.1
_CHANCE_DISTANCE = 1.36  # over the root of the count: Kolmogorov's 95% level
_CLEARLY_CLOSER = 2 / 3
_CLEARLY_LIKELIER = 3  # in log-likelihood: twenty times as likely


@takes(RangeOptions)
def fit_power_law(values: Data, options: RangeOptions) -> xr.Dataset:
    """Fit p(x) ∝ x^−exponent to samples by maximum likelihood.

    Whole numbers and durations get the discrete law. Without `low`, the lower end that gives the
    smallest Kolmogorov–Smirnov `distance` is taken. The standard `error` and the 95% `interval`
    allow for that choice, and for correlation in time and between signals. An exponent that the
    values do not bear is NaN, and the attribute `reason` says why.
    """
    values = as_values(values)
    given, step = pooled(values)
    unit = step or 1.0
    low, high = (options.low or 0) / unit, (options.high or np.inf) / unit
    if step:
        given, low, high = (given / unit).round(), np.ceil(low - 1e-6), np.floor(high + 1e-6)
    places = np.flatnonzero((given >= low if low else given > 0) & (given <= high))
    given = given[places] if len(places) < len(given) else given
    sample = np.sort(given)
    if len(sample) < _FEWEST_VALUES or sample[0] == sample[-1]:
        raise InputError(
            f"a fit needs {_FEWEST_VALUES} positive values that are not all equal, and the range "
            f"holds {len(sample)}; widen it or take more data"
        )

    logs = np.log(given)
    laws = [PowerLaw(each, high, bool(step)) for each in ([low] if low else _lower_ends(sample))]
    tails = [sample[np.searchsorted(sample, law.low) :] for law in laws]
    means = [logs.mean()] if low else _mean_logs(sample, tails)
    fits = list(map(PowerLaw.fit, laws, tails, means))
    best = int(np.argmin([fit.distance for fit in fits]))
    law, tail, fit = laws[best], tails[best], fits[best]

    scores = logs - means[best] if low else np.where(given >= law.low, logs - means[best], 0)
    # Sorted values have lost their order in time.
    is_sorted = any(
        given[0] == each[0] and (given == each).all() for each in (sample, sample[::-1])
    )
    inflation, freedom = (1, np.inf) if is_sorted else _dependence(scores, times_of(values, places))
    error = np.sqrt(inflation * fit.error**2 + _variance_of_choice(fits, fit))
    reason = _objection(law, tail, fit, len(tail) / inflation, is_chosen=not low)
    span = law.low * unit, high * unit
    estimate = Estimate("exponent", fit.exponent, error, freedom, span, len(tail), reason)
    distance = described((), fit.distance, "Kolmogorov–Smirnov distance from the fit")
    attrs = provenance("fit_exponent", options.model_dump()) | {"reason": reason}
    return xr.Dataset(estimate.variables() | {"distance": distance}, attrs=attrs)


def _lower_ends(sample: Array) -> Array:
    """A tail of under a hundredth of the values is not tried: it would fit anything."""
    tails = np.geomspace(len(sample), max(len(sample) / 100, _FEWEST_VALUES), _CANDIDATES)
    lows = np.unique(sample[-tails.round().astype(int)])
    return lows[lows < sample[-1]]


def _mean_logs(sample: Array, tails: list[Array]) -> list[float]:
    sums = np.cumsum(np.log(sample[::-1]))
    return [sums[len(tail) - 1] / len(tail) for tail in tails]


def _dependence(scores: Array, times: Array | None) -> tuple[float, float]:
    """How many times the variance exceeds that for independent values, and how surely."""
    variance, freedom = variance_of_sum(scores if times is None else np.bincount(times, scores))
    return max(variance / (scores @ scores), 1), freedom


def _variance_of_choice(fits: list[Fit], best: Fit) -> float:
    """The spread of the exponents over the lower ends that fit about as well."""
    exponents, distances = np.transpose([(fit.exponent, fit.distance) for fit in fits])
    weights = (np.maximum(best.distance, 1e-12) / np.maximum(distances, 1e-12)) ** _SHARPNESS
    return np.average((exponents - best.exponent) ** 2, weights=weights)


def _objection(law: PowerLaw, tail: Array, fit: Fit, independent: float, is_chosen: bool) -> str:
    """Why the values do not bear the fit, if they do not."""
    if fit.is_at_bound:
        return f"the best exponent is at the end of the search, {fit.exponent:.3g}"
    is_off = fit.distance > max(_NEGLIGIBLE_DISTANCE, _CHANCE_DISTANCE / np.sqrt(independent))
    if not is_off and not is_chosen:
        return ""
    distance, log_likelihood = law.exponential_rival(tail)
    distances = f"Kolmogorov–Smirnov distance {fit.distance:.2g}"
    if is_off and distance < _CLEARLY_CLOSER * fit.distance:
        return f"an exponential law fits better ({distances}, against {distance:.2g})"
    if is_off and fit.distance > _GROSS_DISTANCE:
        return f"the values do not follow a power law ({distances})"
    if is_chosen and fit.log_likelihood < log_likelihood + _CLEARLY_LIKELIER:
        return "an exponential law fits the tail as well"  # any short tail looks like a power law
    return ""
