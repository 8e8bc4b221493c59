"""Lyapunov spectra, and the bifurcation diagram of a sweep."""

from collections.abc import Hashable
from pathlib import Path

import numpy as np
import xarray as xr
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.io.atomic import PathLike
from chaosep.io.netcdf import load
from chaosep.plots.arranging import figure_settings
from chaosep.plots.axes import is_numeric, swept_axis, text
from chaosep.plots.style import COLOURS, COLUMN, PAGE, REFERENCE, label_of, panels, plain, styled
from chaosep.study.points import Points

_MOST_COLUMNS, _MOST_SEEDS, _MOST_DOTS = 1000, 4, 300


@styled
def lyapunov(result: xr.Dataset) -> Figure:
    """The exponents with twice their errors, and their running sum, which is 0 at the dimension."""
    exponents = result["exponents"].values
    numbers = np.arange(len(exponents) + 1)
    figure, (left, right) = panels(1, 2, 2 * COLUMN, 2.4)
    left.errorbar(numbers[1:], exponents, 2 * result["error"].values, fmt="o")
    left.set(xlabel="$i$", ylabel=r"Lyapunov exponent $\lambda_i$")
    right.plot(numbers, np.cumsum([0, *exponents]), "o-")
    right.set(xlabel="$n$", ylabel="sum of the first $n$")
    if np.isfinite(dimension := float(result["kaplan_yorke"])):
        right.plot(dimension, 0, "s", label=f"Kaplan–Yorke dimension {dimension:.3g}")
        right.legend()
    for ax in left, right:
        ax.axhline(0, **REFERENCE)
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return figure


@styled
def bifurcation(folder: PathLike) -> Figure:
    """The diagram of an experiment that sweeps a map or a flow, above any largest exponent.

    It shows a map's values from the second half of each record, or a flow's maxima. Other swept
    keys have their first values. The ways up and down of a continuation differ in colour.
    """
    summary, points = load(Path(folder) / "summary.nc"), Points(folder)
    grid = summary["failed"]
    along = _parameter(summary)
    dim = summary[along].dims[0]
    rows = grid.copy(data=np.arange(grid.size).reshape(grid.shape))
    fixed = [each for each in grid.dims if each not in (dim, "seed")]
    picks = {
        dim: slice(None, None, -(-grid.sizes[dim] // _MOST_COLUMNS)),
        "seed": slice(_MOST_SEEDS),
    }
    picks = dict.fromkeys(fixed, 0) | picks  # type: ignore[assignment]
    summary = summary.isel(picks, missing_dims="ignore")
    rows = rows.isel(picks, missing_dims="ignore")
    rows = rows.where(~summary["failed"], -1).transpose(dim, ...)

    has_exponent = "largest_exponent" in summary
    ratios = [3, 1][: 1 + has_exponent]
    figure, axes = panels(
        len(ratios), 1, PAGE, 1.1 * sum(ratios) + 0.5, sharex=True, height_ratios=ratios
    )
    x, _ = swept_axis(axes[-1], "x", summary[along])
    is_chain = "direction" in summary.coords and summary["direction"].dims == (dim,)
    ways = summary["direction"].values if is_chain else np.full(len(x), "")
    for way, colour in zip(dict.fromkeys(ways), COLOURS, strict=False):
        dots = [np.empty((2, 0))]
        for place, row in (
            (x[k], int(row)) for k in np.flatnonzero(ways == way) for row in rows.values[k].flat
        ):
            if row >= 0:
                values, name = _section(points, row)
                dots.append(np.array([np.full(len(values), place), values]))
                axes[0].set_ylabel(name)
        size = np.clip(200 / len(x), 0.6, 3) * (0.6 if way == "down" else 1)
        style = {"markersize": size, "markeredgewidth": 0, "color": colour, "rasterized": True}
        axes[0].plot(*np.concatenate(dots, axis=1), "o", **style)
        axes[0].plot([], [], "o", color=colour, label=way)
        if has_exponent:
            exponents = summary["largest_exponent"].transpose(dim, ...).where(rows >= 0)
            on_way = np.where((ways == way) | (np.append(ways[1:], "") == way), x, np.nan)
            axes[1].plot(
                on_way, exponents.values.reshape(len(x), -1), ".-", color=colour, markersize=size
            )
    if has_exponent:
        axes[1].axhline(0, **REFERENCE)
        axes[1].set_ylabel(r"$\lambda_1$")
    if len(set(ways)) > 1:
        axes[0].legend()
    title = figure_settings(summary).get("title")
    settings = (f"{label_of(summary[each])} = {text(summary[each].item())}" for each in fixed)
    figure.suptitle(
        ", ".join([plain(summary.attrs["experiment"] if title is None else title), *settings])
    )
    return figure


def _parameter(summary: xr.Dataset) -> Hashable:
    """The swept number of the system: a chain's, the one asked for, or the one with most values."""
    keys = {name: each.attrs.get("key", "") for name, each in summary.coords.items()}
    swept = [
        name
        for name, key in keys.items()
        if key.startswith("system.") and is_numeric(summary[name])
    ]
    if not swept:
        raise InputError(
            "a bifurcation diagram needs an experiment that sweeps a number of its system"
        )
    chained, wanted = (
        summary.coords.get("link", summary["failed"]).dims,
        figure_settings(summary).get("against"),
    )
    return max(
        swept,
        key=lambda name: (
            wanted in (name, keys[name]),
            summary[name].dims == chained,
            summary[name].size,
        ),
    )


def _section(points: Points, row: int) -> tuple[Array, str]:
    """The values that stand for a point's attractor, and their label."""
    if points.has(row, "flow_maxima"):
        maxima = points.in_row(row, "flow_maxima")["maxima"]
        return maxima.values, label_of(maxima)
    state = points.in_row(row, "series")["state"].isel(variable=0, missing_dims="ignore")
    return state.values[len(state) // 2 :][-_MOST_DOTS:], plain(state["variable"].item())
