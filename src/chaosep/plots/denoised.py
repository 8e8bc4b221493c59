"""A series before and after denoising."""

import numpy as np
import scipy
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from chaosep.arrays import Array
from chaosep.diagnosis.record import typical_period
from chaosep.errors import InputError
from chaosep.intake.evenness import in_even_time
from chaosep.intake.series import time_first, unmarked
from chaosep.labelled import Data, positions, spacing
from chaosep.plots.overviews import time_label
from chaosep.plots.style import BLUE, ORANGE, PAGE, legend_above, letter, plain, styled

_GREY = "0.65"
_PERIODS_IN_TIME, _PERIODS_IN_PORTRAIT, _FEWEST_IN_TIME, _MAP_POINTS = 12, 150, 60, 4000
_FLOW_FROM = 6  # samples in a period
_SEGMENTS = 16  # of a spectrum


@styled
def denoising(noisy: Data, cleaned: Data, channel: int = 0) -> Figure:
    """The start of both series, their delay portraits, and the spectrum of what was removed.

    Of several channels it shows the one at this place, counted from 0.
    """
    before, after = _series(noisy, channel), _series(cleaned, channel)
    if len(before) != len(after):
        raise InputError(
            f"the noisy series has {len(before):,} samples and the cleaned one {len(after):,}"
        )
    period = typical_period(_filled(after.values)[:, None])
    name = plain(after.name or "x")
    figure = Figure((PAGE, 4.2), layout="constrained")
    axes = figure.subplot_mosaic("ttt;ncs", height_ratios=[1, 1.3])
    letter(axes.values())

    shown = slice(max(int(_PERIODS_IN_TIME * period), _FEWEST_IN_TIME))
    time = positions(after, after.dims[0])[shown]
    axes["t"].plot(time, before[shown], color=_GREY, linewidth=0.6, label="noisy")
    axes["t"].plot(time, after[shown], color=BLUE, label="cleaned")
    axes["t"].set(xlabel=time_label(after), ylabel=name, xmargin=0)
    legend_above(axes["t"])

    axes["c"].sharex(axes["n"])
    axes["c"].sharey(axes["n"])
    _portrait(axes["n"], before.values, period, name, _GREY)
    _portrait(axes["c"], after.values, period, name, BLUE)
    _spectra(axes["s"], before.values, after.values, spacing(after, after.dims[0]))
    return figure


def _series(data: Data, channel: int) -> xr.DataArray:
    field = in_even_time(unmarked(time_first(data))[0], uneven=False, gaps="skip")[0]
    count = field.size // len(field)
    if not 0 <= channel < count:
        raise InputError(f"there is no channel {channel}; they run from 0 to {count - 1}")
    if field.ndim == 1:
        return field
    series = field[(slice(None), *np.unravel_index(channel, field.shape[1:]))]
    label = field[field.dims[1]].values[channel] if field.ndim == 2 else None
    return series.rename(label) if isinstance(label, str) else series


def _portrait(ax: Axes, values: Array, period: float, name: str, colour: str) -> None:
    if period < _FLOW_FROM:
        delay, values, style = 1, values[:_MAP_POINTS], "."
    else:
        delay, values, style = round(period / 4), values[: int(_PERIODS_IN_PORTRAIT * period)], "-"
    ax.plot(values[:-delay], values[delay:], style, color=colour, linewidth=0.25, markersize=0.6)
    ax.set(xlabel=name, ylabel=f"{name}, {delay} sample{'s' * (delay > 1)} later")


def _spectra(ax: Axes, before: Array, after: Array, step: float) -> None:
    curves = {"cleaned": (after, BLUE), "removed": (before - after, ORANGE)}
    for label, (values, colour) in curves.items():
        size = max(len(values) // _SEGMENTS, min(len(values), 32))
        frequency, power = scipy.signal.welch(_filled(values), 1 / step, nperseg=size)
        if power.any():
            ax.loglog(frequency[1:-1], power[1:-1], color=colour, label=label)
    ax.set(xlabel="frequency", ylabel="power", xmargin=0)
    if ax.lines:
        ax.legend()


def _filled(values: Array) -> Array:
    known = np.flatnonzero(np.isfinite(values))
    if not len(known):
        return np.zeros(len(values))
    return np.interp(np.arange(len(values)), known, values[known])
