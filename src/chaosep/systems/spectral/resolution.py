"""A spectral field on one inner grid: its arrays, and exponential steps of a given length."""

import copy
import functools
import math
from typing import Any

import numpy as np
import scipy

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.systems.base import Noise
from chaosep.systems.spectral.grids import Grid, Operator
from chaosep.systems.spectral.modes import Modes
from chaosep.systems.spectral.transforms import (
    NONE,
    ROWS,
    SLOPES,
    STATE,
    between,
    relative,
    step_error,
)

_SHOW = 4  # the stage that puts the state on the grid
_SERIES_TERMS = 18
_KEPT_STEPS = 12
_SWING_TIME = 10.0  # a mean's swing is how far it would drift in this time
_HORIZON = 1.0  # an error counts for less if the equation damps it sooner than this


class Resolution:
    """It keeps two thirds of its grid's waves, so that products of two do not alias."""

    def __init__(self, system: Any, modes: Modes, reach: int) -> None:
        size = scipy.fft.next_fast_len(3 * reach, real=True)
        self.reach, self.within = reach, modes.within(reach)
        self._system, self._modes = system, modes
        self._grid = grid = Grid(system, size, modes.is_mirrored, modes.is_complex)
        grid.known = self._known
        along_y, along_x = modes.waves_up_to(reach)
        places = ((along_y % size)[:, None] * grid.k2.shape[-1] + along_x % size).ravel()
        self._indices = np.array([places, *modes.symmetry(reach)], np.int64)
        self._mean = int(places.argmin())

        all_rates = rates_of(system, grid)
        self.rates = np.ascontiguousarray(all_rates[:, places])
        self._mean_rates, self._swing = self.rates[:, self._mean], 0.0
        self._damping = self.rates.real.max(axis=1, keepdims=True) - self.rates.real
        # What is dropped would have lasted for a unit of time, or as long as the equation lets it.
        self._dropped = 1 / np.maximum(np.abs(all_rates), 1) ** 2
        self._dropped[:, places] = 0
        self._factors = functools.lru_cache(_KEPT_STEPS)(self._make_factors)
        self._weights = functools.lru_cache(_KEPT_STEPS)(self._make_weights)

        self._work = np.zeros((ROWS, *self.rates.shape), complex)
        self.state = self._work[STATE]
        self._is_single = len(self.state) == 1
        self._wanted: list[tuple[int, Operator]] = []
        self._allocate()

    def load(self, coefficients: Array) -> None:
        """Take a state (variable, …), and find its slope."""
        self.state.flat = coefficients
        known = None
        while known != len(self._wanted):  # until the derivatives that it asks for are at hand
            known = len(self._wanted)
            between(NONE, _SHOW, self._work, *self._arrays)
            self._evaluate()
            if known != len(self._wanted):
                self._allocate()
        self._is_learning = False
        between(0, NONE, self._work, *self._arrays)

    def depends_on_place(self) -> bool:
        """Whether the nonlinear part asks for the grid's positions."""
        try:
            with np.errstate(all="ignore"):
                self.load(np.zeros(self.state.shape))
        except ValueError as error:
            if "broadcast" not in str(error):
                raise
            raise InputError(
                "nonlinear has an array that is not on the solver's grid; make it from grid.x, "
                f"not from points or self.x ({str(error).strip()})"
            ) from error
        return "places" in vars(self._grid)

    def steps(self, count: int, step: float, noise: Noise | None = None) -> float:
        """Take steps. Returns their largest error, as a third-order method would have it."""
        factors, (weights, _), arrays = self._factors(step), self._weights(step), self._arrays
        evaluate, largest = self._evaluate, 0.0
        drifts = self._mean_rates * self.state[:, self._mean] + self._work[SLOPES, :, self._mean]
        self._swing = _SWING_TIME * max(map(abs, drifts.tolist()))
        is_apart = True
        for left in range(count, 0, -1):
            if noise:
                self._kick(step, noise)
            if is_apart:
                between(NONE, 0, factors, *arrays)
            for stage in 1, 2, 3:
                evaluate()
                between(stage, stage, factors, *arrays)
            evaluate()
            is_apart = left == 1 or noise is not None  # else the next step begins in the same call
            between(0, NONE if is_apart else 0, factors, *arrays)
            error = step_error(self._work, weights, self._mean, self._swing)
            if not math.isfinite(error):
                return math.inf
            largest = max(largest, error)
            if noise:
                self._kick(step, noise)
        return largest

    def difference(self, other: Array, step: float) -> float:
        """How far another state is from this one, as the error of a step."""
        return relative(
            self.state - other, self._weights(step)[1], self.state, self._mean, self._swing
        )

    def loss(self) -> float:
        """How much of the last slope lay in waves that are too short for this grid."""
        spectra = self._spectra[: len(self.state)].reshape(len(self.state), -1)
        return relative(spectra, self._dropped, self.state, self._mean, self._swing)

    def _evaluate(self) -> None:
        slope = self._system.nonlinear(self._u, self._grid)
        if self._is_learning:
            self._check(slope)
        if self._is_single:
            self._slope[...] = slope
        else:
            for row, each in zip(self._slope, slope, strict=True):
                row[...] = each
        for target, source in self._mirrors:
            target[...] = source

    def _check(self, slope: Any) -> None:
        for each in _for_each_variable(slope, self._system, self._grid.shape, "nonlinear"):
            if np.iscomplexobj(each) and not self._modes.is_complex:
                raise InputError("nonlinear gives complex values; set `is_complex = True`")

    def _allocate(self) -> None:
        """The rows are each variable's slope, then its values, then the wanted derivatives."""
        grid, count = self._grid, len(self.state)
        rows, plane = 2 * count + len(self._wanted), (1, *grid.shape)[-2:]
        values = np.zeros((rows, *plane), complex if self._modes.is_complex else float)
        self._spectra = np.zeros((rows, *np.atleast_2d(grid.k2).shape), complex)
        k = [each.ravel()[self._indices[0]] for each in grid.k]
        symbols = np.array([grid.symbol(each, k) for _, each in self._wanted], complex)
        symbols = symbols.reshape(len(self._wanted), len(k[0]))
        sources = np.array([variable for variable, _ in self._wanted], np.int64)
        self._arrays = values, self._spectra, self._work, self._indices, symbols, sources, grid.axes

        on_grid = values.reshape(rows, *grid.shape)
        self._slope = on_grid[0] if count == 1 else on_grid[:count]
        self._u = on_grid[1] if count == 1 else on_grid[count : 2 * count]
        self._derivatives = dict(zip(self._wanted, on_grid[2 * count :], strict=True))
        self._variables = {each.ctypes.data: k for k, each in enumerate(on_grid[count : 2 * count])}
        self._is_learning = True
        half = grid.shape[0] // 2
        back = slice(grid.shape[0] - half - 1, 0, -1)
        mirrors: list[Any] = [(np.s_[..., half + 1 :], np.s_[..., back])]
        mirrors += [(np.s_[..., half + 1 :, :], np.s_[..., back, :])] * (grid.dimensions - 1)
        self._mirrors = [(self._slope[to], self._slope[of]) for to, of in mirrors]
        self._mirrors *= self._modes.is_mirrored
        # A derivative at hand would not notice a change to the values.
        self._u.flags.writeable = False

    def _known(self, u: Any, operator: Operator) -> Array | None:
        if u is self._u and self._is_single:
            variable: int | None = 0
        elif getattr(u, "base", None) is self._u.base and u.shape == self._grid.shape:
            variable = self._variables.get(u.ctypes.data) if u.flags.c_contiguous else None
        else:
            return None
        found = self._derivatives.get((variable, operator))  # type: ignore[arg-type]
        if found is None and self._is_learning and variable is not None:
            self._wanted += [(variable, operator)] * ((variable, operator) not in self._wanted)
        return found if found is None else found.copy()  # which the equation may change

    def _make_factors(self, step: float) -> Array:
        half, whole = _phis(self.rates * (step / 2)), _phis(self.rates * step)
        halves = half[0], step / 2 * half[1], step * half[2]
        return np.array([*halves, whole[0], step * whole[1], step * whole[2], 4 * step * whole[3]])

    def _make_weights(self, step: float) -> tuple[Array, Array]:
        """Squared, for a change in a step's last slope and in its result."""
        lasting = np.maximum(1 / np.maximum(self._damping * _HORIZON, 1), min(step / _HORIZON, 1))
        factors = self._factors(step)
        return np.abs(lasting * (factors[6] - factors[5])) ** 2, lasting**2

    def _kick(self, step: float, noise: Noise) -> None:
        """Equal kicks before and after a step, which give the linear part's exact variance."""
        draws = noise.generator.standard_normal((*self.state.shape, 2)).view(complex)[..., 0]
        self.load(self.state + noise.strength * self._kick_sizes(step) * draws)

    def _kick_sizes(self, step: float) -> Array:
        growth = self.rates.real * step
        kept = np.divide(np.tanh(growth), growth, out=np.ones_like(growth), where=growth != 0)
        volume = (self._modes.laps * self._system.length) ** self._modes.dimensions
        return np.sqrt(self._noise_shares * kept * (step / 2 / volume))

    @functools.cached_property
    def _noise_shares(self) -> Array:
        return self._modes.noise_shares(self.reach)


def _phis(z: Array) -> list[Array]:
    """φₙ(z) = Σ zᵏ/(k + n)! for n = 0 … 3. Near 0 the closed forms cancel, so the sum is taken."""
    is_small = np.abs(z) < 1
    small, large = z[is_small], np.where(is_small, 1, z)
    phis = [np.exp(z)]
    for n in 1, 2, 3:
        phis.append((phis[-1] - 1 / math.factorial(n - 1)) / large)
    series = np.polyval([1 / math.factorial(k + 3) for k in range(_SERIES_TERMS)][::-1], small)
    for n in 3, 2, 1:
        phis[n][is_small] = series
        series = series * small + 1 / math.factorial(n - 1)
    return phis


def rates_of(system: Any, grid: Grid) -> Array:
    """The linear part (variable, wave), checked against the kind of field."""

    def on(k: tuple[Array, ...]) -> Array:
        turned = copy.copy(grid)
        turned.k = k
        rows = _for_each_variable(system.linear(turned), system, grid.k2.shape, "linear")
        return np.array(rows, complex).reshape(len(rows), -1)

    rates = on(grid.k)
    if not np.isfinite(rates).all():
        raise InputError("linear gives NaN or infinity; is it defined at k = 0?")
    if not system.is_complex and not np.allclose(on(tuple(-k for k in grid.k)), rates.conj()):
        raise InputError("linear would make a real field complex; set `is_complex = True`")
    for axis in range(0 if system.is_periodic else grid.dimensions):
        reflected = tuple(-k if each == axis else k for each, k in enumerate(grid.k))
        if not np.allclose(on(reflected), rates):
            raise InputError("no-flux ends need a linear part without odd derivatives")
    return rates


def _for_each_variable(given: Any, system: Any, shape: tuple[int, ...], name: str) -> list[Array]:
    count = len(system.variables)
    try:
        is_listed = count > 1 and (isinstance(given, list | tuple) or np.ndim(given) > len(shape))
        if given is None or (count > 1 and not (is_listed and len(given) == count)):
            raise ValueError
        return [np.broadcast_to(each, shape) for each in (given if is_listed else [given])]
    except ValueError:
        what = "an array" if count == 1 else f"an array for each of {system.variables}"
        source = "grid.k2" if name == "linear" else "u and grid.x"
        raise InputError(f"{name} should return {what}, made from {source}") from None
