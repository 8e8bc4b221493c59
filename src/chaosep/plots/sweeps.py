"""Curves and heat maps of an experiment's summary."""

import itertools
import math
import textwrap
from collections.abc import Hashable, Sequence

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import positions
from chaosep.parameters import suggestion
from chaosep.plots.axes import edges, is_numeric, swept_axis, text
from chaosep.plots.style import COLOURS, COLUMN, PAGE, panels, plain, styled
from chaosep.stats.proportions import wilson_interval

HEADLINES = {
    "simulation": (
        "field_mean",
        "field_std",
        "field_min",
        "defect_rate",
        "state_mean",
        "state_std",
        "state_min",
        "state_max",
    ),
    "decomposition": (
        "sech_rate",
        "sech_r2",
        "localised_share",
        "field_min",
        "field_std",
        "field_spectrum_slope",
        "skewness",
        "kurtosis",
        "laminar_exponent",
    ),
    "extraction": ("sir", "shortfall", "p_value", "success"),
    "recurrence": ("RR", "DET", "L", "Lmax", "ENTR", "LAM", "TT", "W", "RTE"),
}
_MOST_LINES, _MOST_MARKERS = 12, 30
_LABEL_WIDTH, _LETTERS_PER_INCH, _HANDLE_LETTERS = 28, 18, 7


@styled
def curves(summary: xr.Dataset, variables: Sequence[str] | None = None) -> Figure:
    """Variables against the longest axis, with a line for each value of the others.

    Lines are medians over the seeds, in a band from the 10th to the 90th percentile; success rates
    have Wilson's interval. Of more than twelve lines, an even selection is drawn.
    """
    figure, drawn = _grid(summary, variables)
    legend: dict[str, Line2D] = {}
    for ax, values in drawn:
        own = [dim for dim in values.dims if dim not in summary["failed"].dims]
        named = [dim for dim in own if not is_numeric(values[dim])]  # such as the controls
        along, *others = _axes(summary) or ["seed"]
        values = _typical(values, set(own) - set(named))
        legend |= _lines(ax, values, along, others + named)
        ax.set_ylabel(_label(values))
        if values.name == "success":
            ax.set_ylim(-0.04, 1.04)
        is_wide = 0 < 4 * values.min() < values.max() and "dB" not in _label(values)
        if ax.get_xscale() == "log" and is_wide:
            ax.set_yscale("log")  # so that a power law is a line
    if len(legend) > 1:
        longest = max(map(len, legend)) + _HANDLE_LETTERS
        columns = max(int(figure.get_figwidth() * _LETTERS_PER_INCH / longest), 1)
        figure.legend(legend.values(), legend.keys(), loc="outside lower center", ncols=columns)
    return figure


@styled
def maps(summary: xr.Dataset, variables: Sequence[str] | None = None) -> Figure:
    """Variables over the two longest axes, as medians over all others. Failed points are grey."""
    across, up, *_ = _axes(summary)
    figure, drawn = _grid(summary, variables)
    for ax, values in drawn:
        (x, log_x), (y, log_y) = (
            swept_axis(ax, "x", summary[across]),
            swept_axis(ax, "y", summary[up]),
        )
        grid = _typical(values, set(values.dims) - {across, up}).transpose(up, across).values
        grid = grid[np.ix_(np.argsort(y), np.argsort(x))]
        ax.set_facecolor("0.85")
        scale = Normalize(0, 1) if values.name == "success" else None
        mesh = ax.pcolormesh(edges(x, log_x), edges(y, log_y), grid, norm=scale, rasterized=True)
        figure.colorbar(mesh, ax=ax, label=_label(values), pad=0.03)
    return figure


@styled
def values(summary: xr.Dataset, variables: Sequence[str] | None = None) -> Figure:
    """The variables of a summary without a sweep: against a dimension of their own, or as bars."""
    figure, drawn = _grid(summary, variables)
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
            ax.set_xlabel(plain(along))
        else:
            ax.bar_label(ax.bar(0, float(each), width=0.5), fmt="%.4g")
            ax.set(xticks=[], xlim=(-1, 1), ymargin=0.15)
        ax.set_ylabel(_label(each))
    return figure


def _lines(
    ax: Axes, values: xr.DataArray, along: Hashable, others: list[Hashable]
) -> dict[str, Line2D]:
    """A line in its band for each value of the other dimensions. Returns them by their labels."""
    x, _ = swept_axis(ax, "x", values[along])
    x, order = np.sort(x), np.argsort(x)
    picks = list(itertools.product(*(range(values.sizes[dim]) for dim in others)))
    picks = picks[:: -(-len(picks) // _MOST_LINES)]
    shades = colormaps["viridis"](np.linspace(0, 0.95, len(picks)))
    colours = COLOURS if len(picks) <= len(COLOURS) else shades
    band = _wilson if values.name == "success" else _percentiles
    lines = {}
    for k, (pick, colour) in enumerate(zip(picks, colours, strict=False)):
        line = values.isel(dict(zip(others, pick, strict=True))).transpose(along, ...)
        low, middle, high = band(line.values.reshape(len(x), -1)[order])
        label = ", ".join(f"{plain(dim)} = {text(line[dim].values[()])}" for dim in others)
        if is_numeric(values[along]):
            ax.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)
            (lines[label],) = ax.plot(x, middle, "o-" if len(x) <= _MOST_MARKERS else "-", c=colour)
        else:
            shifted = x + 0.5 * (k - (len(picks) - 1) / 2) / len(picks)
            ax.vlines(shifted, low, high, color=colour, alpha=0.4, linewidth=2)
            (lines[label],) = ax.plot(shifted, middle, "o", color=colour)
    return lines


def _axes(summary: xr.Dataset) -> list[Hashable]:
    """The swept dimensions that are more than repeats, longest first; numbers before words."""
    dims = [dim for dim, size in summary["failed"].sizes.items() if size > 1 and dim != "seed"]
    return sorted(dims, key=lambda dim: (not is_numeric(summary[dim]), -summary.sizes[dim]))


def _grid(
    summary: xr.Dataset, names: Sequence[str] | None
) -> tuple[Figure, list[tuple[Axes, xr.DataArray]]]:
    for name in names or ():
        if name not in summary and not summary["failed"].all():
            raise InputError(
                f"plot: the summary has no '{name}'; {suggestion(name, map(str, summary))}"
            )
    names = names or HEADLINES[summary.attrs["kind"]]
    shown = [summary[name] for name in names if name in summary and summary[name].notnull().any()]
    shown = [part for values in shown for part in _by_score(values)]
    shown = shown or [summary["failed"].astype(float).assign_attrs(summary["failed"].attrs)]
    columns = 2 if len(shown) == 4 else min(len(shown), 3)
    rows = math.ceil(len(shown) / columns)
    figure, axes = panels(rows, columns, COLUMN if columns == 1 else PAGE, 2.0 * rows + 0.5)
    figure.suptitle(plain(summary.attrs["experiment"]))
    for unused in axes[len(shown) :]:
        unused.remove()
    return figure, list(zip(axes, shown, strict=False))


def _by_score(values: xr.DataArray) -> list[xr.DataArray]:
    if values.name != "success":
        return [values]
    dim = values.dims[-1]
    names = {score: f"success rate, {score.replace('_', ' ')}" for score in values[dim].values}
    return [values.sel({dim: score}).assign_attrs(long_name=name) for score, name in names.items()]


def _typical(values: xr.DataArray, dims: set[Hashable]) -> xr.DataArray:
    centre = values.mean if values.name == "success" else values.median
    return centre(list(dims), keep_attrs=True) if dims else values


def _percentiles(rows: Array) -> Array:
    known = ~np.isnan(rows).all(axis=1)
    result = np.full((3, len(rows)), np.nan)
    if known.any():
        percentile = np.nanpercentile if np.isnan(rows[known]).any() else np.percentile
        result[:, known] = percentile(rows[known], [10, 50, 90], axis=1)
    return result


def _wilson(rows: Array) -> Array:
    trials = rows.shape[1]
    hits = np.nansum(rows, axis=1)
    low, high = wilson_interval(hits, trials)
    return np.array([low, hits / trials, high])


def _label(values: xr.DataArray) -> str:
    """The long name, in lines of about equal length."""
    words = plain(values.attrs.get("long_name", values.name))
    count = math.ceil(len(words) / _LABEL_WIDTH)
    wraps = (textwrap.wrap(words, width, break_long_words=False) for width in itertools.count(1))
    return "\n".join(next(lines for lines in wraps if len(lines) <= count))
