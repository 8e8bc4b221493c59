"""A first look at a simulation or a decomposition."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from chaosep.labelled import is_dated, is_plane, main_variable, positions
from chaosep.plots import fields
from chaosep.plots.axes import swept_axis
from chaosep.plots.style import PAGE, panels, plain, styled

_MOST_SAMPLES = 3000


@styled
def simulation(result: xr.Dataset) -> Figure:
    """The start of a simulation: a field in space and time, or each variable of a state.

    A field in a plane is shown at its first, middle and last sample.
    """
    result = (
        result.to_dataset(name=result.name or "state")
        if isinstance(result, xr.DataArray)
        else result
    )
    if "x" in result.dims:
        return (fields.snapshots if "y" in result.dims else fields.over_time)(result)
    data = main_variable(result)[:_MOST_SAMPLES]
    time = data["time"].values
    names, columns = np.atleast_1d(data["variable"]), data.values.reshape(len(time), -1).T
    figure, axes = panels(len(names), 1, PAGE, 1.2 * len(names) + 0.4, sharex=True)
    for ax, name, values in zip(axes, names, columns, strict=True):
        ax.plot(time, values, linewidth=0.5)
        ax.set(ylabel=plain(name), xmargin=0)
    axes[-1].set_xlabel("time")
    return figure


@styled
def decomposition(result: xr.Dataset, most: int = 4) -> Figure:
    """The components of largest variance: each basis vector, and the start of its source."""
    largest = np.argsort(-_variances(result).values, kind="stable")[:most]
    return components(result.isel(component=largest))


def _variances(result: xr.Dataset) -> xr.DataArray:
    if "variance_share" in result:
        return result["variance_share"]
    sources, basis = result["sources"], result["basis"]
    return sources.var(sources.dims[:1]) * (abs(basis) ** 2).sum(basis.dims[1:])


def components(result: xr.Dataset) -> Figure:
    count = result.sizes["component"]
    is_complex = np.iscomplexobj(result["basis"])
    width = 1 if is_plane(result["basis"]) else 2
    widths = [width] * (1 + is_complex) + [3]
    figure, axes = panels(count, len(widths), PAGE, 1.35 * count + 0.4, width_ratios=widths)
    time = result["sources"].dims[0]
    for k in range(count):
        one = result.isel(component=k)
        *left, right = axes[len(widths) * k : len(widths) * (k + 1)]
        basis, source = one["basis"], one["sources"][:_MOST_SAMPLES]
        name = f"source {one['component'].item()}"
        if is_complex:
            size, source, name = abs(basis), abs(source), f"|{name}|"
            # Where a vector has died away, its phase is noise.
            phase = basis.copy(data=np.angle(basis) / np.pi).where(size > 0.1 * size.max())
            _vector(figure, left[0], size, "amplitude")
            _vector(figure, left[1], phase, "phase / π", ".")
        else:
            _vector(figure, left[0], basis, "basis")
        right.plot(positions(source, time), source, linewidth=0.5)
        right.set(ylabel=name, xlabel=time_label(source), xmargin=0)
    return figure


def time_label(series: xr.DataArray) -> str:
    """The name of the first dimension, with the unit in which `positions` gives it."""
    dim = series.dims[0]
    is_date = series[dim].dtype.kind == "m" or is_dated(series[dim])
    return f"{plain(dim)} (days)" if is_date else plain(dim)


def _vector(figure: Figure, ax: Axes, basis: xr.DataArray, label: str, style: str = "-") -> None:
    basis = basis.isel({dim: basis.sizes[dim] // 2 for dim in basis.dims[:-2]})
    x = positions(basis, basis.dims[-1])
    ax.set_xlabel(plain(basis.dims[-1]))
    if basis.ndim == 2:
        reach = float(np.abs(basis).max())
        y = positions(basis, basis.dims[0])
        mesh = ax.pcolormesh(x, y, basis, cmap="RdBu_r", vmin=-reach, vmax=reach, rasterized=True)
        ax.set(
            ylabel=plain(basis.dims[0]),
            facecolor="0.7",
            aspect="equal" if is_plane(basis) else "auto",
        )
        ax.locator_params(nbins=2 if is_plane(basis) else "auto")
        figure.colorbar(mesh, ax=ax, label=label, pad=0.02)
    elif len(x) < 16 and basis[basis.dims[0]].dtype.kind != "f":
        ax.bar(swept_axis(ax, "x", basis[basis.dims[0]], len(x))[0], basis)
        ax.set_ylabel(label)
    else:
        ax.plot(x, basis, style)
        ax.set(ylabel=label, xlim=(x.min(), x.max()))
