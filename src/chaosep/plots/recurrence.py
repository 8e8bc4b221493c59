"""Recurrence plots, their measures and tests, and the curves behind a choice of embedding."""

import itertools
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import Data, envelope, positions
from chaosep.plots.axes import text
from chaosep.plots.overviews import time_label
from chaosep.plots.style import COLOURS, COLUMN, ORANGE, PAGE, REFERENCE, panels, plain, styled
from chaosep.recurrence.matrix import recurrence_density
from chaosep.recurrence.options import PlotOptions
from chaosep.recurrence.problem import Problem
from chaosep.recurrence.unthresholded import distance_matrix

_MOST_POINTS, _MOST_MARKED, _MOST_TESTS = 4000, 60, 8
_USUAL = ("RR", "DET", "Lmax", "ENTR", "LAM")


@styled
def recurrence_plot(x: Data, **options: Any) -> Figure:
    """The recurrence plot with the series along its axes. Options are `recurrence_density`'s.

    Where there are more states than bins, the grey shows the share of recurrences in each bin.
    """
    density = recurrence_density(x, **options)
    norm = PowerNorm(0.5, 0, float(density.quantile(0.995)) or float(density.max()) or 1)
    threshold = rf", $\varepsilon$ = {density.attrs['threshold']:.3g}"
    return _with_series(x, options, density, threshold, cmap="binary", norm=norm)


@styled
def distance_plot(x: Data, **options: Any) -> Figure:
    """The distances between states, with the series along the axes. Near states are dark.

    Options are `distance_matrix`'s.
    """
    return _with_series(x, options, distance_matrix(x, **options), "", vmin=0)


def _with_series(
    x: Data, options: dict[str, Any], matrix: xr.DataArray, title: str, **colours: Any
) -> Figure:
    """`title` goes on from the embedding."""
    problem = Problem(x, PlotOptions(**{key: options[key] for key in options.keys() - {"bins"}}))
    first, second = problem.first.data, (problem.second if problem.is_cross else problem.first).data
    figure = Figure((1.45 * COLUMN, 1.35 * COLUMN), layout="constrained")
    (top, corner), (main, side) = figure.subplots(
        2, 2, sharex="col", sharey="row", width_ratios=[6, 1], height_ratios=[1, 6]
    )
    corner.remove()

    used = matrix.attrs
    lost = (used["embedding"] - 1) * used["delay"]
    ends = [positions(each, each.dims[0])[[0, len(each) - lost - 1]] for each in (first, second)]
    image = main.imshow(matrix.T, aspect="auto", extent=np.ravel(ends), **colours)
    is_black_and_white = "threshold" in used and len(matrix) == len(first) - lost
    if not is_black_and_white:
        figure.colorbar(image, ax=side, label=matrix.long_name, aspect=30, fraction=0.2)
    top.plot(*_envelope(first), linewidth=0.4)
    side.plot(*_envelope(second)[::-1], linewidth=0.4)
    top.set_yticks([])
    side.set_xticks([])
    main.set(xlabel=time_label(first), ylabel=time_label(second), xlim=ends[0], ylim=ends[1])
    top.set_title(rf"$m={used['embedding']}$, $\tau={used['delay']}${title}")
    return figure


def _envelope(data: xr.DataArray) -> tuple[Array, Array]:
    """The first variable against time; if long, its extremes in short stretches."""
    samples, values = envelope(data.values.reshape(len(data), -1)[:, 0])
    return positions(data, data.dims[0])[samples], values


def lines_of(values: xr.DataArray, along: Hashable) -> dict[str, Array]:
    """The values along one dimension for each place along the others, under a label."""
    others = [dim for dim in values.dims if dim != along]
    rows = values.transpose(*others, along).values.reshape(-1, values.sizes[along])
    labels = (
        [f"{plain(dim)} {text(each)}" for each in values[dim].values.tolist()] for dim in others
    )
    lines: dict[str, Array] = {}
    for words, row in zip(itertools.product(*labels), rows, strict=True):
        label = ", ".join(words)
        lines[f"{label} ({len(lines) + 1})" if label in lines else label] = row
    return lines


@styled
def measures(result: xr.Dataset, names: Sequence[str] = _USUAL) -> Figure:
    """Measures of `rqa` against its windows, or else against its first dimension.

    Intervals are drawn as bands. A result of `rqa_intervals` gives error bars.
    """
    if "estimate" in result:
        return _error_bars(result, names)
    if not result["RR"].dims:
        raise InputError("these measures are single numbers; give rqa a window or a list")
    along = result["start"].dims[0] if "start" in result.coords else result["RR"].dims[0]
    if names is _USUAL and along in result["threshold"].dims and "start" in result.coords:
        names = ("threshold", *_USUAL)  # which moves, where each window has its own
    figure, axes = panels(len(names), 1, 0.75 * PAGE, 0.95 * len(names) + 0.4, sharex=True)
    places = positions(result["RR"], along)
    style = "o-" if len(places) <= _MOST_MARKED else "-"
    for ax, name in zip(axes, names, strict=True):
        for label, values in lines_of(result[name], along).items():
            ax.plot(places, values, style, markersize=2, label=label)
        if f"{name}_low" in result:
            ends = (lines_of(result[f"{name}_{end}"], along).values() for end in ("low", "high"))
            for line, low, high in zip(list(ax.lines), *ends, strict=True):
                # With an edge, so that an interval shows even if its neighbours have none.
                ax.fill_between(places, low, high, color=line.get_color(), alpha=0.25, lw=0.5)
        ax.set_ylabel(name)
    axes[-1].set_xlabel(time_label(result["RR"].transpose(along, ...)))
    if 1 < len(axes[0].lines) <= len(COLOURS):
        figure.legend(handles=list(axes[0].lines), loc="outside upper center", ncols=3)
    figure.align_ylabels()
    return figure


def _error_bars(result: xr.Dataset, names: Sequence[str]) -> Figure:
    figure, axes = panels(1, len(names), PAGE, 2.2)
    rows = [lines_of(result[each], "measure") for each in ("estimate", "low", "high")]
    places = np.arange(len(rows[0]))
    for ax, name in zip(axes, names, strict=True):
        k = result.indexes["measure"].get_loc(name)
        estimate, low, high = ([row[k] for row in each.values()] for each in rows)
        ax.vlines(places, low, high)
        ax.plot(places, estimate, "o")
        ax.set_xticks(places, list(rows[0]), rotation=90)
        ax.set(ylabel=name, xlim=(-0.5, len(places) - 0.5))
        if np.isnan(low).all():
            ax.set_title("no interval", loc="right")
    return figure


@styled
def significance(result: xr.Dataset, names: Sequence[str] = _USUAL) -> Figure:
    """A result of `rqa_significance`: each measure of the data, as a line, among the surrogates'.

    Results that are stacked along another dimension get a row each, up to eight.
    """
    if "null" not in result:
        raise InputError("this is no result of rqa_significance, since it has no surrogates")
    result = result.sel(measure=list(names))
    observed, p_values = (lines_of(result[each], "measure") for each in ("observed", "p_value"))
    nulls = result["null"].transpose(..., "measure", "surrogate").values
    nulls = nulls.reshape(len(observed), len(names), -1)[:_MOST_TESTS]
    figure, axes = panels(len(nulls), len(names), PAGE, 1.5 * len(nulls) + 0.3)
    for row, (label, null) in enumerate(zip(observed, nulls, strict=False)):
        own = axes[row * len(names) :]
        for k, name in enumerate(names):
            _among(own[k], name, null[k], observed[label][k], p_values[label][k])
        own[0].set_ylabel(label or "surrogates")
    return figure


def _among(ax: Axes, name: str, null: Array, observed: float, p_value: float) -> None:
    known = null[np.isfinite(null)]
    is_fixed = len(known) and not np.ptp(known) and known[0]  # as RR is, when a rate is given
    ends = (0.9 * known[0], 1.1 * known[0]) if is_fixed else None
    ax.hist(known, round(np.sqrt(len(known))) + 1, range=ends and (min(ends), max(ends)))
    ax.axvline(observed, color=ORANGE, linewidth=1.5)
    ax.set(xlabel=name, yticks=[])
    ax.set_title("not tested" if np.isnan(p_value) else f"$p$ = {p_value:.2g}", loc="right")
    ax.locator_params("x", nbins=3)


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
