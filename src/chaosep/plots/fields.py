"""A simulated field: on a line over time, or in a plane as snapshots and as a movie."""

from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.animation import FFMpegWriter, PillowWriter
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from chaosep.errors import InputError
from chaosep.io.atomic import PathLike, atomic
from chaosep.labelled import is_plane, positions, spacing, without_phases
from chaosep.plots.style import PAGE, panels, plain, styled

_MOST_SAMPLES, _SNAPSHOTS = 3000, 3
_MOST_FRAMES, _FRAMES_PER_SECOND, _DOTS_PER_INCH = 200, 15, 100
_WRITERS: dict[str, Any] = {".gif": PillowWriter, ".mp4": FFMpegWriter}
_PHASE = {"cmap": "twilight", "vmin": -np.pi, "vmax": np.pi}


def over_time(result: xr.Dataset) -> Figure:
    names = without_phases(result)
    figure, axes = panels(len(names), 1, PAGE, 0.6 + 2.2 * len(names), sharex=True)
    for ax, name in zip(axes, names, strict=True):
        data = result[name][:_MOST_SAMPLES]
        mesh = ax.pcolormesh(data["time"].values, data["x"], data.T, rasterized=True)
        figure.colorbar(mesh, ax=ax, label=plain(name), pad=0.02)
        ax.set_ylabel("$x$")
    axes[-1].set_xlabel("time")
    return figure


def snapshots(result: xr.Dataset) -> Figure:
    """A row for each variable, from the first sample to the last."""
    shown = result.isel(time=_evenly(result.sizes["time"], _SNAPSHOTS)).load()
    rows, columns = len(shown), shown.sizes["time"]
    side = PAGE / (_SNAPSHOTS + 0.5)
    figure, axes = panels(
        rows, columns, side * (columns + 0.5), side * rows + 0.3, sharex=True, sharey=True
    )
    for row, name in enumerate(shown):
        in_row = axes[row * columns : (row + 1) * columns]
        for ax, snapshot in zip(in_row, shown[name], strict=True):
            image = _image(ax, snapshot, _colours(shown, name))
            ax.set_title(f"$t$ = {float(snapshot['time']):g}" if row == 0 else "")
            ax.label_outer()
        figure.colorbar(image, ax=in_row, label=plain(name), pad=0.02, shrink=0.85)
    return figure


@styled
def movie(result: xr.Dataset | xr.DataArray, path: PathLike) -> None:
    """Write a field in a plane as a `.gif`, or as an `.mp4` if ffmpeg is installed.

    Of more than 200 samples, it shows an even selection.
    """
    result = (
        result.to_dataset(name=result.name or "values")
        if isinstance(result, xr.DataArray)
        else result
    )
    if not all(each.ndim == 3 and is_plane(each) for each in result.values()):
        raise InputError("a movie needs a field along (time, y, x)")
    suffix = Path(path).suffix.lower()
    if suffix not in _WRITERS or not _WRITERS[suffix].isAvailable():
        raise InputError(f"{path}: a movie is a .gif, or an .mp4 if ffmpeg is installed")
    time = next(iter(result.values())).dims[0]
    shown = result.isel({time: slice(None, None, -(-result.sizes[time] // _MOST_FRAMES))}).load()

    figure, axes = panels(1, len(shown), 4.0 * len(shown), 3.4)
    images = {}
    for ax, name in zip(axes, shown, strict=True):
        images[name] = _image(ax, shown[name][0], _colours(shown, name))
        figure.colorbar(images[name], ax=ax, label=plain(name), pad=0.02)
    title = figure.suptitle("t")
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # or the panels would shift with the title
    writer = _WRITERS[suffix](fps=_FRAMES_PER_SECOND)
    with atomic(path, keeps_suffix=True) as scratch, writer.saving(figure, scratch, _DOTS_PER_INCH):
        for frame, moment in enumerate(shown[time].values):
            for name, image in images.items():
                image.set_data(shown[name].values[frame])
            title.set_text(f"t = {moment:.8g}" if isinstance(moment, float) else plain(moment))
            writer.grab_frame()


def _evenly(count: int, most: int) -> np.ndarray:
    return np.unique(np.linspace(0, count - 1, most).astype(int))


def _colours(result: xr.Dataset, name: Any) -> dict[str, Any]:
    if name not in without_phases(result):
        return _PHASE
    return {"vmin": float(result[name].min()), "vmax": float(result[name].max())}


def _image(ax: Axes, snapshot: xr.DataArray, colours: dict[str, Any]) -> AxesImage:
    """With equal scales along both axes."""
    left, right, bottom, top = (
        positions(snapshot, dim)[end] + side * spacing(snapshot, dim) / 2
        for dim in ("x", "y")
        for end, side in ((0, -1), (-1, 1))
    )
    ax.set(xlabel="$x$", ylabel="$y$")
    return ax.imshow(snapshot.values, extent=(left, right, bottom, top), **colours)
