"""The areas of the cells of a field on the globe."""

import re

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.labelled import coords_along

_SMALLEST = 1e-6  # of the largest cell; one at a pole has no area
_UNEVEN = 0.05  # Gaussian latitudes are more even than this


def cell_areas(field: xr.DataArray) -> tuple[Array | None, str]:
    """The areas on the grid, relative to the largest; or else None, with any reason."""
    sizes = dict(list(field.sizes.items())[1:])
    coords = {str(k): each for k, each in coords_along(field, list(sizes)).items() if each.ndim}
    measures = str(field.encoding.get("cell_measures", field.attrs.get("cell_measures", "")))
    given = [
        each
        for name, each in coords.items()
        if f"area: {name} " in f"{measures} " or each.attrs.get("standard_name") == "cell_area"
    ]
    latitudes = _named(coords, "lat(itude)?", "n(orth)?")
    areas: xr.Variable | None
    if given:
        areas = given[0] / float(given[0].max())
    elif not latitudes:
        return None, ""
    elif (name := max(latitudes, key=lambda each: coords[each].ndim)) and coords[name].ndim == 2:
        longitudes = [coords[each] for each in _named(coords, "lon(gitude)?", "e(ast)?")]
        areas = _curved(coords[name], max(longitudes, key=lambda each: each.ndim, default=None))
    else:
        is_axis = name in field.xindexes
        areas = _bands(coords[name], name in field.dims) if is_axis else None
    if areas is None or not (np.nanmax(areas.values) > 0):
        return None, "The areas of the cells cannot be known, so they are not weighted."
    return np.maximum(np.nan_to_num(areas.set_dims(sizes).values), _SMALLEST), ""


def _named(coords: dict[str, xr.Variable], name: str, direction: str) -> list[str]:
    """Those that CF marks by their units or standard name; or else those that are so called."""
    marked = [
        key
        for key, each in coords.items()
        if re.fullmatch(f"degrees?_?{direction}", str(each.attrs.get("units")), re.I)
        or re.fullmatch(name, str(each.attrs.get("standard_name")))
    ]
    called = [key for key in coords if re.fullmatch(f"(nav_|x)?{name}", key, re.I)]
    return [key for key in marked or called if coords[key].dtype.kind in "iuf"]


def _bands(latitude: xr.Variable, is_dimension: bool) -> xr.Variable | None:
    """cos(latitude) times the width of its band. Numbers of rows are no latitudes."""
    degrees = latitude.values.astype(float)
    is_index = latitude.dtype.kind in "iu" and not latitude.attrs and degrees[0] in (0, 1)
    if np.abs(degrees).max() > 90 or (is_index and (np.diff(degrees) == 1).all()):
        return None
    widths = np.abs(np.gradient(degrees)) if is_dimension and len(degrees) > 2 else np.ones(1)
    widths = widths / widths.max() if np.ptp(widths) > _UNEVEN * widths.max() else 1
    return xr.Variable(latitude.dims, np.cos(np.radians(degrees)) * widths)


def _curved(latitude: xr.Variable, longitude: xr.Variable | None) -> xr.Variable | None:
    """The parallelograms that the steps along the grid's two directions span on the sphere."""
    if (
        longitude is None
        or not set(longitude.dims) <= set(latitude.dims)
        or min(latitude.shape) < 3
    ):
        return None
    north, east = (
        np.radians(each.set_dims(latitude.sizes).values.astype(float))
        for each in (latitude, longitude)
    )
    places = np.stack(
        [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], -1
    )
    areas = np.linalg.norm(np.cross(*np.gradient(places, axis=(0, 1), edge_order=2)), axis=-1)
    return (
        xr.Variable(latitude.dims, areas / np.nanmax(areas)) if np.isfinite(areas).all() else None
    )
