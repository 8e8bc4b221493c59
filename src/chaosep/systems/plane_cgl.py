"""The local Ginzburg–Landau equation in a plane, by differences and Runge–Kutta steps.

Single precision puts twice as many cells in a register. Its rounding stays far below the usual
error. Arrays are (part, y, x), with ghost cells at both ends of each row.
"""

import math
import threading
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np

from chaosep.arrays import Array
from chaosep.systems.base import Noise, Stepper
from chaosep.systems.compiling import FUSED
from chaosep.systems.stencils import fitted_weights
from chaosep.work import thread_count

_RADIUS, _GHOSTS = 4, 8  # the ghost cells fill a whole register
_EXACT_AT = (0.01, 0.35, 0.65, 0.9)  # radians per cell; the holes' spectrum lies below 1
_WEIGHTS = tuple(map(np.float32, fitted_weights(_EXACT_AT)))
_CENTRE_WEIGHT = np.float32(-4 * sum(map(float, _WEIGHTS)))
_LARGEST_EIGENVALUE = 8 * sum(map(float, _WEIGHTS[::2]))
_STABLE = 2.6  # the step times the largest rate
_CELLS_FOR_A_THREAD = 30_000
_STEPS_AT_ONCE = 32
_LINE = 16  # values in a cache line
_LARGEST_POWER = 1e8  # of |W|²; beyond it, the solution is running away


class PlaneStepper(Stepper):
    """For W·exp(i·c2·t) on a square of cells, as real and imaginary part."""

    def __init__(self, cells: int, c1: float, c2: float, rate: float, periodic: bool) -> None:
        self._cells, self._constants = cells, np.array([c1, c2, rate], np.float32)
        self._stiffness = rate * _LARGEST_EIGENVALUE * math.hypot(1, c1)
        self._nonlinearity = math.hypot(1, c2)
        self._neighbours = np.pad(np.arange(cells), _GHOSTS, "wrap" if periodic else "symmetric")
        # A spare row keeps the arrays from falling on the same places in the cache.
        self._arrays = _aligned((4, 2, cells + 1, cells + 2 * _GHOSTS))

    def advance(self, state: Array, states: Array, interval: float, noise: Noise | None) -> int:
        field = self._arrays[0, :, :-1]
        threads = max(min(thread_count(), self._cells**2 // _CELLS_FOR_A_THREAD), 1)
        field[:] = state.reshape(2, self._cells, -1).take(self._neighbours, axis=2)
        with ThreadPoolExecutor(threads) as pool:
            for sample in range(len(states)):
                if not self._cross(interval, pool, threads):
                    return sample
                state.reshape(2, self._cells, -1)[:] = field[..., _GHOSTS:-_GHOSTS]
                states[sample] = state
        return len(states)

    def _cross(self, interval: float, pool: ThreadPoolExecutor, threads: int) -> bool:
        field, left = self._arrays[0, :, :-1], interval
        while left:
            power = float(np.max(field[0] ** 2 + field[1] ** 2))
            if not power < _LARGEST_POWER:
                return False
            fastest = self._nonlinearity * max(1, 3 * (power - 1))  # a large W falls quickly
            needed = math.ceil(left * max((self._stiffness + fastest) / _STABLE, 10 * fastest))
            steps, step = min(needed, _STEPS_AT_ONCE), left / needed
            left = 0 if steps == needed else left - steps * step

            barrier = threading.Barrier(threads)
            rows = np.linspace(0, self._cells, threads + 1).astype(int).tolist()
            jobs = [(barrier, rows[k], rows[k + 1], steps, step) for k in range(threads)]
            helpers = [pool.submit(self._steps, *job) for job in jobs[1:]]
            try:
                self._steps(*jobs[0])
                for each in helpers:
                    each.result()
            finally:
                barrier.abort()  # frees the others after Ctrl-C
        return math.isfinite(field.max())

    def _steps(
        self, barrier: threading.Barrier, first: int, last: int, steps: int, step: float
    ) -> None:
        curves = _aligned((2, self._cells))
        arguments = (
            self._arrays,
            curves,
            self._neighbours,
            self._constants,
            np.float32(step),
            first,
            last,
        )
        is_shared = barrier.parties > 1
        for stage in range(4 * steps):
            _stage(stage % 4, *arguments)
            if is_shared:
                barrier.wait()


def _aligned(shape: tuple[int, ...]) -> Array:
    """Zeros that begin at a cache line, so that fewer loads straddle two."""
    room = np.zeros(math.prod(shape) + _LINE, np.float32)
    first = -room.ctypes.data // room.itemsize % _LINE
    return room[first : first + math.prod(shape)].reshape(shape)


@numba.njit(cache=True, nogil=True, fastmath=FUSED, _nrt=False)
def _stage(
    stage: int,
    arrays: Array,
    curves: Array,
    neighbours: Array,
    constants: Array,
    step: float,
    first: int,
    last: int,
) -> None:
    """A Runge–Kutta stage for some rows. `arrays` are the state, two trials and the slopes' sum."""
    state, total = arrays[0], arrays[3]
    source, target = arrays[(0, 1, 2, 1)[stage]], arrays[(1, 2, 1, 0)[stage]]
    cells, one = curves.shape[1], np.float32(1)
    c1, c2, rate = constants[0], constants[1], constants[2]
    ahead = step * np.float32((0.5, 0.5, 1.0, 1 / 6)[stage])
    for y in range(first, last):
        for part in range(2):
            _laplacian(source[part], y, neighbours, curves[part])
        for x in range(cells):
            i = np.uint64(x + _GHOSTS)
            a, b, curve_a, curve_b = source[0, y, i], source[1, y, i], curves[0, x], curves[1, x]
            growth = one - a * a - b * b
            curves[0, x] = growth * (a - c2 * b) + rate * (curve_a - c1 * curve_b)
            curves[1, x] = growth * (b + c2 * a) + rate * (curve_b + c1 * curve_a)
        for part in range(2):
            slope, out = curves[part], target[part, y]
            now, summed = state[part, y, _GHOSTS:], total[part, y, _GHOSTS:]
            inside = out[_GHOSTS:]
            if stage == 0:
                for x in range(cells):
                    summed[x], inside[x] = slope[x], now[x] + ahead * slope[x]
            elif stage < 3:
                for x in range(cells):
                    summed[x] += slope[x] + slope[x]
                    inside[x] = now[x] + ahead * slope[x]
            else:
                for x in range(cells):
                    inside[x] += ahead * (summed[x] + slope[x])
            for x in range(_GHOSTS):
                out[x] = inside[neighbours[x]]
                inside[cells + x] = inside[neighbours[cells + _GHOSTS + x]]


@numba.njit(cache=True, fastmath=FUSED, _nrt=False)
def _laplacian(values: Array, y: int, neighbours: Array, out: Array) -> None:
    rows = neighbours[y + _GHOSTS - _RADIUS :]
    # A tuple stays in registers, where an array would have to be read again for each cell.
    above = rows[3], rows[2], rows[1], rows[0]
    below = rows[5], rows[6], rows[7], rows[8]
    for x in range(len(out)):
        i = np.uint64(x + _GHOSTS)
        total = _CENTRE_WEIGHT * values[y, i]
        for k in range(_RADIUS):
            along = values[y, i - np.uint64(k + 1)] + values[y, i + np.uint64(k + 1)]
            across = values[np.uint64(above[k]), i] + values[np.uint64(below[k]), i]
            total += _WEIGHTS[k] * (along + across)
        out[x] = total
