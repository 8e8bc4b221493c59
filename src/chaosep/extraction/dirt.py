"""What sensors add that no weighted sum can cancel: drift in every channel, spikes and bursts.

Whatever is done here is done alike to all channels, so the mixing stays as it was. A source may be
slow or spiky itself, so these are only suspicions, and the search decides.
"""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from chaosep.arrays import Array
from chaosep.intake.bridging import bridged, in_runs_up_to

SLOW_CYCLES, _DRIFTING = 40, 0.3  # in a record; and the share of a channel's power below them
_ABOVE_DRIFT = 3  # how far the signals stand above a random walk's spectrum, where they begin
_WELL_CLEAR = 2.5  # the filter cuts at so many times that frequency
_SPIKE, _BURST = 100, 5  # times the usual power of the changes: in one sample, and in a stretch
_STRETCH, _MARGIN = 21, 2  # samples
_QUIET, _ROUNDS = 0.7, 3  # the share of the record that sets the usual power
_MOST_SET_ASIDE, _MAY_BE_A_SOURCE = 0.4, 0.01
_HARMFUL = 2  # times the power of a source: beyond it, the mean is the better guess
_BRIEF = 3  # samples; a longer hole is cut out of the record, not bridged


@dataclass(frozen=True)
class Cleaning:
    """The samples that are `missing` or `set_aside`, and the period where drift begins."""

    missing: Array
    set_aside: Array
    drift_period: float | None = None

    @property
    def kept(self) -> Array:
        """The samples that are searched, which include the bridges over brief holes."""
        holes = self.missing | self.set_aside
        return ~holes | in_runs_up_to(holes, _BRIEF)

    def applied(self, values: Array) -> Array:
        """To (time, anything). No value is missing afterwards."""
        values = bridged(values, ~(self.missing | self.set_aside), _BRIEF)
        return _without_drift(values, self.drift_period) if self.drift_period else values


def no_cleaning(missing: Array) -> Cleaning:
    return Cleaning(missing, np.zeros_like(missing))


def suspected(values: Array, missing: Array) -> list[Cleaning]:
    """The cleanings that are worth a search beside the data as it is, mildest first."""
    plain = no_cleaning(missing)
    calm = replace(plain, set_aside=_disturbed(plain.applied(values), missing))
    found = [calm] if calm.set_aside.any() else []
    if period := _drift_period(calm.applied(values)):
        bases = [plain, calm] if calm.set_aside.mean() > _MAY_BE_A_SOURCE else [calm]
        found += [replace(each, drift_period=period) for each in bases]
    return found


def _disturbed(values: Array, missing: Array) -> Array:
    """Where the channels change far more than they do in the quiet part of the record."""
    changes = np.diff(values, axis=0, prepend=values[:1])
    changes = changes[:, changes.any(axis=0)]
    changes = changes / np.abs(changes).mean(axis=0)
    quiet = ~missing
    for _ in range(_ROUNDS):
        inverse = np.linalg.pinv(changes[quiet].T @ changes[quiet], 1e-10, hermitian=True)
        power = np.einsum("tc,tc->t", changes @ inverse, changes)
        level = scipy.ndimage.uniform_filter1d(power, _STRETCH)
        quiet = ~missing & (level <= np.quantile(level[~missing], _QUIET))
    usual = power[quiet].mean()
    # A lone spike must not count as a burst, which would cost a whole stretch.
    capped = scipy.ndimage.uniform_filter1d(np.minimum(power, 2 * _BURST * usual), _STRETCH)
    bursts = scipy.ndimage.maximum_filter1d(capped > _BURST * usual, 2 * _MARGIN + _STRETCH // 2)
    jumps = power > _SPIKE * usual
    # A spike lies between its rise and its fall, and may have a flat top.
    marked = scipy.ndimage.binary_closing(jumps, np.ones(_STRETCH // 2)) | jumps | bursts
    return marked & ~missing & (marked.mean() < _MOST_SET_ASIDE)


def _drift_period(values: Array) -> float | None:
    """That below which the channels stand clear of a random walk, if most of them drift."""
    power = scipy.fft.dct(values[:, values.std(axis=0) > 0], axis=0)[1:] ** 2
    power /= power.sum(axis=0)
    slow = 2 * SLOW_CYCLES  # the transform counts half cycles
    if len(power) < 8 * slow or np.median(power[:slow].sum(axis=0)) < _DRIFTING:
        return None
    halves = np.arange(1, len(power) + 1)
    flattened = np.median(power, axis=1) * halves**2  # level for a random walk
    smooth = scipy.ndimage.uniform_filter1d(flattened, slow)
    is_clear = smooth[slow:] > _ABOVE_DRIFT * flattened[: slow // 2].mean()
    return 2 * len(values) / (slow + int(is_clear.argmax())) / _WELL_CLEAR


def across_bursts(sources: Array, removed: Array, cleaning: Cleaning) -> Array:
    """The sources at their mean in each burst; or with what was `removed`, if that is small.

    A burst may lie in channels that a source hardly uses.
    """
    runs, _ = scipy.ndimage.label(cleaning.set_aside & ~cleaning.kept)
    usual, plain = sources[runs == 0], sources + removed
    squares = (plain - usual.mean(axis=0)) ** 2
    powers = np.transpose([np.bincount(runs, each) / np.bincount(runs) for each in squares.T])
    is_harmless = (powers < _HARMFUL * usual.var(axis=0))[runs]
    return np.where((runs > 0)[:, None], np.where(is_harmless, plain, usual.mean(axis=0)), sources)


def leaked_drift(values: Array, period: float) -> Array:
    """The variance that a random walk in each channel keeps under the filter of this period."""
    walk = _walk_spectrum(len(values))
    slowest = scipy.fft.dct(values, axis=0, norm="ortho")[1:SLOW_CYCLES] ** 2
    steps = (slowest / walk[1:SLOW_CYCLES, None]).mean(axis=0)
    return steps * np.mean(_passed(len(values), period) ** 2 * walk)


def drift_in(output: Array, period: float) -> Array:
    """The part of one series that is a random walk, by Wiener's filter.

    The source itself is taken to have a level spectrum at periods beyond this one.
    """
    modes, walk = scipy.fft.dct(output), _walk_spectrum(len(output))
    slow = slice(1, max(round(2 * len(output) / period), 2 * SLOW_CYCLES))

    def misfit(ratio: float) -> float:  # Whittle's likelihood, with the level at its best
        shape = 1 + ratio * walk[slow]
        return np.log(np.mean(modes[slow] ** 2 / shape)) + np.log(shape).mean()

    ratio = min([0, *(1 / walk[slow][:: slow.stop // 100 + 1])], key=misfit)
    return scipy.fft.idct(modes * ratio * walk / (1 + ratio * walk))


def _without_drift(values: Array, period: float) -> Array:
    modes = scipy.fft.dct(values, axis=0)
    return scipy.fft.idct(modes * _passed(len(values), period)[:, None], axis=0)


def _passed(samples: int, period: float) -> Array:
    return 1 - 1 / (1 + (np.arange(samples) / (2 * samples) * period) ** 4)


def _walk_spectrum(samples: int) -> Array:
    """Of unit steps, for each mode of the cosine transform but the mean."""
    return np.r_[0, (2 * np.sin(np.pi * np.arange(1, samples) / (2 * samples))) ** -2]
