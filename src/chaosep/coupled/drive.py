"""Does the past of one series help to forecast the other, beyond that one's own past?"""

from dataclasses import dataclass

import numpy as np

from chaosep.arrays import Array
from chaosep.coupled.dynamics import Dynamics, some_of
from chaosep.coupled.regression import Fit, best, bumps, certainty, fit, gain, mean_of

_SHIFTS = 12
_SHIFTED_PART = 4  # a quarter of the record makes room for the shifts


@dataclass(frozen=True)
class Drive:
    """The evidence that a source drives a target. Gains are in decibels."""

    gain: float  # from adding the source's past to the target's own
    certainty: float  # of that gain, in standard errors
    precedence: float  # by as many, the source's past helps more than its present and future
    image: float  # the gain over the target's mean, from the source alone
    autonomy: float  # the gain over that, from both pasts


def shifted_gains(source: Dynamics, target: Dynamics) -> tuple[float, Array]:
    """The gain from the source's past, and those from its past at far earlier times.

    All are fitted to the same samples of the target, and nothing wraps round, so that a cycle is
    as much use after a shift as before.
    """
    is_usable = target.series.whole & source.series.whole
    known = np.flatnonzero(is_usable)
    room = (known[-1] - known[0]) // _SHIFTED_PART
    is_usable[: known[0] + room] = False
    times = some_of(is_usable)
    values, past = target.at(times), target.past(times)
    ends = times - target.horizon
    states, shifts = target.states(ends), np.linspace(0, room, _SHIFTS + 1).astype(int)
    # Gaps that the series share would leave more samples without a shift than with one.
    wholes = np.array([source.has_past(ends - shift) for shift in shifts])
    wholes &= wholes[0]
    wholes[0] = wholes[wholes.sum(axis=1).argmin()]
    own, gains = fit(values, past), []
    for shift, is_whole in zip(shifts, wholes, strict=True):
        kept = np.where(is_whole[:, None], values, np.nan)
        gains.append(gain(own, fit(kept, past, *_joined(states, source, ends - shift))))
    return gains[0], np.array(gains[1:])


def drive(source: Dynamics, target: Dynamics, lead: int, lag: int) -> Drive:
    """The source seems to act after `lead` samples, and the target is most like it after `lag`."""
    times = some_of(target.series.whole & source.series.whole)
    values, past, ends = target.at(times), target.past(times), times - target.horizon
    states = target.states(ends)

    def with_source(window: Array, joint: Array) -> Fit:
        return best(fit(values, past, window), fit(values, past, window, joint))

    def from_source(ends: Array) -> Fit:
        return fit(values, source.window(ends), bumps(source.states(ends), source.seed))

    delays = {target.horizon, max(target.horizon, lead - source.embedding.span // 2)}
    both = best(*(with_source(*_joined(states, source, times - each)) for each in sorted(delays)))
    earlier = both
    if 1 not in delays:  # the horizon must not hide a quick effect from this comparison
        earlier = best(both, with_source(*_joined(states, source, times - 1)))
    window, later = source.onward(times)
    hindsight = with_source(window, bumps(np.c_[states, later], source.seed))
    middles = {0, lag}
    image = best(*(from_source(times - k + source.embedding.span // 2) for k in sorted(middles)))
    own, mean = fit(values, past), mean_of(values)
    return Drive(
        gain=gain(own, both),
        certainty=certainty(own, both),
        precedence=certainty(hindsight, earlier),
        image=gain(mean, image),
        autonomy=gain(image, both),
    )


def _joined(states: Array, source: Dynamics, ends: Array) -> tuple[Array, Array]:
    """The source's window, and functions of its state together with the target's."""
    return source.window(ends), bumps(np.c_[states, source.states(ends)], source.seed)
