"""Curves and heat maps of an experiment's summary."""

import itertools
import math
import textwrap
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from chaosep.arrays import Array
from chaosep.labelled import positions
from chaosep.plots.arranging import arranged, figure_settings
from chaosep.plots.axes import edges, is_numeric, swept_axis, text
from chaosep.plots.style import COLOURS, COLUMN, PAGE, label_of, panels, plain, styled
from chaosep.stats.proportions import wilson_interval
from chaosep.summary.headlines import headlines

_MOST_LINES, _MOST_MARKERS, _FEW_CELLS = 12, 30, 3
_MOST_PANELS = 12
_OWN_DIMENSIONS: dict[Hashable, str] = {"start": "windows", "time": "windows"}
_LABEL_WIDTH, _LETTERS_PER_INCH, _HANDLE_LETTERS = 28, 18, 7
_CROSSES: dict[str, Any] = {"marker": "x", "color": "#B00020", "linestyle": "", "markersize": 4}


@styled
def curves(
    summary: xr.Dataset, variables: Sequence[str] | None = None, against: str | None = None
) -> Figure:
    """Variables against the longest axis, with a line for each value of the others.

    Lines are medians over the seeds, in a band from the 10th to the 90th percentile; success rates
    have Wilson's interval. Of more than twelve lines, an even selection is drawn. Failed points are
    left out, and crosses show where. The files of a cohort are dots, grouped by its table.
    """
    note = _failure_note(summary)
    summary, (along, *others) = arranged(summary, against)
    figure, drawn = _grid(summary, variables, apart=bool(others))
    has_failed = summary["failed"].any([dim for dim in summary["failed"].dims if dim != along])
    legend: dict[str, Line2D] = {}
    for ax, values in drawn:
        own = [dim for dim in values.dims if dim not in summary["failed"].dims]
        named = [dim for dim in own if not is_numeric(values[dim])]  # such as the controls
        is_array = "measure" in values.attrs and len(named) < len(own)
        values = values if is_array else _typical(values, set(own) - set(named), summary)
        x, _ = swept_axis(ax, "x", values[along])
        legend |= _lines(ax, values.transpose(along, ...), x, others + named, is_array)
        ax.set_ylabel(_label(values))
        if values.name == "success":
            ax.set_ylim(-0.04, 1.04)
        is_wide = 0 < 4 * values.min() < values.max() and "dB" not in _label(values)
        if ax.get_xscale() == "log" and is_wide:
            ax.set_yscale("log")  # so that a power law is a line
        if note:
            places = x[has_failed.values]
            on_axis: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "clip_on": False}
            ax.plot(places, np.zeros(len(places)), **_CROSSES, **on_axis, zorder=3)
    _legend(figure, {label: line for label, line in legend.items() if label} | note)
    return figure


@styled
def maps(summary: xr.Dataset, variables: Sequence[str] | None = None) -> Figure:
    """Variables over the two longest axes, as medians over all others.

    Failed points are left out, and crosses show where. A cell without a value is grey.
    """
    note = _failure_note(summary)
    summary, (across, up, *_) = arranged(summary)
    failed = summary["failed"].any(set(summary["failed"].dims) - {across, up})
    rows, columns = np.nonzero(failed.transpose(up, across).values)
    figure, drawn = _grid(summary, variables, apart=True)
    for ax, values in drawn:
        (x, log_x), (y, log_y) = (
            swept_axis(ax, "x", summary[across]),
            swept_axis(ax, "y", summary[up]),
        )
        values = _typical(values, set(values.dims) - {across, up}, summary)
        grid = values.transpose(up, across).values
        ax.set_facecolor("0.85")
        scale = Normalize(0, 1) if values.name == "success" else None
        mesh = ax.pcolormesh(edges(x, log_x), edges(y, log_y), grid, norm=scale, rasterized=True)
        for axis, places, dim in (ax.xaxis, x, across), (ax.yaxis, y, up):
            if is_numeric(summary[dim]) and len(places) <= _FEW_CELLS:
                axis.set_ticks(places, [text(float(place)) for place in places])
                axis.set_ticks([], minor=True)
        figure.colorbar(mesh, ax=ax, label=_label(values), pad=0.03)
        if note:
            ax.plot(x[columns], y[rows], **_CROSSES)
    _legend(figure, note)
    return figure


@styled
def values(summary: xr.Dataset, variables: Sequence[str] | None = None) -> Figure:
    """The variables of a summary without a sweep: against a dimension of their own, or as bars."""
    figure, drawn = _grid(summary, variables)
    legend: dict[str, Line2D] = {}
    for ax, each in drawn:
        each = each.squeeze(drop=True)
        if each.ndim == 1 and each[each.dims[0]].dtype.kind in "OU":
            ax.bar(swept_axis(ax, "x", each[each.dims[0]])[0], each)
        elif each.ndim:
            along = max(each.dims, key=each.sizes.__getitem__)
            ax.plot(
                positions(each, along),
                each.transpose(along, ...).values.reshape(each.sizes[along], -1),
            )
            ax.set_xlabel(label_of(each[along]))
            if each.ndim == 2 and len(ax.lines) <= _MOST_LINES:
                (other,) = set(each.dims) - {along}
                legend = dict(zip(map(text, each[other].values), ax.lines, strict=True))
        else:
            ax.bar_label(ax.bar(0, float(each), width=0.5), fmt="%.4g")
            ax.set(xticks=[], xlim=(-1, 1), ymargin=0.15)
        ax.set_ylabel(_label(each))
    _legend(figure, legend)
    return figure


def _lines(
    ax: Axes, values: xr.DataArray, x: Array, others: list[Hashable], as_dots: bool
) -> dict[str, Line2D]:
    """A line in its band for each value of the other dimensions. Returns them by their labels."""
    picks = list(itertools.product(*(range(values.sizes[dim]) for dim in others)))
    picks = picks[:: -(-len(picks) // _MOST_LINES)]
    shades = colormaps["viridis"](np.linspace(0, 0.95, len(picks)))
    colours = COLOURS if len(picks) <= len(COLOURS) else shades
    band = _wilson if values.name == "success" else _percentiles
    along = values[values.dims[0]]
    lines = {}
    for k, (pick, colour) in enumerate(zip(picks, colours, strict=False)):
        line = values.isel(dict(zip(others, pick, strict=True)))
        rows = line.values.reshape(len(x), -1)
        low, middle, high = band(rows)
        label = ", ".join(f"{label_of(line[dim])} = {text(line[dim].values[()])}" for dim in others)
        places = x if is_numeric(along) else x + 0.5 * (k - (len(picks) - 1) / 2) / len(picks)
        if as_dots:  # every value of an array, as in a bifurcation diagram
            dots = np.repeat(places, rows.shape[1]), rows.ravel()
            (lines[label],) = ax.plot(*dots, ".", color=colour, markersize=1.5, rasterized=True)
        elif along.attrs.get("groups_files"):
            lines[label] = _dots(ax, places, rows, None if is_numeric(along) else middle, colour)
        elif is_numeric(along):
            ax.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)
            (lines[label],) = ax.plot(x, middle, "o-" if len(x) <= _MOST_MARKERS else "-", c=colour)
        else:
            ax.vlines(places, low, high, color=colour, alpha=0.4, linewidth=2)
            (lines[label],) = ax.plot(places, middle, "o", color=colour)
    return lines


def _dots(ax: Axes, x: Array, rows: Array, medians: Array | None, colour: Any) -> Line2D:
    """Each file of a cohort. Those of a group stand side by side, with a bar at their median."""
    spread = np.zeros(rows.shape[1])
    if medians is not None:
        spread = np.linspace(-0.1, 0.1, rows.shape[1] + 2)[1:-1]
        ax.hlines(medians, x - 0.16, x + 0.16, color=colour, linewidth=1.4)
    return ax.plot((x[:, None] + spread).ravel(), rows.ravel(), "o", color=colour, alpha=0.7)[0]


def _failure_note(summary: xr.Dataset) -> dict[str, Line2D]:
    failed = summary["failed"]
    words = f"{int(failed.sum()):,} of {failed.size:,} points failed, and are left out"
    return {words: Line2D([], [], **_CROSSES)} if failed.any() else {}


def _legend(figure: Figure, lines: dict[str, Line2D]) -> None:
    if lines:
        longest = max(len(label.replace("$", "")) for label in lines) + _HANDLE_LETTERS
        columns = max(int(figure.get_figwidth() * _LETTERS_PER_INCH / longest), 1)
        figure.legend(lines.values(), lines.keys(), loc="outside lower center", ncols=columns)


def _grid(
    summary: xr.Dataset, names: Sequence[str] | None, apart: bool = False
) -> tuple[Figure, list[tuple[Axes, xr.DataArray]]]:
    working = (summary[name].where(~summary["failed"]) for name in headlines(summary, names))
    shown = [part for values in working if values.notnull().any() for part in _by_score(values)]
    if apart:
        shown = [part for values in shown for part in _by_label(values, summary)][:_MOST_PANELS]
    shown = shown or [summary["failed"].astype(float).assign_attrs(summary["failed"].attrs)]
    columns = 2 if len(shown) == 4 else min(len(shown), 3)
    rows = math.ceil(len(shown) / columns)
    figure, axes = panels(rows, columns, COLUMN if columns == 1 else PAGE, 2.0 * rows + 0.5)
    title = figure_settings(summary).get("title")
    figure.suptitle(plain(summary.attrs["experiment"] if title is None else title))
    for unused in axes[len(shown) :]:
        unused.remove()
    return figure, list(zip(axes, shown, strict=False))


def _by_score(values: xr.DataArray) -> list[xr.DataArray]:
    if values.name != "success" or "score" not in values.dims:
        return [values]
    dim = "score"
    names = {score: f"success rate, {score.replace('_', ' ')}" for score in values[dim].values}
    return [values.sel({dim: score}).assign_attrs(long_name=name) for score, name in names.items()]


def _by_label(values: xr.DataArray, summary: xr.Dataset) -> list[xr.DataArray]:
    """A panel for each variable of a state, each channel or each control."""
    own = [dim for dim in values.dims if dim not in summary["failed"].dims]
    dim = next((dim for dim in own if not is_numeric(values[dim])), None)
    labels = np.empty(0) if dim is None else values[dim].values
    return [_remarked(values.sel({dim: label}), plain(label)) for label in labels] or [values]


def _remarked(values: xr.DataArray, remark: str) -> xr.DataArray:
    return values.assign_attrs(remark=", ".join(filter(None, [values.attrs.get("remark"), remark])))


def _typical(values: xr.DataArray, dims: set[Hashable], summary: xr.Dataset) -> xr.DataArray:
    """The label says so where this hides a dimension of the variable's own."""
    centre = values.mean if values.name == "success" else values.median
    own = [
        _OWN_DIMENSIONS.get(dim, plain(dim))
        for dim in values.dims
        if dim in dims - {*summary["failed"].dims}
    ]
    values = centre(list(dims), keep_attrs=True) if dims else values
    return _remarked(values, f"median over {' and '.join(own)}") if own else values


def _percentiles(rows: Array) -> Array:
    known = ~np.isnan(rows).all(axis=1)
    result = np.full((3, len(rows)), np.nan)
    if known.any():
        percentile = np.nanpercentile if np.isnan(rows[known]).any() else np.percentile
        result[:, known] = percentile(rows[known], [10, 50, 90], axis=1)
    return result


def _wilson(rows: Array) -> Array:
    trials, hits = np.isfinite(rows).sum(axis=1), np.nansum(rows, axis=1)
    low, high = wilson_interval(hits, trials)
    return np.array([low, hits / np.where(trials, trials, np.nan), high])


def _label(values: xr.DataArray) -> str:
    """The long name, in lines of about equal length."""
    words = label_of(values)
    words += f" ({values.attrs['remark']})" if "remark" in values.attrs else ""
    if "$" in values.attrs.get("label", ""):
        return words
    count = math.ceil(len(words) / _LABEL_WIDTH)
    wraps = (textwrap.wrap(words, width, break_long_words=False) for width in itertools.count(1))
    return "\n".join(next(lines for lines in wraps if len(lines) <= count))
