"""Choose a spectral field's steps and its inner grid, so that it keeps the usual accuracy."""

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.systems.base import Noise, Stepper
from chaosep.systems.spectral.grids import Grid
from chaosep.systems.spectral.modes import NOTES, SPARE, Modes
from chaosep.systems.spectral.resolution import Resolution, rates_of
from chaosep.systems.stepping import orthonormalise

_TOLERANCE = 2.5e-6  # of the steps' error, per unit of time
_NOISY_TOLERANCE = 3e-4  # a noisy orbit counts only by its statistics
_NEGLIGIBLE_LOSS, _TOLERABLE_LOSS = 5e-6, 1e-4  # to waves that the inner grid lacks
# The waves that each level keeps, relative to those that `points` show.
_SHARES = (1 / 3, 5 / 12, 1 / 2, 2 / 3, 1, SPARE)
_ON_THE_POINTS, _SHOWN = _SHARES.index(2 / 3), _SHARES.index(1)
_STEPS_AT_ONCE = 16
_STEPS_BETWEEN_GAUGINGS = 200
_SHORTEST = 2.0**-36  # of an interval; beyond this, the solution is running away
_NUDGE, _LEAST_SIZE = 1e-7, 1e-3  # of the state, which may come to rest at zero
_STRETCH_TOLERANCE, _INTERVALS_BETWEEN_CHECKS = (
    2e-4,
    8,
)  # of the logarithm of a perturbation's growth
_LOST = (
    1e-4  # a perturbation that has shrunk so far is lost in rounding, and needs a shorter interval
)


@dataclass
class _Notes:
    """What the stepper has learnt. It is part of the state, so that a run can go on exactly."""

    step: float  # that would just meet the tolerance; 0 at the start
    level: float  # of the resolution
    gauge: float  # the true error of a step over its cheap estimate
    gauged_step: float
    steps_since: float
    reach: float


class ExponentialStepper(Stepper):
    """It takes a few steps at a time, and again if they were too long or the grid too coarse."""

    def __init__(self, system: Any, modes: Modes, refine: int) -> None:
        self._system, self._modes, self._refine = system, modes, refine
        self._reaches = [max(int(share * modes.shown), 1) for share in _SHARES]
        self._level = functools.cache(lambda level: Resolution(system, modes, self._reaches[level]))
        self._negligible = _NEGLIGIBLE_LOSS / refine**4
        self._lowest = self._coarsest_allowed()
        # Unlike the grid of points, this one shows up an array that was made for that grid.
        if self._level(1).depends_on_place():  # a coarse grid might miss where
            self._lowest = max(self._lowest, _ON_THE_POINTS)
        self._taken: list[tuple[int, int, float]] = []  # the last interval's level, steps and step
        self._longest = math.inf  # step, as perturbations require
        self._intervals_unchecked = _INTERVALS_BETWEEN_CHECKS

    def advance(self, state: Array, states: Array, interval: float, noise: Noise | None) -> int:
        coefficients, notes = self._modes.coefficients(state), _Notes(*state[-NOTES:].tolist())
        if not notes.step:
            notes = _Notes(min(interval, 1) / 4, self._holding(coefficients), 1, 0, 0, 0)
        notes.level = (
            _SHOWN if noise else max(notes.level, self._lowest)
        )  # noise reaches just the waves that are shown
        with np.errstate(all="ignore"):
            self._load(int(notes.level), coefficients)
            for sample, row in enumerate(states):
                if not self._cross(coefficients, notes, interval, noise):
                    return sample
                notes.reach = self._reaches[int(notes.level)]
                state[-NOTES:] = tuple(vars(notes).values())
                row[:] = state
        return len(states)

    def perturbations(self, state: Array, count: int, generator: np.random.Generator) -> Array:
        shape, is_complex = self._system.state_shape, self._modes.is_complex
        fields = generator.standard_normal((count, 2, *shape))
        return np.array([self._modes.encode(a + 1j * b * is_complex) for a, b in fields])

    def stretch(self, state: Array, vectors: Array, growth: Array, interval: float) -> int:
        """A nudged copy for each perturbation takes the very steps that the state took."""
        self._lowest = max(self._lowest, _ON_THE_POINTS)  # they have detail that the state lacks
        for sample in range(len(growth)):
            start, is_accurate = state.copy(), False
            nudge = _NUDGE * max(float(np.linalg.norm(start[:-NOTES])), _LEAST_SIZE)
            nudged = start + nudge * vectors
            while not is_accurate:
                state[:] = start
                if not self.advance(state, state[None].copy(), interval, None):
                    return sample
                vectors[:, :-NOTES] = (self._followed(nudged) - state)[:, :-NOTES] / nudge
                self._intervals_unchecked += 1
                is_accurate = self._intervals_unchecked < _INTERVALS_BETWEEN_CHECKS or self._check(
                    np.array([start, nudged[0], nudged[-1]]), vectors[[0, -1]], nudge
                )
            orthonormalise(vectors, growth[sample])
        return len(growth)

    def _followed(self, states: Array, division: int = 1) -> Array:
        """Other states after the last interval's steps, each divided into so many."""
        states = states.copy()
        for coefficients in self._modes.coefficients(states):
            for level, count, step in self._taken:
                self._load(level, coefficients).steps(division * count, step / division)
                self._store(level, coefficients)
        return states

    def _check(self, starts: Array, vectors: Array, nudge: float) -> bool:
        """Whether half steps stretch two perturbations alike; a state at rest allows any step."""
        finer = self._followed(starts, 2)[:, :-NOTES]
        expected = (finer[1:] - finer[0]) / nudge
        sizes = np.linalg.norm(expected, axis=1)
        if sizes.min() < _LOST:
            return True
        with np.errstate(all="ignore"):
            error = np.max(np.linalg.norm(vectors[:, :-NOTES] - expected, axis=1) / sizes)
            allowed = _STRETCH_TOLERANCE * max(np.abs(np.log(sizes)).max(), 0.05)
            factor = np.clip(np.nan_to_num(0.9 * (allowed / error) ** 0.25), 0.25, 2)
        step = max(step for _, _, step in self._taken)
        is_held_back = factor > 1.5 and step > self._longest / 2
        self._longest, is_accurate = factor * step, error < 2 * allowed
        if is_accurate and not is_held_back:
            self._intervals_unchecked = 0
        return is_accurate

    def _cross(
        self, coefficients: Array, notes: _Notes, interval: float, noise: Noise | None
    ) -> bool:
        """Go through one interval, in pieces that are halves, quarters … of it."""
        tolerance = (_NOISY_TOLERANCE if noise else _TOLERANCE) / self._refine**4
        self._taken, done = [], 0.0
        while done < 1:
            share, notes.step = 1.0, min(notes.step, self._longest)
            while done % share or share * interval > _STEPS_AT_ONCE * notes.step:
                share /= 2
            if share < _SHORTEST:
                return False
            count = math.ceil(share * interval / notes.step)
            step, level = share * interval / count, int(notes.level)
            resolution, loss_before = self._level(level), self._level(level).loss()
            if (
                notes.steps_since > _STEPS_BETWEEN_GAUGINGS
                or not 0.6 < notes.gauged_step / step < 1.6
            ):
                self._gauge(resolution, notes, step)

            error = notes.gauge * resolution.steps(count, step, noise) / step / tolerance
            notes.step = step * min(max(0.95 * max(error, 1e-9) ** -0.25, 0.2), 2.5)
            loss = 0 if noise else resolution.loss()
            is_finest = level == len(_SHARES) - 1
            if error < 2 and loss > self._negligible and not is_finest:
                notes.level += 1
            elif error < 2:
                if loss > max(_TOLERABLE_LOSS, loss_before):  # a rough start may yet smooth out
                    raise InputError(self._too_coarse("its solution has finer detail"))
                done, notes.steps_since = done + share, notes.steps_since + count
                self._taken.append((level, count, step))
                self._store(level, coefficients)
                if noise or level <= self._lowest or loss > self._negligible / 30:
                    continue
                notes.level = max(self._holding(coefficients), level - 1)
                if notes.level == level:
                    continue
                self._load(int(notes.level), coefficients)
                self._store(int(notes.level), coefficients)
            self._load(int(notes.level), coefficients)
        return True

    def _gauge(self, resolution: Resolution, notes: _Notes, step: float) -> None:
        """Two half steps show a step's true error."""
        start = resolution.state.copy()
        estimate = resolution.steps(1, step)
        rough = resolution.state.copy()
        resolution.load(start)
        resolution.steps(2, step / 2)
        error = resolution.difference(rough, step)
        resolution.load(start)
        is_telling = 0 < estimate < math.inf and math.isfinite(error)
        notes.gauge = max(min(error / estimate, 10), notes.gauge / 4) if is_telling else 1
        notes.gauged_step, notes.steps_since = step, 0

    def _load(self, level: int, coefficients: Array) -> Resolution:
        resolution = self._level(level)
        resolution.load(coefficients[resolution.within])
        return resolution

    def _store(self, level: int, coefficients: Array) -> None:
        resolution = self._level(level)
        coefficients[...] = 0
        kept = coefficients[resolution.within]
        kept[...] = resolution.state.reshape(kept.shape)

    def _holding(self, coefficients: Array) -> int:
        """The coarsest level that holds all of a state's pattern."""
        power = (coefficients.real**2 + coefficients.imag**2).sum(axis=0)
        mean = self._modes.within(0)
        floor, power[mean] = 1e-12 * power[mean].sum(), 0
        allowed = (self._negligible / 3) ** 2 * (power.sum() + floor)
        for level in range(self._lowest, len(_SHARES) - 1):
            power[self._modes.within(self._reaches[level])] = 0
            if power.sum() <= allowed:
                return level
        return len(_SHARES) - 1

    def _coarsest_allowed(self) -> int:
        """Waves that grow by themselves must be there, though nothing has excited them yet."""
        modes = self._modes
        grid = Grid(self._system, 4 * modes.shown, modes.is_mirrored, modes.is_complex)
        growth = rates_of(self._system, grid).real.max(axis=0)
        waves = np.abs(grid.k).max(axis=0).ravel() * modes.laps * self._system.length / (2 * np.pi)
        is_shown = waves < modes.shown + 0.5
        if growth.max() > 1.01 * max(growth[is_shown].max(), 0):
            raise InputError(self._too_coarse("its fastest-growing waves are shorter"))
        shortest = waves[is_shown & (growth > 0)].max(initial=0)
        return int(np.searchsorted(self._reaches, shortest - 0.5))

    def _too_coarse(self, reason: str) -> str:
        system = self._system
        return (
            f"a grid of {system.points} points is too coarse for {system!r}: {reason}. "
            "Give more points; if that does not help, the equation may have no smooth solution"
        )
