"""Independent component analysis by extended infomax."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from chaosep.decomposition import lbfgs, natural_gradient
from chaosep.decomposition.infomax import Objective, Point
from chaosep.decomposition.options import IcaOptions
from chaosep.decomposition.ordering import order_and_signs
from chaosep.decomposition.samples import Samples
from chaosep.decomposition.whitening import Whitening, whitening
from chaosep.errors import ConvergenceError
from chaosep.labelled import Array, Data, described
from chaosep.parameters import takes
from chaosep.provenance import provenance

_SAMPLES_PER_COMPONENT = 10
_MOST_STEPS = {"lbfgs": 5_000, "natural_gradient": 100_000}
_SINGLE_PRECISION_FLOOR = 3e-7


@takes(IcaOptions)
def ica(data: Data, options: IcaOptions) -> xr.Dataset:
    """Decompose data into sources that are as independent as possible.

    Returns `sources`, `basis`, `unmixing` and `mean`, at the scale where the learning rule is
    stationary. Localised vectors are sorted by position, others by variance; the coordinates
    `solver_index` and `solver_sign` keep what the solver found. The attributes `steps` and
    `residual` say how far it got. Raises `ConvergenceError` unless `steps` is given.
    """
    samples = Samples(data)
    white = whitening(samples)
    affordable = max(len(samples.centred) // _SAMPLES_PER_COMPONENT, 2)
    components = options.components or min(len(white.basis), affordable)
    if not white.is_square or components != len(white.basis):
        white = white.principal(components)

    objective = Objective(samples.centred @ white.unmixing.T)
    point, steps = _solve(objective, _start(white, options), options)
    unmixing = point.unmixing @ white.unmixing
    basis = np.linalg.solve(point.unmixing.T, white.basis)

    order, signs = order_and_signs(samples.on_grid(basis), point.covariance.diagonal())
    attrs = provenance("ica", options.model_dump() | {"components": components}, options.seed)
    attrs |= {"steps": steps, "residual": point.residual}
    flip = signs[:, None]
    result = samples.decomposition((flip * unmixing)[order], (flip * basis)[order], attrs)
    return result.assign_coords(
        solver_index=described("component", order, "place in the solver's order"),
        solver_sign=described("component", signs[order], "sign that the solver found"),
    )


def _start(white: Whitening, options: IcaOptions) -> Array:
    """The first unmixing matrix, for the white data."""
    size = len(white.basis)
    if options.initial == "random":
        return np.linalg.qr(np.random.default_rng(options.seed).standard_normal((size, size)))[0]
    if options.solver == "natural_gradient" and white.is_square:
        return white.basis.T  # the rule is equivariant, so this is W = I on the centred data
    return np.eye(size)


def _solve(objective: Objective, start: Array, options: IcaOptions) -> tuple[Point, int]:
    """Descend in single precision as far as it reaches, then confirm or go on in double."""
    most = options.steps or _MOST_STEPS[options.solver]
    steps = 0

    def descend(unmixing: Array, tol: float) -> Point:
        nonlocal steps
        point = objective.at(unmixing)
        path = _path(objective, point, options)
        while point.residual > tol and steps < most and (following := next(path, None)):
            point, steps = following, steps + 1
        return point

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


def _path(objective: Objective, point: Point, options: IcaOptions) -> Iterator[Point]:
    if options.solver == "lbfgs":
        return lbfgs.descend(objective, point)
    return natural_gradient.descend(objective, point, options.learning_rate)
