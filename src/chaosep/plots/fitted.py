"""The fits of a decomposition's statistics, each over the data that it was fitted to."""

from collections.abc import Callable

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from chaosep.decomposition.shape import sech
from chaosep.labelled import is_plane, positions
from chaosep.plots.style import BLUE, ORANGE, PAGE, REFERENCE, panels, plain, styled
from chaosep.summary.headlines import has_humps

_HUMP_WIDTHS = 6


@styled
def fits(statistics: xr.Dataset, ica: xr.Dataset) -> Figure:
    """The power laws of a study's `statistics`, and 1/cosh if the basis vectors are such humps."""
    drawn: list[Callable[[Axes], None]] = []
    if has_humps(statistics):
        drawn.append(lambda ax: _hump(ax, statistics, ica))
    if "field_spectrum" in statistics:
        drawn.append(lambda ax: _spectra(ax, statistics))
    drawn.append(lambda ax: _tails(ax, statistics))
    if "laminar_density" in statistics:
        drawn.append(lambda ax: _laminar(ax, statistics))
    rows = 2 if len(drawn) == 4 else 1
    figure, axes = panels(rows, len(drawn) // rows, PAGE, 2.3 * rows)
    for ax, draw in zip(axes, drawn, strict=True):
        draw(ax)
        ax.xaxis.set_minor_formatter("")
        if ax.get_legend_handles_labels()[0]:
            ax.legend()
    return figure


def _hump(ax: Axes, statistics: xr.Dataset, ica: xr.Dataset) -> None:
    """The vector whose fit is as good as is typical."""
    typical = int(np.argsort(statistics["hump_r2"].values)[statistics.sizes["component"] // 2])
    fit = statistics.isel(component=typical)
    vector = ica["basis"].sel(component=fit["component"])
    height, rate, centre = (float(fit[f"hump_{name}"]) for name in ("height", "rate", "centre"))
    x, values = (
        positions(vector, vector.dims[-1]),
        abs(vector) if np.iscomplexobj(vector) else vector,
    )
    name = plain(vector.dims[0])
    if is_plane(vector):
        away = positions(vector, "y")[:, None] - float(fit["hump_centre_y"])
        x, centre, name = np.hypot(x - centre, away).ravel(), 0, "distance from the centre"
    ends = np.clip(
        centre + np.array([-1, 1]) * _HUMP_WIDTHS / rate,
        0 if is_plane(vector) else x.min(),
        x.max(),
    )
    fine = np.linspace(ends[0], ends[1], 300)
    ax.plot(x, values.values.ravel(), "o", markerfacecolor="none")
    label = f"$a$ = {rate:.3g}\n$R^2$ = {float(fit['hump_r2']):.3f}"
    ax.plot(fine, sech(fine, height, rate, centre), **REFERENCE, label=label)
    ax.set(xlabel=name, ylabel=r"basis vector, and $1/\cosh[a(x-b)]$", xlim=ends)


def _spectra(ax: Axes, statistics: xr.Dataset) -> None:
    for name, colour in ("field", BLUE), ("basis", ORANGE):
        curve = statistics[f"{name}_spectrum"]
        _law(ax, curve / curve.max(), statistics, f"{name}_spectrum", name, colour)
    ax.set(xlabel="$q$ (cycles per window)", ylabel="$I(q)$ / maximum")


def _tails(ax: Axes, statistics: xr.Dataset) -> None:
    for side, label, colour in ("positive", "$s>0$", BLUE), ("negative", "$s<0$", ORANGE):
        _law(ax, statistics[f"{side}_density"], statistics, f"{side}_tail", label, colour)
    ax.set(xlabel="$|s|$", ylabel="$P(|s|)$")


def _laminar(ax: Axes, statistics: xr.Dataset) -> None:
    _law(ax, statistics["laminar_density"], statistics, "laminar", "lengths", BLUE)
    ax.set(xlabel="laminar length $l$", ylabel="$P(l)$")


def _law(
    ax: Axes, curve: xr.DataArray, statistics: xr.Dataset, fit: str, label: str, colour: str
) -> None:
    """The curve, and over the fitted range a line of the fitted slope through its middle."""
    x, y = curve[curve.dims[0]].values, curve.values
    x, y = x[(x > 0) & (y > 0)], y[(x > 0) & (y > 0)]
    if not len(x):
        return
    is_density = f"{fit}_exponent" in statistics
    slope = float(-statistics[f"{fit}_exponent"] if is_density else statistics[f"{fit}_slope"])
    ends = np.array([statistics[f"{fit}_low"], statistics[f"{fit}_high"]])
    if np.isnan(slope):
        label += ": no fit"
    elif (inside := (x >= ends[0]) & (x <= ends[1])).any():
        # A density's fit follows its many small values, not its few large ones.
        weights = (x * y)[inside] if is_density else None
        level = np.average(np.log(y[inside]) - slope * np.log(x[inside]), weights=weights)
        ax.plot(ends, np.exp(level + slope * np.log(ends)), color=colour, linewidth=1.2)
        label += f": slope {slope:.2f}".replace("-", "−")
    ax.loglog(x, y, "o", color=colour, markerfacecolor="none", alpha=0.7, label=label)


@styled
def power_law(x: np.ndarray, y: np.ndarray, line: np.ndarray, labels: tuple[str, str]) -> Figure:
    """Points on logarithmic axes, and a line of this slope and intercept."""
    figure, (ax,) = panels(1, 1, PAGE / 2, 2.5)
    ends = np.array([x.min(), x.max()])
    ax.loglog(x, y, "o", markerfacecolor="none")
    words = f"slope {line[0]:.3f}".replace("-", "−")
    ax.plot(ends, np.exp(np.polyval(line, np.log(ends))), **REFERENCE, label=words)
    for axis, values in (ax.xaxis, x), (ax.yaxis, y):
        if values.max() < 10 * values.min():  # no two powers of ten to read the axis by
            axis.set(major_locator=MaxNLocator(4), major_formatter="{x:.4g}")
            axis.set_ticks([], minor=True)
    ax.set(xlabel=labels[0], ylabel=labels[1])
    ax.legend()
    return figure
