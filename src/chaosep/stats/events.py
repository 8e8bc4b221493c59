"""Waiting times in signals that burst."""

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.labelled import Data, described, spacing
from chaosep.parameters import takes
from chaosep.stats.inputs import real_signals, windows_of
from chaosep.stats.options import EventIntervalOptions, LaminarLengthOptions


@takes(EventIntervalOptions)
def event_intervals(sources: Data, options: EventIntervalOptions) -> xr.DataArray:
    """The times between successive threshold crossings of each signal, pooled."""
    signals, windows, step = _signals(sources, options.gaps)
    beyond = signals < options.threshold if options.threshold < 0 else signals > options.threshold
    signal, time = np.nonzero(beyond[:, 1:] & ~beyond[:, :-1])
    whole = _unbroken(signals, windows, signal, time)
    return _stretches(signal, time, whole, step, "interval between events")


@takes(LaminarLengthOptions)
def laminar_lengths(sources: Data, options: LaminarLengthOptions) -> xr.DataArray:
    """The durations of the stretches with |s| below the threshold, pooled.

    Stretches that a gap or an end of the record cuts are left out.
    """
    signals, windows, step = _signals(sources, options.gaps)
    laminar = np.abs(signals) < options.threshold
    signal, time = np.nonzero(laminar[:, 1:] != laminar[:, :-1])
    whole = _unbroken(signals, windows, signal, time) & laminar[signal, time + 1][:-1]
    return _stretches(signal, time, whole, step, "laminar length")


def _signals(sources: Data, gaps: str) -> tuple[Array, Array, float]:
    data = real_signals(sources, gaps)
    return data.values.reshape(len(data), -1).T, windows_of(data), spacing(data, data.dims[0])


def _unbroken(signals: Array, windows: Array, signal: Array, time: Array) -> Array:
    """Whether each crossing and the next are of one signal and window, with no gap between."""
    gaps = np.flatnonzero(np.isnan(signals))
    places = signal * signals.shape[1] + time
    before, until = np.searchsorted(gaps, places[:-1]), np.searchsorted(gaps, places[1:] + 2)
    return (
        (np.diff(signal) == 0) & (before == until) & (windows[time[:-1]] == windows[time[1:] + 1])
    )


def _stretches(signal: Array, time: Array, kept: Array, step: float, name: str) -> xr.DataArray:
    """The kept times from one crossing to the next. A crossing follows the sample `time`."""
    coords = {
        "signal": described("event", signal[1:][kept], "index of the signal"),
        "sample": described("event", time[:-1][kept] + 1, "index of the first sample"),
    }
    attrs = {"long_name": name, "resolution": step}
    return xr.DataArray(np.diff(time)[kept] * step, coords, "event", attrs=attrs)
