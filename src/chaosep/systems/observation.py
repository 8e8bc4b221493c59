"""The windows through which a field is observed."""

from typing import Any

import numpy as np
import xarray as xr

from chaosep.errors import InputError
from chaosep.labelled import described
from chaosep.parameters import takes
from chaosep.provenance import provenance, with_lineage
from chaosep.systems.options import ObserveOptions


@takes(ObserveOptions)
def observe(field: Any, options: ObserveOptions) -> Any:
    """Pick evenly spaced grid points from a region of a DataArray or Dataset; in a plane, a square.

    With `pool`, windows like that one from all over the field follow each other in time. The
    coordinate `window` says which a sample is from.
    """
    seen = through_windows(field, options)
    return pooled(seen) if options.pool else seen


def through_windows(field: Any, options: ObserveOptions) -> Any:
    """As `observe`, but with the windows of a pool side by side along `window`."""
    if "x" not in getattr(field, "coords", ()):
        raise InputError("observe needs an xarray field with a coordinate x, as simulate returns")
    space = [dim for dim in ("y", "x") if dim in field.dims]
    options = options.suiting(field.x.values, len(space))
    picks = {dim: options.picks(field[dim].values) for dim in space}
    seen = field.isel(picks)
    if options.pool:
        starts = [options.starts(field[dim].values, "period" in field[dim].attrs) for dim in space]
        corners = np.reshape(np.meshgrid(*starts, indexing="ij"), (len(space), -1, 1))
        everywhere = {
            dim: xr.Variable(
                ("window", dim), (first + picks[dim] - picks[dim][0]) % field.sizes[dim]
            )
            for dim, first in zip(space, corners, strict=True)
        }
        seen = (
            field.drop_vars(space)
            .isel(everywhere)
            .assign_coords(seen[space[0]].coords | seen.x.coords)
        )
        seen = seen.transpose(..., "window", *space)
    if "parameters" in field.attrs:
        own = provenance("observe", options.model_dump())
        seen.attrs = field.attrs | with_lineage(own, [field.attrs])
    return seen


def pooled(windows: Any) -> Any:
    """One window's record after another's, on a time that runs on evenly."""
    if "time" not in windows.dims:
        raise InputError("pool needs a field with a dimension `time`")
    time, count = windows["time"].values, windows.sizes["window"]
    step = (time[-1] - time[0]) / (len(time) - 1) if len(time) > 1 else 1.0
    joined = windows.drop_vars("time").stack(sample=("window", "time"), create_index=False)
    coords = {
        "time": described("time", time[0] + np.arange(count * len(time)) * step, "time"),
        "window": described("time", np.repeat(np.arange(count), len(time)), "window"),
    }
    return joined.rename(sample="time").transpose("time", ...).assign_coords(coords)
