"""Waiting times in signals that burst."""

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.labelled import Data, spacing
from chaosep.parameters import takes
from chaosep.stats.inputs import real_signals
from chaosep.stats.options import EventOptions, LaminarOptions


@takes(EventOptions)
def event_intervals(sources: Data, options: EventOptions) -> xr.DataArray:
    """The times between successive threshold crossings of each signal, pooled."""
    signals, step = _signals(sources)
    beyond = signals < options.threshold if options.threshold < 0 else signals > options.threshold
    signal, time = np.nonzero(beyond[:, 1:] & ~beyond[:, :-1])
    same = np.diff(signal) == 0
    return _pooled(np.diff(time)[same], signal[1:][same], step, "interval between events")


@takes(LaminarOptions)
def laminar_lengths(sources: Data, options: LaminarOptions) -> xr.DataArray:
    """The durations of the stretches with |s| below the threshold, pooled.

    Stretches that the start or the end of the record cuts are left out.
    """
    signals, step = _signals(sources)
    laminar = np.abs(signals) < options.threshold
    signal, time = np.nonzero(laminar[:, 1:] != laminar[:, :-1])
    whole = (np.diff(signal) == 0) & laminar[signal, time + 1][:-1]
    return _pooled(np.diff(time)[whole], signal[1:][whole], step, "laminar length")


def _signals(sources: Data) -> tuple[Array, float]:
    data = real_signals(sources)
    return data.values.reshape(len(data), -1).T, spacing(data, data.dims[0])


def _pooled(samples: Array, signal: Array, step: float, long_name: str) -> xr.DataArray:
    attrs = {"long_name": long_name, "resolution": step}
    coords = {"signal": ("event", signal, {"long_name": "index of the signal"})}
    return xr.DataArray(samples * step, coords, "event", attrs=attrs)
