"""Run a solver on white data until it has converged."""

import numpy as np

from chaosep.decomposition import lbfgs, natural_gradient
from chaosep.decomposition.complex_infomax import ComplexObjective
from chaosep.decomposition.infomax import Objective, Point
from chaosep.decomposition.options import SolverOptions
from chaosep.errors import ConvergenceError
from chaosep.labelled import Array

_MOST_STEPS = {"lbfgs": 5_000, "natural_gradient": 100_000}
_SINGLE_PRECISION_FLOOR = 3e-7
_ADAPTING_ROUNDS, _ADAPTING_STEPS, _ADAPTING_TOL = 4, 60, 1e-3


def random_rotation(size: int, dtype: np.dtype, generator: np.random.Generator) -> Array:
    parts = generator.standard_normal((size, 2 * size))
    return np.linalg.qr(parts.view(complex) if dtype.kind == "c" else parts[:, :size])[0]


def solve(white: Array, start: Array, options: SolverOptions) -> tuple[Point, int]:
    """The last point and the number of steps. Not converging is an error unless steps are fixed.

    The descent goes in single precision as far as that reaches, then confirms or goes on in double.
    """
    is_complex = np.iscomplexobj(white)
    objective = ComplexObjective(white) if is_complex else Objective(white)
    most = options.steps or _MOST_STEPS[options.solver]
    is_lbfgs = options.solver == "lbfgs"
    steps = 0

    def descend(unmixing: Array, tol: float, until: int = most) -> Point:
        nonlocal steps
        point = objective.at(unmixing, curved=is_lbfgs and not objective.exact)
        if is_lbfgs:
            path = lbfgs.descend(objective, point)
        else:
            path = natural_gradient.descend(objective, point, options.learning_rate)
        while point.residual > tol and steps < min(until, most) and (following := next(path, None)):
            point, steps = following, steps + 1
        return point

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
