"""The evidence that two series are coupled."""

import re
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from chaosep.coupled.description import p_text
from chaosep.coupled.views import BACK, FORTH, JOINT
from chaosep.plots.style import BLUE, COLOURS, ORANGE, PAGE, panels, plain, styled

_TITLES = {
    "x_to_y": "x drives y",
    "y_to_x": "y drives x",
    "both": "both ways",
    "undecided": "undecided",
}
_NULL = "0.85"
_BEST: dict[str, Any] = {"marker": "v", "color": "black", "linestyle": "", "markersize": 4}
_HEADROOM = 0.45  # of a panel's height, for its legend


@styled
def coupling(result: xr.Dataset) -> Figure:
    """The profile of `coupling`, other signs of dependence by lag, and the gains of the forecasts.

    Grey shows what the same series give after shifts in time.
    """
    figure, (left, middle, right) = panels(1, 3, PAGE, 2.5, width_ratios=[3, 3, 2])
    _profile(left, result)
    _evidence(middle, result)
    _gains(right, result)
    x, y = map(plain, result["source"].values)
    if (x, y) != ("x", "y"):  # once, as names may be too long for the labels
        figure.suptitle(f"x: {x};  y: {y}", fontsize="medium")
    return figure


def _along_lags(ax: Axes, result: xr.Dataset) -> None:
    unit, lags = result.attrs["lag_unit"], result["lag"].values
    label = "lag of y behind x" + (f" ({plain(unit)})" if unit else "")
    low, high = ax.get_ylim()
    ax.set(xlabel=label, xlim=lags[[0, -1]], ylim=(low, high + _HEADROOM * (high - low)))
    ax.plot(result["best_lag"], high, **_BEST)  # a line would hide a narrow peak
    ax.legend(loc="upper left")


def _profile(ax: Axes, result: xr.Dataset) -> None:
    ax.plot(result["lag"], result["profile"], color="black", linewidth=0.7, label="data")
    ax.axhspan(*result["null_band"].values, color=_NULL, lw=0, zorder=0, label="95% of shifts")
    ax.plot([], [], label=f"best lag, {float(result['best_lag']):.4g}", **_BEST)
    ax.set(ylabel="cross recurrence rate")
    p = re.sub(r"e-0?(\d+)", r"$\\times 10^{-\1}$", p_text(float(result["p_value"])))
    ax.set_title(f"$p$ {p}", loc="right", pad=3)
    _along_lags(ax, result)


def _evidence(ax: Axes, result: xr.Dataset) -> None:
    for view, colour in (JOINT, COLOURS[2]), (FORTH, BLUE), (BACK, ORANGE):
        curve = result["evidence"].sel(view=view)
        ax.plot(result["lag"], curve, color=colour, linewidth=0.7, label=view)
    ax.axhspan(0, 1, color=_NULL, lw=0, zorder=0)
    ax.set(ylabel="dependence / highest of shifts", ylim=(0, None))
    _along_lags(ax, result)


def _gains(ax: Axes, result: xr.Dataset) -> None:
    gains, null = [result["gain_x_to_y"], result["gain_y_to_x"]], result["null_gain"].values
    ax.bar([0, 1], gains, width=0.55, color=[BLUE, ORANGE])
    places = np.arange(2)[:, None] + np.linspace(-0.2, 0.2, null.shape[1])
    ax.plot(places.ravel(), null.ravel(), "o", mfc=_NULL, mec="0.3", mew=0.4, markersize=2.5)
    ax.axhline(0, color="black", linewidth=0.6)
    ax.set_xticks([0, 1], ["x to y", "y to x"])
    ax.use_sticky_edges = False
    ax.set(ylabel="gain of the forecast (dB)", xlim=(-0.6, 1.6))
    ax.set_title(_TITLES[result.attrs["direction"]], loc="right", pad=3)
