"""All that is measured on a steady record, and the verdict that follows from it."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from chaosep.arrays import Array
from chaosep.diagnosis.bundles import Space, View
from chaosep.diagnosis.dimension import Scaling, scaling
from chaosep.diagnosis.divergence import Divergence, divergence
from chaosep.diagnosis.exponent import largest_exponent
from chaosep.diagnosis.forecasts import FLOW_FROM, Model, gains, surrogate_gains
from chaosep.diagnosis.ranges import Ranged
from chaosep.diagnosis.record import Record
from chaosep.stats.correlations import autocorrelation_of
from chaosep.work import Work

Verdict = Literal["chaotic", "regular", "noise", "undecided"]

LEVEL = 0.05
# Chosen on the development part of the bank of systems and on its impostors.
LEAST_GAIN = 6.0  # dB
LEAST_RISE = 0.75  # e-folds
_LEAST_AGREEMENT = 0.15
_GREAT_GAIN, _SOME_AGREEMENT = 12.0, 0.05  # together, these do as well
_HUGE_GAIN, _LASTING_GAIN = 17.0, 4.0  # dB: at any horizon, and two periods ahead or more
_CLEAR_AGREEMENT = 0.7
_LOOP = 1.15  # a flow of a smaller dimension is a closed curve
_TOO_FAST = 2.2  # times the slope of the divergence curve
_LONGEST_WINDOW, _FEWEST_WINDOWS = 25, 100  # in periods; and in the record
_SOME_GAIN = 4.0  # dB; a distortion of noise seldom gives more
_FLAT, _CLOSE = 0.4, 1.3  # e-folds: what steady neighbours may rise, and stay below chance
_REPEATS, _FAINTEST = 0.9, 0.2  # of the correlation at short lags, which must itself be so large


@dataclass(frozen=True)
class Evidence:
    """In the samples of the record."""

    model: Model
    gains: Array  # at each horizon
    tested_gain: float
    surrogate_gains: Array
    exponent: Ranged
    agreement: float
    divergence: Divergence
    scaling: Scaling
    repeats: bool

    @classmethod
    def gathered(cls, models: list[Model], seed: int, work: Work) -> "Evidence":
        best = models[0]
        space, record = best.space, best.space.record
        window = int(np.clip(space.view.window, record.samples(0.8), record.samples(1.5)))
        views = (View(each, space.view.is_flow) for each in (window, window + (window + 1) // 2))
        found = gains(record, space.view, best.neighbours, forecasts=600)
        tested, null = surrogate_gains(best, seed, work)
        exponent, agreement, curve = _parting(models, may_lengthen=found.max() >= LEAST_GAIN)
        sums = scaling([Space(record, view) for view in views])
        return cls(best, found, tested, null, exponent, agreement, curve, sums, _repeats(record))

    @property
    def gain(self) -> float:
        return float(self.gains.max())

    @property
    def p_value(self) -> float:
        exceeding = np.sum(self.surrogate_gains >= self.tested_gain)
        return float(exceeding + 1) / (len(self.surrogate_gains) + 1)

    @property
    def is_predictable(self) -> bool:
        return self.p_value < LEVEL and self.gain >= LEAST_GAIN

    @property
    def diverges(self) -> bool:
        return self.exponent.low > 0 and self.divergence.rise >= LEAST_RISE

    @property
    def agrees(self) -> bool:
        return self.agreement >= (_SOME_AGREEMENT if self.gain >= _GREAT_GAIN else _LEAST_AGREEMENT)

    @property
    def has_attractor(self) -> bool:
        """A waveform that repeats at random times can be forecast too, but only to its end."""
        dimension, period = self.scaling.dimension.value, self.model.space.record.period
        is_loop = dimension < _LOOP and period >= FLOW_FROM
        is_fractal = math.isfinite(dimension) and not is_loop
        is_plain = self.gain >= _HUGE_GAIN or self.agreement >= _CLEAR_AGREEMENT
        return bool(is_fractal or is_plain or self.gains[-2:].max() >= _LASTING_GAIN)

    @property
    def stays_close(self) -> bool:
        curve = self.divergence
        settled = curve.curve[min(2 * curve.first + 1, len(curve.curve) - 1)]
        is_flat = curve.plateau - settled < _FLAT and curve.plateau < curve.chance - _CLOSE
        return bool(is_flat and not self.exponent.low > 0)

    @property
    def verdict(self) -> Verdict:
        if self.is_predictable and self.diverges and self.agrees and self.has_attractor:
            return "chaotic"
        has_gain = self.p_value < LEVEL and self.gain >= _SOME_GAIN
        if self.stays_close or (self.repeats and not (has_gain and self.diverges)):
            return "regular"
        return "undecided" if has_gain else "noise"


def _parting(models: list[Model], may_lengthen: bool) -> tuple[Ranged, float, Divergence]:
    """The exponent, its agreement and the divergence curve.

    A state that is too short misses a slow variable, such as that of a bursting neuron. Its rules
    then grow far faster than neighbours part, and the window is doubled.
    """
    while True:
        space = models[0].space
        (exponent, agreement), curve = largest_exponent(models), divergence(space)
        record, longer = space.record, replace(space.view, window=2 * space.view.window)
        has_room = longer.window <= min(
            record.samples(_LONGEST_WINDOW), len(record) // _FEWEST_WINDOWS
        )
        has_room &= len(record.usable(longer.window, longer.window)) > len(record) / 3
        if not (may_lengthen and has_room and exponent.value > _TOO_FAST * curve.slope > 0):
            return exponent, agreement, curve
        models = [replace(models[0], space=Space(record, longer))]


def _repeats(record: Record) -> bool:
    """Whether the record is as like itself after a long time as after a few periods."""
    count = len(record)
    values = record.values[:, record.values.std(axis=0).argmax()]
    likeness = np.abs(autocorrelation_of(values) / (1 - np.arange(count) / count))
    soon, late = (
        likeness[record.samples(0.4) : count // 10].max(),
        likeness[count // 4 : count // 2],
    )
    return bool(soon > _FAINTEST and late.max() > _REPEATS * soon)
