"""An extraction, under its verdict."""

import xarray as xr
from matplotlib.figure import Figure

from chaosep.plots.overviews import components
from chaosep.plots.style import styled


@styled
def extraction(result: xr.Dataset, most: int = 4) -> Figure:
    """The best sources: each one's weight in the channels, and the start of its series."""
    return components(result.isel(component=slice(most)))
