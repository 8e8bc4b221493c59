"""The window through which a field is observed."""

import numpy as np
import xarray as xr

from chaosep.errors import InputError
from chaosep.parameters import takes
from chaosep.systems.options import ObserveOptions


@takes(ObserveOptions)
def observe(field: xr.DataArray, options: ObserveOptions) -> xr.DataArray:
    """Pick evenly spaced grid points from a region of a field. Nothing is interpolated."""
    if "x" not in getattr(field, "coords", ()):
        raise InputError("observe needs an xarray field with a coordinate x, as simulate returns")
    low, high = options.region
    inside = np.flatnonzero((field.x.values >= low) & (field.x.values < high))
    return field.isel(x=inside[:: options.stride(len(inside))])
