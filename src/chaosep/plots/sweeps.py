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

from chaosep.errors import InputError
from chaosep.labelled import Array, positions
from chaosep.parameters import suggestion
from chaosep.plots.style import COLOURS, COLUMN, PAGE, panels, plain, styled
from chaosep.stats.proportions import wilson_interval

HEADLINES = {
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
_MOST_LINES, _MOST_TICKS, _MOST_MARKERS = 12, 8, 30


@styled
def curves(summary: xr.Dataset, variables: Sequence[str] | None = None) -> Figure:
    """Variables against the longest axis, with a line for each value of the others.

    Lines are medians over the seeds, in a band from the 10th to the 90th percentile; success rates
    have Wilson's interval. Of more than twelve lines, an even selection is drawn.
    """
    dims = _axes(summary)
    along = dims[0] if dims else "seed"
    figure, drawn = _grid(summary, variables)
    legend: dict[str, Line2D] = {}
    for ax, values in drawn:
        x, _ = _axis(ax, "x", summary[along])
        order = np.argsort(x)
        own = [dim for dim in values.dims if dim not in summary["failed"].dims]
        labelled = [dim for dim in own if values[dim].dtype.kind in "OU"]  # such as the controls
        values = _typical(values, set(own) - set(labelled))
        others = [dim for dim in dims if dim != along] + labelled
        picks = list(itertools.product(*(range(summary.sizes[dim]) for dim in others)))
        picks = picks[:: -(-len(picks) // _MOST_LINES)]
        colours = (
            COLOURS
            if len(picks) <= len(COLOURS)
            else colormaps["viridis"](np.linspace(0, 0.95, len(picks)))
        )
        for pick, colour in zip(picks, colours, strict=False):
            line = values.isel(dict(zip(others, pick, strict=True))).transpose(along, ...)
            band = _wilson if values.name == "success" else _percentiles
            low, middle, high = band(line.values.reshape(len(x), -1)[order])
            label = ", ".join(f"{plain(dim)} = {_text(line[dim].values[()])}" for dim in others)
            if _is_numeric(summary[along]):
                ax.fill_between(x[order], low, high, color=colour, alpha=0.2, linewidth=0)
                style = "o-" if len(x) <= _MOST_MARKERS else "-"
                (legend[label],) = ax.plot(x[order], middle, style, color=colour)
            else:
                shift = 0.5 * (picks.index(pick) - (len(picks) - 1) / 2) / len(picks)
                ax.vlines(x + shift, low, high, color=colour, alpha=0.4, linewidth=2)
                (legend[label],) = ax.plot(x + shift, middle, "o", color=colour)
        ax.set_ylabel(_label(values))
        if (
            ax.get_xscale() == "log"
            and 0 < 4 * values.min() < values.max()
            and "dB" not in _label(values)
        ):
            ax.set_yscale("log")  # so that a power law is a line
    if len(legend) > 1:
        figure.legend(legend.values(), legend.keys(), loc="outside lower center", ncols=3)
    return figure


@styled
def maps(summary: xr.Dataset, variables: Sequence[str] | None = None) -> Figure:
    """Variables over the two longest axes, as medians over all others. Failed points are grey."""
    across, up, *_ = _axes(summary)
    figure, drawn = _grid(summary, variables)
    for ax, values in drawn:
        (x, log_x), (y, log_y) = _axis(ax, "x", summary[across]), _axis(ax, "y", summary[up])
        grid = _typical(values, set(values.dims) - {across, up}).transpose(up, across).values
        grid = grid[np.ix_(np.argsort(y), np.argsort(x))]
        ax.set_facecolor("0.85")
        scale = Normalize(0, 1) if values.name == "success" else None
        mesh = ax.pcolormesh(_edges(x, log_x), _edges(y, log_y), grid, norm=scale, rasterized=True)
        figure.colorbar(mesh, ax=ax, label=_label(values), pad=0.03)
    return figure


@styled
def values(summary: xr.Dataset, variables: Sequence[str] | None = None) -> Figure:
    """The variables of a summary without a sweep: against a dimension of their own, or as bars."""
    figure, drawn = _grid(summary, variables)
    for ax, each in drawn:
        each = each.squeeze(drop=True)
        if each.ndim:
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


def _axes(summary: xr.Dataset) -> list[Hashable]:
    """The swept dimensions that are more than repeats, longest first; numbers before words."""
    dims = [dim for dim, size in summary["failed"].sizes.items() if size > 1 and dim != "seed"]
    return sorted(dims, key=lambda dim: (not _is_numeric(summary[dim]), -summary.sizes[dim]))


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


def _is_numeric(coordinate: xr.DataArray) -> bool:
    return coordinate.dtype.kind in "iuf"


def _axis(ax: Axes, which: str, coordinate: xr.DataArray) -> tuple[Array, bool]:
    """Set up an axis. Returns the places of the values, and whether it is logarithmic."""
    axis = getattr(ax, f"{which}axis")
    axis.set_label_text(plain(coordinate.attrs.get("long_name", coordinate.name)))
    values = coordinate.values
    if not _is_numeric(coordinate):
        places = np.arange(len(values))
        step = -(-len(values) // _MOST_TICKS)
        labels = [_text(value) for value in values[::step]]
        tilt = {"rotation": 30, "ha": "right"} if which == "x" and len("".join(labels)) > 24 else {}
        axis.set_ticks(places[::step], labels, **tilt)
        return places, False
    ordered = np.sort(values)
    if len(values) < 3 or ordered[0] <= 0 or ordered[-1] < 10 * ordered[0]:
        return values, False
    steps, ratios = np.diff(ordered), np.diff(np.log(ordered))
    if ratios.std() / ratios.mean() >= steps.std() / steps.mean():
        return values, False
    ax.set(**{f"{which}scale": "log"})
    if ordered[-1] < 100 * ordered[0]:  # too few powers of ten to read the axis by
        ticks = ordered[:: -(-len(ordered) // 4)]
        axis.set_ticks(ticks, [_text(float(tick)) for tick in ticks])
        axis.set_minor_formatter("")
    return values, True


def _edges(centres: Array, logarithmic: bool) -> Array:
    places = np.sort(np.log(centres) if logarithmic else centres)
    padded = np.pad(places.astype(float), 1, "reflect", reflect_type="odd")
    edges = (padded[1:] + padded[:-1]) / 2
    return np.exp(edges) if logarithmic else edges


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
    return textwrap.fill(plain(values.attrs.get("long_name", values.name)), 30)


def _text(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else plain(value)
