"""Gather an experiment's points into one labelled dataset, with a table and a record beside it."""

import importlib.metadata
import platform
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
import yaml

from chaosep.errors import ChaosepError
from chaosep.io.atomic import write_text
from chaosep.io.bundles import STACKED, Bundle
from chaosep.io.netcdf import save
from chaosep.io.tables import save_csv
from chaosep.labelled import described
from chaosep.provenance import provenance
from chaosep.study.store import FAILURE

_PACKAGES = ("chaosep", "netCDF4", "numba", "numpy", "scipy", "snakemake", "xarray", "matplotlib")


def write_summary(plan: dict[str, Any], store: Path, folder: Path) -> None:
    """Write all that describes a planned experiment as a whole."""
    summary = summarise(plan, store)
    dims = plan["dims"]
    if not dims and summary["failed"]:
        raise ChaosepError(f"the experiment '{plan['name']}' failed in {summary['reason'].item()}")

    points = _table(summary[["failed", "reason"]], dims)
    for name, places in plan["results"].items():
        points[f"{name}_file"] = [place and f"../store/{place[0]}" for place in places]
        points[f"{name}_key"] = [place and place[1] for place in places]
    save_csv(points, folder / "points.csv")
    save_csv(_table(summary.drop_dims("length", errors="ignore"), dims), folder / "summary.csv")
    study = {"experiments": {plan["name"]: plan["experiment"]}}
    write_text(folder / "study.yaml", yaml.safe_dump(study, sort_keys=False, allow_unicode=True))
    versions = [f"{name}=={importlib.metadata.version(name)}\n" for name in _PACKAGES]
    write_text(
        folder / "versions.txt", "".join([f"# Python {platform.python_version()}\n", *versions])
    )
    save(summary, folder / "summary.nc")


def summarise(plan: dict[str, Any], store: Path) -> xr.Dataset:
    """The last stage's values with one dimension for each axis; NaN where a point failed."""
    places = plan["results"][plan["summarised"]]
    by_file: dict[str, list[int]] = defaultdict(list)
    for point, (file, _) in enumerate(places):
        by_file[file].append(point)

    reasons = np.full(len(places), "", object)
    stacks = []
    for file, points in by_file.items():
        bundle, keys = Bundle(store / file), [places[point][1] for point in points]
        for chosen, stack in bundle.stacks(keys):
            here = [points[k] for k in chosen]
            if not stack.data_vars:
                reasons[here] = [bundle.attributes(keys[k])[FAILURE] for k in chosen]
                continue
            if plan["summarised"] == "statistics":  # its curves stay in each point's own dataset
                stack = stack.drop_dims(set(stack.dims) - {STACKED, "control"})
            stacks.append(stack.reset_coords(drop=True).load().assign_coords({STACKED: here}))

    values = xr.Dataset()
    if stacks:
        values = xr.concat(stacks, STACKED, data_vars="all", join="outer")
        values = values.reindex({STACKED: range(len(places))}).drop_vars(STACKED)
    values["failed"] = described(STACKED, reasons != "", "the point failed")
    values["reason"] = described(STACKED, reasons, "why the point failed")
    return _on_axes(values, plan)


def _on_axes(values: xr.Dataset, plan: dict[str, Any]) -> xr.Dataset:
    coords = {
        name: described(each["dim"], each["values"], each["long_name"])
        for name, each in plan["coordinates"].items()
    }
    # A swept name wins: sweeping `threshold` leaves the result's own as `threshold_used`.
    values = values.rename(
        {name: f"{name}_used" for name in {*values.variables, *values.dims} if name in coords}
    )
    sizes = {dim: len(coords[dim]) for dim in plan["dims"]}
    variables = {
        name: xr.Variable(
            [*sizes, *each.dims[1:]],
            each.values.reshape([*sizes.values(), *each.shape[1:]]),
            each.attrs,
        )
        for name, each in values.data_vars.items()
    }
    attrs = provenance("experiment", plan["experiment"], plan["seed"])
    attrs |= {"experiment": plan["name"], "kind": plan["experiment"]["kind"]}
    return xr.Dataset(variables, {**values.coords, **coords}, attrs)


def _table(dataset: xr.Dataset, dims: list[str]) -> pd.DataFrame:
    """One row for each combination of the dimensions, with the coordinates first."""
    order = [*dims, *(dim for dim in dataset.dims if dim not in dims)]
    table = (
        dataset.to_dataframe(order).reset_index()
        if order
        else dataset.expand_dims("row").to_dataframe()
    )
    return table[
        [*order, *(name for name in dataset.coords if name not in order), *dataset.data_vars]
    ]
