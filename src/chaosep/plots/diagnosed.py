"""The evidence behind a diagnosis."""

import textwrap

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from chaosep.errors import InputError
from chaosep.labelled import as_numbers, is_dated
from chaosep.plots.style import BLUE, ORANGE, PAGE, letter, plain, styled
from chaosep.recurrence.matrix import recurrence_matrix

_PANELS = [["record"] * 6, ["attractor"] * 3 + ["plot"] * 3, list("ddccss")]
_CLOSE_UP_PERIODS, _FEWEST_CLOSE_UP = 25, 150
_CLOSE_UP_RATE = 0.08
_SMOOTH = 7  # samples in a period, from which on the orbit is drawn as a line
_RANGE = {"color": ORANGE, "alpha": 0.15, "linewidth": 0}
_TITLE_WIDTH = 110


@styled
def diagnosis(result: xr.Dataset) -> Figure:
    """The record, its attractor and recurrences, the fitted curves and the surrogates.

    A record that was not analysed is drawn alone, with any stretch that would do.
    """
    if "outline" not in result:
        raise InputError("this is no result of diagnose")
    headline, *rest = result.attrs["summary"].splitlines()
    if "divergence" not in result:
        figure = Figure((PAGE, 2.4), layout="constrained")
        _record(figure.subplots(), result)
        figure.suptitle(textwrap.fill(plain(" ".join([headline, *rest])), _TITLE_WIDTH))
        return figure
    figure = Figure((PAGE, 6.8), layout="constrained")
    axes = figure.subplot_mosaic(_PANELS, height_ratios=[0.8, 3, 1.9])  # type: ignore[arg-type]
    letter(axes.values())
    drawings = _record, _attractor, _close_up, _divergence, _scaling, _surrogates
    for draw, ax in zip(drawings, axes.values(), strict=True):
        draw(ax, result)
    figure.suptitle(textwrap.fill(headline, _TITLE_WIDTH))
    return figure


def _in_units(name: str, result: xr.Dataset) -> str:
    unit = result.attrs["time_unit"]
    plural = {"sample": "samples", "day": "days", "unit of time": ""}.get(unit, plain(unit))
    return f"{name} ({plural})" if plural else name


def _record(ax: Axes, result: xr.Dataset) -> None:
    time = as_numbers(result["time"].values)
    ax.plot(time, result["outline"], linewidth=0.3)
    if "stretch_start" in result:
        ends = np.interp([result["stretch_start"], result["stretch_stop"]], result["sample"], time)
        ax.axvspan(*ends, **_RANGE)  # type: ignore[arg-type]
    name = "time since the start" if is_dated(result["time"]) else "time"
    ax.set(xlabel=_in_units(name, result), ylabel="record", xmargin=0)


def _attractor(ax: Axes, result: xr.Dataset) -> None:
    states, elapsed = result["states"].values, result["elapsed"].values
    step = elapsed[1] - elapsed[0]
    if result["period"] < _SMOOTH * step:
        ax.plot(*states.T[:2], "o", markersize=0.9, markeredgewidth=0, rasterized=True)
    else:
        after_gaps = np.flatnonzero(np.diff(elapsed) > 1.5 * step) + 1
        ax.plot(*np.insert(states, after_gaps, np.nan, axis=0).T[:2], linewidth=0.2)
    ax.set(xlabel="first principal axis of the states", ylabel="second axis")


def _close_up(ax: Axes, result: xr.Dataset) -> None:
    elapsed = result["elapsed"].values
    count = max(np.searchsorted(elapsed, _CLOSE_UP_PERIODS * result["period"]), _FEWEST_CLOSE_UP)
    states = xr.DataArray(
        result["states"].values[:count], dims=["time", "variable"], attrs={"reading": "checked"}
    )
    matrix = recurrence_matrix(states, rate=_CLOSE_UP_RATE, embedding=1)
    end = len(states) * (elapsed[1] - elapsed[0])
    ax.imshow(matrix, cmap="binary", vmin=0, vmax=1, extent=(0, end, 0, end))
    ax.set(xlabel=_in_units("time", result), ylabel=_in_units("time", result))
    ax.set_title("recurrence plot, close up", loc="right", pad=3)


def _divergence(ax: Axes, result: xr.Dataset) -> None:
    curve = result["divergence"]
    fitted = curve[result["fitted_lags"]]
    if fitted.size:
        lags, rate = fitted["lag"].values, float(result["lyapunov"])
        curve = curve.sel(lag=slice(2.5 * lags[-1]))
        ax.axvspan(lags[0], lags[-1], **_RANGE)  # type: ignore[arg-type]
        ax.plot(lags, float(fitted.mean()) + rate * (lags - lags.mean()), "k--", zorder=3)
        ax.set_title(rf"$\lambda$ = {rate:.3g}", loc="right", pad=3)
    ax.plot(curve["lag"], curve)
    if np.ptp(curve.values) < 2:  # a flat curve should look flat
        ax.set_ylim(float(curve.mean()) - 1.5, float(curve.mean()) + 1.5)
    ax.set(xlabel=_in_units("lag", result), ylabel="mean log distance")


def _scaling(ax: Axes, result: xr.Dataset) -> None:
    sums, radii = result["correlation_sum"].values, result["radius"].values
    for curve, style, label in zip(sums, ("o-", "s-"), ("short", "long"), strict=True):
        ax.loglog(radii, curve, style, markersize=1.8, label=f"{label} states")
    if (fitted := result["fitted_radii"].values).any():
        dimension, inside = float(result["dimension"]), radii[fitted]
        ax.axvspan(inside[0], inside[-1], **_RANGE)  # type: ignore[arg-type]
        offset = np.log(sums[0, fitted] / inside**dimension).mean()
        ax.loglog(inside, np.exp(offset) * inside**dimension, "k--")
        ax.set_title(f"$D_2$ = {dimension:.3g}", loc="right", pad=3)
    ax.legend(loc="lower right", handlelength=1, borderpad=0.1)
    ax.set(xlabel="radius / size of the attractor", ylabel="correlation sum")


def _surrogates(ax: Axes, result: xr.Dataset) -> None:
    null, observed = result["surrogate_gain"].values, float(result["tested_gain"])
    ends = min(null.min(), observed), max(null.max(), observed)
    ax.hist(null, 24, range=ends, color="0.7", label="surrogates")
    ax.axvline(observed, color=BLUE, linewidth=1.5, label="record")
    ax.set(xlabel="gain in a short stretch (dB)", ylabel="surrogates", ymargin=0.4)
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_title(f"$p$ = {float(result['p_value']):.2g}", loc="right", pad=3)
    ax.legend(loc="upper center", handlelength=1)
