"""Waiting times in signals that burst."""

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import Data, described, spacing
from chaosep.parameters import takes
from chaosep.stats.inputs import real_signals, windows_of
from chaosep.stats.options import EventIntervalOptions, LaminarLengthOptions

_MOST_LOST = 0.03


class CutByGaps(InputError):
    """The stretches that are left do not stand for all."""


@takes(EventIntervalOptions)
def event_intervals(sources: Data, options: EventIntervalOptions) -> xr.DataArray:
    """The times between successive threshold crossings of each signal, pooled."""
    signals, windows, step = _signals(sources, options.gaps)
    beyond = signals < options.threshold if options.threshold < 0 else signals > options.threshold
    signal, time = _where(beyond[:, 1:] & ~beyond[:, :-1])
    kept = _in_one_record(windows, signal, time)
    kept = _uncut(signals, signal, time, kept) if options.gaps == "skip" else kept
    return _stretches(signal, time, kept, step, "interval between events")


@takes(LaminarLengthOptions)
def laminar_lengths(sources: Data, options: LaminarLengthOptions) -> xr.DataArray:
    """The durations of the stretches with |s| below the threshold, pooled.

    Stretches that a gap or an end of the record cuts are left out.
    """
    signals, windows, step = _signals(sources, options.gaps)
    laminar = np.abs(signals) < options.threshold
    signal, time = _where(laminar[:, 1:] != laminar[:, :-1])
    kept = _in_one_record(windows, signal, time) & laminar[signal, time + 1][:-1]
    kept = _uncut(signals, signal, time, kept) if options.gaps == "skip" else kept
    return _stretches(signal, time, kept, step, "laminar length")


def _signals(sources: Data, gaps: str) -> tuple[Array, Array, float]:
    data = real_signals(sources, gaps)
    return data.values.reshape(len(data), -1).T, windows_of(data), spacing(data, data.dims[0])


def _where(is_crossing: Array) -> tuple[Array, Array]:
    """The signal and the time of each; `np.nonzero` is several times slower on two axes."""
    time, signal = np.divmod(np.flatnonzero(is_crossing.T), len(is_crossing))
    order = np.argsort(signal.astype(np.min_scalar_type(len(is_crossing))), kind="stable")
    return signal[order], time[order]


def _in_one_record(windows: Array, signal: Array, time: Array) -> Array:
    """Whether each crossing and the next are of one signal and window."""
    return (np.diff(signal) == 0) & (windows[time[:-1]] == windows[time[1:] + 1])


def _uncut(signals: Array, signal: Array, time: Array, wanted: Array) -> Array:
    """The wanted stretches that have no gap. Gaps hit long ones more, so few may be lost."""
    gaps = np.flatnonzero(np.isnan(signals))
    places = signal * signals.shape[1] + time
    kept = wanted & (np.searchsorted(gaps, places[:-1]) == np.searchsorted(gaps, places[1:] + 2))
    if (lost := 1 - kept.sum() / wanted.sum() if wanted.any() else 0) > _MOST_LOST:
        raise CutByGaps(
            f"gaps cut {lost:.0%} of the stretches, so those that are left would be too short; "
            "fill the gaps, or take a part of the record that has few"
        )
    return kept


def _stretches(signal: Array, time: Array, kept: Array, step: float, name: str) -> xr.DataArray:
    """The kept times from one crossing to the next. A crossing follows the sample `time`."""
    coords = {
        "signal": described("event", signal[1:][kept], "index of the signal"),
        "sample": described("event", time[:-1][kept] + 1, "index of the first sample"),
    }
    attrs = {"long_name": name, "resolution": step}
    return xr.DataArray(np.diff(time)[kept] * step, coords, "event", attrs=attrs)
