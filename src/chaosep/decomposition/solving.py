"""Run a solver on white data until it has converged."""

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition import lbfgs, natural_gradient
from chaosep.decomposition.complex_infomax import ComplexObjective
from chaosep.decomposition.infomax import Objective, Point
from chaosep.decomposition.options import SolverOptions
from chaosep.decomposition.products import gram
from chaosep.errors import ConvergenceError, InputError

_MOST_STEPS = {"lbfgs": 5_000, "natural_gradient": 100_000}
_SAMPLES_PER_ENTRY, _FEWEST_SAMPLES = 6, 5000  # of the matrix, for a head start
_MOST_FLIPS = 40
_SINGLE_PRECISION_FLOOR = 3e-7
_ADAPTING_ROUNDS, _ADAPTING_STEPS, _ADAPTING_TOL = 4, 60, 1e-3


def sources_of(result: xr.Dataset, user: str) -> Array:
    """The sources of an ICA, for a check that solves again. Skipped samples are left out."""
    if "sources" not in getattr(result, "data_vars", ()):
        raise InputError(f"{user} takes the result of ica")
    sources = result["sources"].values
    return sources[~np.isnan(sources[:, 0])] if np.isnan(sources[:, 0]).any() else sources


def random_rotation(size: int, dtype: np.dtype, generator: np.random.Generator) -> Array:
    parts = generator.standard_normal((size, 2 * size))
    return np.linalg.qr(parts.view(complex) if dtype.kind == "c" else parts[:, :size])[0]


def rewhitened(data: Array) -> tuple[Array, Array]:
    """Nearly white data made white again, and the symmetric matrix that does so."""
    centred = data - data.mean(axis=0)
    variances, axes = np.linalg.eigh(gram(centred) / len(data))
    matrix = axes / np.sqrt(np.maximum(variances, 1e-12 * variances[-1])) @ axes.conj().T
    return centred @ matrix, matrix.T


def _head_start(white: Array, start: Array) -> Array:
    """A rough solution from random samples, if there are so many that a few of them will do."""
    count = max(_SAMPLES_PER_ENTRY * len(start) ** 2, _FEWEST_SAMPLES)
    if len(white) < 4 * count:
        return start
    some = white[np.random.default_rng(0).integers(len(white), size=count)]
    if np.linalg.cond(gram(some)) > 4:  # they miss rare bursts
        return start
    some, whitening = rewhitened(some)
    return solve(some, start, SolverOptions(tol=1e-2, steps=50))[0].unmixing @ whitening


def solve(white: Array, start: Array, options: SolverOptions) -> tuple[Point, int]:
    """The last point and the number of steps. Not converging is an error unless steps are fixed.

    The descent goes in single precision as far as that reaches, then confirms or goes on in double.
    """
    is_complex = np.iscomplexobj(white)
    objective = ComplexObjective(white) if is_complex else Objective(white)
    most = options.steps or _MOST_STEPS[options.solver]
    is_lbfgs = options.solver == "lbfgs"
    steps, flips = 0, np.zeros(len(start), int)

    def descend(unmixing: Array, tol: float, until: int = most) -> Point:
        nonlocal steps
        point = objective.at(unmixing, curved=is_lbfgs and not objective.exact)
        if is_lbfgs:
            path = lbfgs.descend(objective, point)
        else:
            path = natural_gradient.descend(objective, point, options.learning_rate)
        while point.residual > tol and steps < min(until, most) and (following := next(path, None)):
            flips[:] += following.signs != point.signs
            # A nearly Gaussian source may want the other sign at the optimum of each.
            if (is_torn := flips > _MOST_FLIPS).any():
                objective.held_signs = np.where(is_torn, following.signs, 0)
            point, steps = following, steps + 1
        return point

    if is_lbfgs and options.steps is None:
        start = _head_start(white, start)
    for _ in range(_ADAPTING_ROUNDS * is_complex):
        start = descend(start.astype(complex), _ADAPTING_TOL, steps + _ADAPTING_STEPS).unmixing
        if not objective.adapt(start):
            break
    point = descend(start, max(0.9 * options.tol, _SINGLE_PRECISION_FLOOR))
    objective.make_exact()
    point = descend(point.unmixing, options.tol)
    if options.steps is None and not point.residual <= options.tol:
        raise ConvergenceError(
            f"ICA reached a residual of {point.residual:.2g} in {steps} steps, not "
            f"tol={options.tol:g}; ask for fewer components, raise tol, or fix steps to keep "
            "an unconverged result"
        )
    return point, steps
