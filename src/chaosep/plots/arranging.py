"""Decide which dimensions of a summary go along the axes of its figures."""

import json
from collections.abc import Hashable
from typing import Any

import numpy as np
import xarray as xr

from chaosep.cohorts.variables import FILE
from chaosep.plots.axes import is_numeric

_REPEATS = ("seed", FILE)
_MOST_GROUPS = 8


def arranged(summary: xr.Dataset, wanted: str | None = None) -> tuple[xr.Dataset, list[Hashable]]:
    """The summary with meaningful labels, its numbers rising; and the axes in order of rank."""
    wanted = wanted or figure_settings(summary).get("against")
    by_key = {each.attrs.get("key", name): name for name, each in summary.coords.items()}
    against = by_key.get(f"table_{wanted}", by_key.get(wanted, wanted))
    if "link" in summary.coords:
        summary = _in_legs(summary)
    for dim in summary["failed"].dims:
        along = [
            name for name, each in summary.coords.items() if each.dims == (dim,) and name != dim
        ]
        if dim == FILE:
            groups = [name for name in along if _makes_groups(summary[name])]
            if column := against if against in along else next(iter(groups), None):
                summary = _grouped(summary, column) if against != FILE else summary
        elif against in along or (along and _only_counts(summary[dim])):
            key = against if against in along else along[0]
            if len(set(summary[key].values.tolist())) == summary.sizes[dim]:
                summary = summary.swap_dims({dim: key})
    numeric = [dim for dim in summary["failed"].dims if dim != FILE and is_numeric(summary[dim])]
    return summary.sortby(numeric) if numeric else summary, _by_rank(summary, against)


def _in_legs(summary: xr.Dataset) -> xr.Dataset:
    """The ways up and down of a continuation side by side, along a dimension `direction`."""
    (dim,), ways = summary["link"].dims, summary["direction"].values
    bare = summary.drop_vars(["link", "direction"])
    turns = np.flatnonzero(ways[1:] != ways[:-1]) + 1
    if _only_counts(bare[dim]) and (
        keys := [n for n, c in bare.coords.items() if c.dims == (dim,) and n != dim]
    ):
        bare, dim = bare.swap_dims({dim: keys[0]}).drop_vars([dim, *keys[1:]]), keys[0]
    starts, ends = [0, *(turns - 1)], [*turns, len(ways)]  # a turning point belongs to both
    legs = [
        bare.isel({dim: slice(*each)}).drop_duplicates(dim, keep="last")
        for each in zip(starts, ends, strict=True)
    ]
    if len(legs) == 1:
        return legs[0]
    names = [
        f"{ways[end - 1]} {k // 2 + 1}" if len(legs) > 2 else ways[end - 1]
        for k, end in enumerate(ends)
    ]
    axis = xr.DataArray(names, dims="direction", name="direction", attrs={"long_name": "direction"})
    return xr.concat(legs, axis, join="outer", fill_value={"failed": False})


def _by_rank(summary: xr.Dataset, against: Hashable) -> list[Hashable]:
    """The dimensions that are more than repeats: the one asked for, numbers, then the longest."""
    dims = [dim for dim, size in summary["failed"].sizes.items() if size > 1 or dim == against]
    varied = [dim for dim in dims if dim not in _REPEATS or dim == against]
    varied.sort(key=lambda dim: (dim != against, not is_numeric(summary[dim]), -summary.sizes[dim]))
    return varied or [*dims, *summary["failed"].dims][:1]


def figure_settings(summary: xr.Dataset) -> dict[str, Any]:
    """The section `figure` of the summary's experiment."""
    experiment = json.loads(summary.attrs.get("parameters", "{}")).get("experiment", {})
    return experiment.get("figure", {})


def _only_counts(group: xr.DataArray) -> bool:
    return is_numeric(group) and np.array_equal(group, range(len(group)))


def _makes_groups(column: xr.DataArray) -> bool:
    count = len(set(column.values.tolist()))
    return not is_numeric(column) and 1 < count <= _MOST_GROUPS and count < len(column)


def _grouped(summary: xr.Dataset, column: Hashable) -> xr.Dataset:
    """A dimension for the values of a column of the table, with the files of each side by side."""
    labels = summary[column]
    values = labels.to_series()
    values = values if is_numeric(labels) else values.replace("", "not given")
    groups = {value: np.flatnonzero(values == value) for value in values.dropna().unique()}
    bare = summary.drop_vars([name for name, each in summary.coords.items() if FILE in each.dims])
    parts = [
        bare.isel({FILE: rows}).assign_coords({FILE: range(len(rows))}) for rows in groups.values()
    ]
    axis = xr.DataArray(list(groups), dims=[column], attrs=labels.attrs | {"groups_files": True})
    joined = xr.concat(parts, axis.rename(column), join="outer", fill_value={"failed": False})
    return joined.assign_coords({column: axis.variable})
