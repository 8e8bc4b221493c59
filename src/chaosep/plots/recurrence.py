"""Recurrence plots, measures over time, and the curves behind a choice of embedding."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import Data, positions
from chaosep.plots.overviews import time_label
from chaosep.plots.style import COLUMN, PAGE, REFERENCE, panels, plain, styled
from chaosep.recurrence.matrix import recurrence_density
from chaosep.recurrence.options import DensityOptions
from chaosep.recurrence.problem import Problem

_MOST_POINTS = 4000


@styled
def recurrence_plot(x: Data, **options: Any) -> Figure:
    """The recurrence plot with the series along its axes. Options are `recurrence_density`'s.

    Where there are more states than bins, the grey shows the share of recurrences in each bin.
    """
    density = recurrence_density(x, **options)
    problem = Problem(x, DensityOptions(**options))
    first, second = problem.first.data, (problem.second if problem.is_cross else problem.first).data
    figure = Figure((1.45 * COLUMN, 1.35 * COLUMN), layout="constrained")
    (top, corner), (main, side) = figure.subplots(
        2, 2, sharex="col", sharey="row", width_ratios=[6, 1], height_ratios=[1, 6]
    )
    corner.remove()

    lost = (density.attrs["embedding"] - 1) * density.attrs["delay"]
    ends = [positions(each, each.dims[0])[[0, len(each) - lost - 1]] for each in (first, second)]
    binned = density.shape[0] < len(first) - lost
    norm = PowerNorm(0.5, 0, float(density.quantile(0.995)) or float(density.max()) or 1)
    image = main.imshow(density.T, cmap="binary", norm=norm, aspect="auto", extent=np.ravel(ends))
    if binned:
        figure.colorbar(image, ax=side, label="share of recurrences", aspect=30, fraction=0.2)
    top.plot(*_envelope(first), linewidth=0.4)
    side.plot(*_envelope(second)[::-1], linewidth=0.4)
    top.set_yticks([])
    side.set_xticks([])
    main.set(xlabel=time_label(first), ylabel=time_label(second), xlim=ends[0], ylim=ends[1])
    used = density.attrs
    top.set_title(
        rf"$m={used['embedding']}$, $\tau={used['delay']}$, $\varepsilon$ = {used['threshold']:.3g}"
    )
    return figure


def _envelope(data: xr.DataArray) -> tuple[Array, Array]:
    """The first variable against time; if long, its extremes in short stretches."""
    time, values = positions(data, data.dims[0]), data.values.reshape(len(data), -1)[:, 0]
    if len(values) <= _MOST_POINTS:
        return time, values
    starts = np.linspace(0, len(values), _MOST_POINTS // 2, endpoint=False).astype(int)
    extremes = [pick.reduceat(values, starts) for pick in (np.minimum, np.maximum)]
    return np.repeat(time[starts], 2), np.ravel(extremes, "F")


@styled
def measures(
    result: xr.Dataset, names: Sequence[str] = ("RR", "DET", "Lmax", "ENTR", "LAM")
) -> Figure:
    """Measures of `rqa` against its windows, or else against its first dimension."""
    if not result["RR"].dims:
        raise InputError("these measures are single numbers; give rqa a window or a list")
    along = result["start"].dims[0] if "start" in result.coords else result["RR"].dims[0]
    figure, axes = panels(len(names), 1, 0.75 * PAGE, 0.95 * len(names) + 0.4, sharex=True)
    for ax, name in zip(axes, names, strict=True):
        values = result[name].transpose(along, ...)
        style = "o-" if len(values) <= 60 else "-"
        ax.plot(
            positions(values, along), values.values.reshape(len(values), -1), style, markersize=2
        )
        ax.set_ylabel(name)
    axes[-1].set_xlabel(time_label(values))
    figure.align_ylabels()
    return figure


@styled
def embedding_choice(choice: xr.Dataset) -> Figure:
    """The curves of `choose_embedding`, each with the value that was read from it."""
    figure, axes = panels(1, 3, PAGE, 2.1)
    shown = (
        ("autocorrelation", "theiler", "Theiler window", "-"),
        ("mutual_information", "delay", "delay", "-"),
        ("false_neighbours", "embedding", "embedding", "o-"),
    )
    for ax, (name, chosen, label, style) in zip(axes, shown, strict=True):
        curve, value = choice[name], int(choice[chosen])
        along = curve[curve.dims[0]]
        ax.plot(along, curve, style)
        ax.axvline(value, **REFERENCE)
        ax.set(xlabel=plain(along.long_name), ylabel=curve.long_name, title=f"{label} {value}")
    return figure
