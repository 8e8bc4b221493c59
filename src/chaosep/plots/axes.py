"""Axes for swept values, which may be numbers on any scale, or words."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from chaosep.arrays import Array
from chaosep.plots.style import label_of, plain

_MOST_TICKS = 8


def is_numeric(coordinate: xr.DataArray) -> bool:
    return coordinate.dtype.kind in "iuf"


def swept_axis(
    ax: Axes, which: str, coordinate: xr.DataArray, most_ticks: int = _MOST_TICKS
) -> tuple[Array, bool]:
    """Set up an axis. Returns the places of the values, and whether it is logarithmic."""
    axis = getattr(ax, f"{which}axis")
    axis.set_label_text(label_of(coordinate))
    values = coordinate.values
    if not is_numeric(coordinate):
        places = np.arange(len(values))
        step = -(-len(values) // most_ticks)
        labels = [text(value) for value in values[::step]]
        tilt = {"rotation": 30, "ha": "right"} if which == "x" and len("".join(labels)) > 24 else {}
        axis.set_ticks(places[::step], labels, **tilt)
        ax.set(**{f"{which}lim": (-0.5, len(values) - 0.5)})
        return places, False
    if values.dtype.kind in "iu":
        axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    ordered = np.sort(values)
    if len(values) < 3 or ordered[0] <= 0 or ordered[-1] < 10 * ordered[0]:
        return values, False
    steps, ratios = np.diff(ordered), np.diff(np.log(ordered))
    if ratios.std() / ratios.mean() >= steps.std() / steps.mean():
        return values, False
    ax.set(**{f"{which}scale": "log"})
    if ordered[-1] < 100 * ordered[0]:  # too few powers of ten to read the axis by
        ticks = ordered[:: -(-len(ordered) // 4)]
        axis.set_ticks(ticks, [text(float(tick)) for tick in ticks])
        axis.set_minor_formatter("")
    return values, True


def edges(centres: Array, logarithmic: bool) -> Array:
    places = np.sort(np.log(centres) if logarithmic else centres)
    padded = np.pad(places.astype(float), 1, "reflect", reflect_type="odd")
    edges = (padded[1:] + padded[:-1]) / 2
    return np.exp(edges) if logarithmic else edges


def text(value: object) -> str:
    value = "not set" if value == "null" else value
    return f"{value:.4g}" if isinstance(value, float) else plain(value)
