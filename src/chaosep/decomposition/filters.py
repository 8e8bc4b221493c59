"""Unmixing by a short filter on each channel."""

import numpy as np

from chaosep.arrays import Array

_ORDER, _FITTED = 12, 2000  # of the forecast that gives the first samples, and what it is fitted to


def filtered(values: Array, weights: Array) -> Array:
    """Σ weights[component, tap] · values[t − tap], as (time, component).

    The first samples lack some of their taps, and without those the large weights would no longer
    cancel. So they are forecast backwards from the ones that follow.
    """
    taps = weights.shape[1]
    if taps == 1:
        return values @ weights[:, 0].T
    outputs = np.full((len(values), len(weights)), np.nan)
    count = max(len(values) - taps + 1, 0)
    parts = (values[taps - 1 - tap :][:count] @ weights[:, tap].T for tap in range(taps))
    outputs[taps - 1 :] = sum(parts)
    for output in outputs.T:
        _extend_backwards(output, taps - 1)
    return outputs


def _extend_backwards(series: Array, count: int) -> None:
    known = series[count : count + _FITTED]
    if len(known) < 5 * _ORDER:
        return
    windows = np.lib.stride_tricks.sliding_window_view(known, _ORDER + 1)
    windows = windows[np.isfinite(windows).all(axis=1)]
    rule = np.linalg.lstsq(windows[:, 1:], windows[:, 0], rcond=1e-6)[0]
    for t in reversed(range(count)):
        series[t] = rule @ series[t + 1 : t + 1 + _ORDER]
