"""Many small results in one netCDF file, since a file for each would cost more than they do.

The root lists each result's `key`, `group`, `row` and `attributes`. Results with the same
variables and coordinates are stacked along `result` in one group. A lone result is stored as it is.
"""

import json
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.io.atomic import PathLike
from chaosep.io.netcdf import open_lazily, opened, save
from chaosep.labelled import described
from chaosep.provenance import provenance

STACKED = "result"
FAILURE = "failure"  # the attribute of an empty result that says why it is empty
OPEN_BUNDLES = 6  # so many are worth keeping open
_READ_ALONE = 1e6  # bytes; smaller results are read all at once, which is quicker


@dataclass
class _Stack:
    number: int
    template: xr.Dataset
    rows: list[list[Array]] = field(default_factory=list)

    def dataset(self) -> xr.Dataset:
        variables = {
            name: xr.Variable((STACKED, *variable.dims), np.stack(values), variable.attrs)
            for (name, variable), values in zip(
                _own_variables(self.template), zip(*self.rows, strict=True), strict=True
            )
        }
        indexes = {name: self.template.variables[name] for name in self.template.xindexes}
        return xr.Dataset(variables, indexes).set_coords(list(self.template.coords))


def _own_variables(dataset: xr.Dataset) -> list[tuple[Hashable, xr.Variable]]:
    return [item for item in dataset.variables.items() if item[1].dims != (item[0],)]


def _layout(name: Hashable, variable: xr.Variable) -> Hashable:
    """All that the variables in a stack must share."""
    labels: Hashable = None
    if variable.dims == (name,):
        values = variable.values
        labels = tuple(values) if values.dtype.kind == "O" else values.tobytes()
    return name, variable.dims, variable.shape, variable.dtype, repr(variable.attrs), labels


def save_bundle(results: Iterable[tuple[str, xr.Dataset]], path: PathLike) -> None:
    """Write results by their keys."""
    stacks: dict[Hashable, _Stack] = {}
    index = []
    for key, result in results:
        layout = tuple(_layout(*item) for item in result.variables.items())
        stack = stacks.setdefault(layout, _Stack(len(stacks), result))
        attributes = json.dumps(result.attrs, default=lambda value: value.tolist())
        index.append((key, stack.number, len(stack.rows), attributes))
        stack.rows.append([variable.data for _, variable in _own_variables(result)])

    names = {
        "key": "key of the result",
        "group": "number of its group",
        "row": "its row in the group",
        "attributes": "its attributes, as JSON",
    }
    columns = zip(names.items(), zip(*index, strict=True), strict=True)
    root = xr.Dataset(
        {
            name: described(
                "entry", np.array(values, object if isinstance(values[0], str) else None), long_name
            )
            for (name, long_name), values in columns
        },
        attrs=provenance("bundle", {"results": len(index)}),
    )
    groups = {f"group_{stack.number}": stack.dataset() for stack in stacks.values()}
    save(xr.DataTree.from_dict({"/": root, **groups}), path)


class Bundle:
    """The results in a file that `save_bundle` wrote, or the lone result in any other."""

    def __init__(self, path: PathLike) -> None:
        self._path = path
        self._root = open_lazily(path)
        self._groups: dict[int, xr.Dataset] = {}
        self._index: dict[str, tuple[int, int, str]] = {}
        if {"key", "group", "row", "attributes"} == set(self._root.data_vars):
            keys, *rest = (self._root[name].values.tolist() for name in self._root.data_vars)
            self._index = dict(zip(keys, zip(*rest, strict=True), strict=True))

    def keys(self) -> list[str]:
        """Empty for a lone result."""
        return list(self._index)

    def attributes(self, key: str) -> dict[str, Any]:
        return json.loads(self._index[key][2]) if self._index else self._root.attrs

    def __getitem__(self, key: str) -> xr.Dataset:
        if not self._index:
            return self._root
        group, row, _ = self._index[key]
        result = self._group(group).isel({STACKED: row}, missing_dims="ignore")
        result.attrs = self.attributes(key)
        return result

    def stacks(self, keys: list[str]) -> Iterator[tuple[list[int], xr.Dataset]]:
        """The results with these keys, stacked along `result`, with their places among the keys."""
        if not self._index:
            yield list(range(len(keys))), self._root.expand_dims({STACKED: len(keys)})
            return
        places: dict[int, list[int]] = {}
        for place, key in enumerate(keys):
            places.setdefault(self._index[key][0], []).append(place)
        for group, chosen in places.items():
            rows = [self._index[keys[place]][1] for place in chosen]
            yield chosen, self._group(group).isel({STACKED: rows}, missing_dims="ignore")

    def _group(self, number: int) -> xr.Dataset:
        if number not in self._groups:
            group = self._groups[number] = opened(self._path, group=f"group_{number}")
            if group.nbytes < _READ_ALONE * group.sizes.get(STACKED, 1):
                group.load().close()
        return self._groups[number]
