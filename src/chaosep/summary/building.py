"""An experiment's points as one labelled dataset, with its tables and its record."""

import functools
import importlib.metadata
import platform
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
import yaml

from chaosep.errors import ChaosepError
from chaosep.io.atomic import write_text
from chaosep.io.bundles import STACKED, Bundle
from chaosep.io.netcdf import save
from chaosep.io.tables import save_csv
from chaosep.labelled import described
from chaosep.parameters import suggestion
from chaosep.provenance import provenance, with_lineage
from chaosep.study.receipts import Results
from chaosep.study.stages import STAGES
from chaosep.summary.gathering import as_table, cohort_notes, gathered
from chaosep.summary.headlines import headlines

Plan = dict[str, Any]  # as study/outputs.py describes an experiment

_PACKAGES = ("chaosep", "netCDF4", "numba", "numpy", "scipy", "snakemake", "xarray", "matplotlib")
_FAILURES_SHOWN = 10
_RATES = ("success", "chaotic")  # of 0 and 1


def write_summary(plan: Plan, results: Results, draft: Callable[[str], Path]) -> dict[str, Any]:
    """Write all that describes an experiment as a whole, and return what a run says of it."""
    summary, dims = summarise(plan, results), plan["dims"]
    if not dims and summary["failed"]:
        raise ChaosepError(f"the experiment '{plan['name']}' failed in {summary['reason'].item()}")

    points = as_table(summary[["failed", "reason"]], dims)
    failures = [
        f"{', '.join(f'{dim}={row[dim]}' for dim in dims)}: {row['reason']}"
        for row in points[points["failed"]].head(_FAILURES_SHOWN).to_dict("records")
    ]
    for name, places in plan["results"].items():
        points[f"{name}_file"] = [place and f"{plan['way_back']}/{place[0]}" for place in places]
        points[f"{name}_key"] = [place and place[1] for place in places]
    save_csv(points, draft("points.csv"))
    save_csv(as_table(summary, dims), draft("summary.csv"))
    study = {"experiments": {plan["name"]: plan["experiment"]}}
    write_text(draft("study.yaml"), yaml.safe_dump(study, sort_keys=False, allow_unicode=True))
    versions = [f"{name}=={importlib.metadata.version(name)}\n" for name in _PACKAGES]
    write_text(
        draft("versions.txt"), "".join([f"# Python {platform.python_version()}\n", *versions])
    )
    save(summary, draft("summary.nc"))
    return {
        "points": len(points),
        "failed": int(points["failed"].sum()),
        "failures": failures,
        "numbers": headline_numbers(summary, plan["experiment"]["plot"]),
        "notes": [
            *plan["remarks"],
            *cohort_notes(summary),
            *_tallies(summary),
            *_gap_notes(summary),
            *_support_notes(summary),
            *_unused_labels(summary, plan),
        ],
    }


def summarise(plan: Plan, results: Results) -> xr.Dataset:
    """The points' numbers, with one dimension for each axis; NaN where a stage failed."""
    reasons = _reasons(plan, results)
    values = xr.Dataset(
        {
            "failed": described(STACKED, reasons != "", "the point failed"),
            "reason": described(STACKED, reasons, "why the point failed"),
        }
    )
    for result, stage in plan["summarised"].items():
        part = _numbers(plan, results, result, STAGES[stage].variables)
        if stage == "measure":
            part = _as_measure(part, result, values)
        values = xr.merge([values, part], join="outer", compat="equals")
    values.update({name: each.fillna("") for name, each in values.items() if each.dtype == object})
    last = [name for name in ("unsupported", "failed", "reason") if name in values]
    return _on_axes(values[[name for name in values if name not in last] + last], plan)


def _reasons(plan: Plan, results: Results) -> np.ndarray:
    """Why each point failed first, from the receipts."""
    failures = functools.cache(
        lambda file: getattr(results.receipt(file), "remarks", {})["failures"]
    )
    by_point = (
        [failures(file).get(key) for file, key in filter(None, places)]
        for places in zip(*plan["results"].values(), strict=True)
    )
    return np.array([next(filter(None, each), "") for each in by_point], object)


def _numbers(plan: Plan, results: Results, result: str, names: Collection[str]) -> xr.Dataset:
    """The variables of these names, or else all. Curves stay in each point's own dataset."""
    places = plan["results"][result]
    by_file: dict[str, list[int]] = defaultdict(list)
    for point, place in enumerate(places):
        if place:
            by_file[place[0]].append(point)
    stacks = []
    for file, points in by_file.items():
        for chosen, stack in Bundle(results.root / file).stacks([places[k][1] for k in points]):
            stack = stack[[name for name in stack if name in names]] if names else stack
            stacks.append(([points[k] for k in chosen], stack.load()))
    return gathered(stacks, len(places), plan["is_cohort"])


def _as_measure(part: xr.Dataset, function: str, others: xr.Dataset) -> xr.Dataset:
    """A name that is taken gets the function's before it. Equal dimensions are shared."""
    for each in part.data_vars.values():
        each.attrs["measure"] = function
    taken = [
        name
        for name in part.variables
        if name in others.variables and not (name in part.dims and part[name].equals(others[name]))
    ]
    return part.rename(
        {name: f"{'measure' if name == function else function}_{name}" for name in taken}
    )


def _on_axes(values: xr.Dataset, plan: Plan) -> xr.Dataset:
    coords = {
        name: xr.Variable(each["dim"], np.asarray(each["values"]), each["attrs"])
        for name, each in plan["coordinates"].items()
    }
    # A swept name wins: sweeping `threshold` leaves the result's own as `threshold_used`.
    clashes = {name for name in {*values.variables, *values.dims} if name in coords}
    columns = {name for name in clashes if plan["coordinates"][name].get("is_column")}
    coords = {f"table_{name}" if name in columns else name: each for name, each in coords.items()}
    values = values.rename({name: f"{name}_used" for name in clashes - columns})
    sizes = {dim: len(coords[dim]) for dim in plan["dims"]}
    variables = {
        name: xr.Variable(
            [*sizes, *each.dims[1:]],
            each.values.reshape([*sizes.values(), *each.shape[1:]]),
            each.attrs,
        )
        for name, each in values.transpose(STACKED, ...).data_vars.items()
    }
    code = [provenance("code", plan["users_code"])] if plan["users_code"] else []
    attrs = with_lineage(provenance("experiment", plan["experiment"], plan["seed"]), code)
    attrs |= {"experiment": plan["name"], "kind": plan["experiment"]["kind"]}
    summary = xr.Dataset(variables, {**values.coords, **coords}, attrs)
    labels = plan["experiment"]["figure"]["labels"]
    for name, each in summary.variables.items():
        if label := labels.get(each.attrs.get("key")) or labels.get(name):
            each.attrs["label"] = label
    return summary


def _tallies(summary: xr.Dataset) -> list[str]:
    notes = []
    for name in {"verdict", "direction"} & set(summary.data_vars):
        counts = Counter(filter(None, summary[name].values.flat)).most_common()
        words = (f"{word} ({count})" if summary[name].size > 1 else word for word, count in counts)
        notes.append(f"{name}: {', '.join(words)}")
    return notes


def _gap_notes(summary: xr.Dataset) -> list[str]:
    most = float(summary["skipped"].max()) if "skipped" in summary else 0
    return [f"gaps leave out up to {most:.1%} of a record; `skipped` has the shares"] * (most > 0)


def _support_notes(summary: xr.Dataset) -> list[str]:
    """Whether the bases were reproduced, and whether numbers were withheld."""
    if "agreement" not in summary:
        return []
    checked = int(summary["agreement"].count())
    agreed = int(summary["reproduced"].sum())
    if agreed == checked:
        notes = ["the parts of the record agree on the basis" + " at every point" * (checked > 1)]
    else:
        where = f" at {checked - agreed} of {checked} points" * (checked > 1)
        notes = [
            f"the parts of the record do not agree on the basis{where}, so its statistics are "
            "left out; take a longer record or fewer components"
        ]
    if int((summary["unsupported"] != "").sum()) > checked - agreed:
        notes.append("fits that the data does not bear are left out; `unsupported` says why")
    return notes


def _unused_labels(summary: xr.Dataset, plan: Plan) -> list[str]:
    names = [str(each.attrs.get("key", name)) for name, each in summary.variables.items()]
    return [
        f"figure.labels: the summary has no '{name}'; {suggestion(name, names)}"
        for name in plan["experiment"]["figure"]["labels"]
        if name not in (*names, *summary.variables) and not summary["failed"].all()
    ]


def headline_numbers(summary: xr.Dataset, chosen: list[str]) -> list[tuple[str, str, str]]:
    """The name, the meaning and the values of the main variables, over the points that worked."""
    rows = []
    for name in headlines(summary, [name for name in chosen if name in summary]):
        values = summary[name].where(~summary["failed"])
        own = [dim for dim in values.dims if dim not in summary["failed"].dims]
        named = [dim for dim in own if values[dim].dtype.kind in "OU" and values.sizes[dim] <= 5]
        parts = {
            f"{name}[{label}]": values.sel({dim: label})
            for dim in named[:1]
            for label in values[dim].values
        }
        for label, part in (parts or {name: values}).items():
            if (known := part.values[np.isfinite(part.values)]).size:
                middle = known.mean() if name in _RATES else np.median(known)
                low, high = f"{known.min():.4g}", f"{known.max():.4g}"
                spread = f" ({low} to {high})" if low != high and name not in _RATES else ""
                rows.append((label, str(values.attrs["long_name"]), f"{middle:.4g}{spread}"))
    return rows
