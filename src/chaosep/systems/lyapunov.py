"""The Lyapunov spectrum of a system, from perturbations that are carried along its orbit."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.labelled import described
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.stats.dependence import variance_of_sum
from chaosep.systems.base import Flow, System, require_system
from chaosep.systems.equation_stepper import stepper_of
from chaosep.systems.options import LyapunovOptions
from chaosep.systems.orbit import Orbit
from chaosep.systems.stepping import orthonormalise
from chaosep.systems.variables import LYAPUNOV
from chaosep.work import working

_BLOCKS, _ALIGNING = 128, 0.1  # the perturbations first turn for this share of the duration
# An average needs less accuracy than an orbit, so a flow takes longer steps.
_LONGER_STEPS, _LOOSER = 5, 1000
_MOST_STRETCH = 2.0  # the logarithm of a factor, between two orthonormalisations
_MOST_ROWS = 2**14
_ZERO_ERRORS = 2  # an exponent within so many errors of zero is taken as zero


@takes(LyapunovOptions)
def lyapunov(system: System, options: LyapunovOptions) -> xr.Dataset:
    """The leading Lyapunov exponents of a map, flow or field, per unit of its time.

    Returns `exponents(index)` with their standard `error`, the `kaplan_yorke` dimension, and the
    `entropy`, which is the sum of the positive ones. Either is NaN if more exponents are needed for
    it; the attribute `summary` says so.
    """
    require_system(system)
    count = options.count_of(system)
    orbit = Orbit(system, options, system.default_interval, noise=0, is_general=True)
    orbit.refuse_if_endless(options.duration)
    orbit.settle()
    tangent = _Tangent(orbit, count, options.seed)

    is_map = orbit.scheme.step is None
    blocks = min(_BLOCKS, max(math.floor(options.duration / (orbit.scheme.step or 1)), 1))
    length = options.duration // blocks if is_map else options.duration / blocks
    aligning = math.ceil(_ALIGNING * blocks)
    seconds = 3e-8 * options.duration / (orbit.scheme.step or 1) * orbit.state.size * (count + 1)
    rates = []
    with working("Following perturbations", aligning + blocks, seconds) as work:
        for _ in range(aligning + blocks):
            rates.append(tangent.growth(max(length, is_map)) / max(length, is_map))
            work.done(1)

    exponents, errors = _mean_and_error(np.array(rates[aligning:]))
    is_whole = count == system.size * (1 + system.is_complex)
    dimension, entropy = _dimension_and_entropy(exponents, errors, is_whole)
    found: dict[str, Any] = {
        "exponents": exponents,
        "error": errors,
        "kaplan_yorke": dimension,
        "entropy": entropy,
    }
    variables = {
        name: described(["index"] * np.ndim(values), values, LYAPUNOV[name])
        for name, values in found.items()
    }
    used = options.model_dump(exclude={"initial"}) | {"count": count, "transient": orbit.transient}
    attrs = provenance("lyapunov", {"system": system.model_dump(), **used}, options.seed)
    attrs["summary"] = _summary(exponents, errors, dimension)
    return xr.Dataset(variables, {"index": described("index", range(count), "index")}, attrs)


def lyapunov_after(
    run: xr.Dataset, *, equation: type[System], system: dict[str, Any], **options: Any
) -> xr.Dataset:
    """For a study: the spectrum from the end of a point's simulation on."""
    result = lyapunov(equation.named(**system), initial=run, **options)
    largest = described((), result["exponents"].values[0], LYAPUNOV["largest_exponent"])
    return result.assign(largest_exponent=largest)


class _Tangent:
    """An orbit with perturbations, which are made orthonormal as often as their growth requires."""

    def __init__(self, orbit: Orbit, count: int, seed: int) -> None:
        scheme, self._orbit, self._time = orbit.scheme, orbit, 0.0
        if isinstance(orbit.system, Flow) and scheme.step:
            scheme = replace(
                scheme, step=_LONGER_STEPS * scheme.step, tolerance=_LOOSER * scheme.tolerance
            )
        self._stepper, self._step = stepper_of(scheme), scheme.step
        generator = np.random.default_rng([seed, 2])
        self._vectors = self._stepper.perturbations(orbit.state, count, generator)
        orthonormalise(self._vectors, np.empty(count))
        self._interval = 4 * scheme.step if scheme.step else 1.0

    def growth(self, time: float) -> Array:
        """The logarithms of the factors by which the perturbations grow in this further time."""
        total = np.zeros(len(self._vectors))
        while time > 0:
            needed = math.ceil(time / self._interval)
            rows, interval = min(needed, _MOST_ROWS), time / needed
            state, vectors = self._orbit.state.copy(), self._vectors.copy()
            growth = np.empty((rows, len(vectors)))
            done = self._stepper.stretch(state, vectors, growth, interval)
            stretch = np.abs(growth).max() if done == rows else math.inf
            if self._step:
                longer = _MOST_STRETCH / max(stretch, 1e-9)
                self._interval = interval * min(max(longer, 0.25), 4)
                if stretch > 1.5 * _MOST_STRETCH and interval > 1e-3 * self._step:
                    continue
            if done < rows:
                raise self._orbit.diverged(self._time + (done + 1) * interval)
            self._orbit.state, self._vectors = state, vectors
            total, self._time = total + growth.sum(axis=0), self._time + rows * interval
            time = 0 if rows == needed else time - rows * interval
        return total


def _mean_and_error(rates: Array) -> tuple[Array, Array]:
    """Of the blocks in rows, from the largest mean down."""
    means, errors = rates.mean(axis=0), np.full(rates.shape[1], np.nan)
    for k in np.flatnonzero(np.isfinite(means) & (len(rates) > 1)):
        errors[k] = np.sqrt(variance_of_sum(rates[:, k] - means[k])[0]) / len(rates)
    order = np.argsort(-means, kind="stable")
    return means[order], errors[order]


def _dimension_and_entropy(exponents: Array, errors: Array, is_whole: bool) -> tuple[float, float]:
    rounding = 1e-6 * np.abs(exponents[np.isfinite(exponents)]).max(initial=0)
    is_zero = np.abs(exponents) <= np.fmax(_ZERO_ERRORS * errors, rounding)
    if is_zero[0]:  # a cycle's exponent comes out as ±1e-5, and its dimension must not turn on that
        exponents = np.where(is_zero, 0, exponents)
    sums = np.concatenate([[0], np.cumsum(exponents)])
    entropy = sums.max() if is_whole or is_zero[-1] or exponents[-1] < 0 else math.nan
    if sums[-1] >= 0:
        return len(exponents) if is_whole else math.nan, entropy
    whole = np.flatnonzero(sums >= 0)[-1]
    return whole + sums[whole] / -exponents[whole], entropy


def _summary(exponents: Array, errors: Array, dimension: float) -> str:
    largest = f"The largest of {len(exponents)} exponents is {exponents[0]:.4g} ± {errors[0]:.2g}."
    if math.isnan(dimension):
        return f"{largest} Their sum is not yet negative, so the dimension needs a higher count."
    return f"{largest} The Kaplan–Yorke dimension is {dimension:.4g}."
