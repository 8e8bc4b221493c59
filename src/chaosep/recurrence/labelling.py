"""The Dataset of `rqa`: a dimension for the batch, for each list and for the windows."""

import functools
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.labelled import coords_along, described
from chaosep.provenance import provenance
from chaosep.recurrence.options import RqaOptions
from chaosep.recurrence.problem import CASE_OPTIONS, Case, Problem
from chaosep.recurrence.variables import HISTOGRAMS, PARAMETERS, SKIPPED, measure_names

Sizes = dict[Hashable, int]


@dataclass
class Outcome:
    """What was found for one case."""

    case: Case
    thresholds: list[list[float]]  # (plot, level)
    values: list[list[float]]  # (window × level × min_line, measure)
    histograms: list[list[Array]]  # (window × level, kind)
    skipped: list[float]  # the share of the states in each window


def labelled(
    problem: Problem, options: RqaOptions, starts: list[int], outcomes: list[Outcome]
) -> xr.Dataset:
    """`starts` are the first samples of the windows."""
    batch = problem.first
    lists = {
        name: each for name in PARAMETERS if isinstance(each := getattr(options, name, None), list)
    }
    coords = coords_along(batch.data, batch.dims)
    coords |= {name: described(name, each, PARAMETERS[name]) for name, each in lists.items()}

    def listed(*names: str) -> Sizes:
        return {name: len(lists[name]) for name in names if name in lists}

    cases = dict(zip(batch.dims, batch.shape, strict=True)) | listed(*CASE_OPTIONS)
    levels, windows = listed(options.criterion), {}
    if options.window:
        time = batch.data.dims[0]
        windows[time] = len(starts)
        coords[time] = batch.data[time].variable[np.add(starts, options.window // 2)]
        coords[time].attrs = {**coords[time].attrs, "long_name": "middle of the window"}
        coords["start"] = described([time], starts, "first sample of the window")

    values = np.array([outcome.values for outcome in outcomes])
    sizes = cases | windows | levels | listed("min_line")
    variables = {
        name: _variable(sizes, values[..., k], long_name)
        for k, (name, long_name) in enumerate(measure_names(options.band).items())
    }
    used = _parameters(options, outcomes, cases, levels)
    variables |= {name: each for name, each in used.items() if name not in sizes}
    if options.gaps == "skip":
        shares = [outcome.skipped for outcome in outcomes]
        variables["skipped"] = _variable(cases | windows, shares, SKIPPED["skipped"])
    if options.histograms:
        variables |= _histograms(outcomes, cases | windows | levels)
        lengths = np.arange(variables["white_lines"].shape[-1]) + 1
        coords["length"] = described("length", lengths, "line length")
    parameters = options.model_dump(mode="json") | {"step": options.window and options.stride}
    if coords or sizes:
        return xr.Dataset(variables, coords, provenance("rqa", parameters))
    blank = _blank(tuple((name, each.attrs["long_name"]) for name, each in variables.items()))
    result = blank.copy(data={name: each.data for name, each in variables.items()})
    result.attrs = provenance("rqa", parameters)
    return result


@functools.cache
def _blank(long_names: tuple[tuple[str, str], ...]) -> xr.Dataset:
    """A Dataset of single numbers. Building one would take a third of a small call."""
    return xr.Dataset({name: described((), 0.0, long_name) for name, long_name in long_names})


def _variable(sizes: Sizes, values: Any, long_name: str) -> xr.Variable:
    return described(list(sizes), np.asarray(values).reshape(list(sizes.values())), long_name)


def _parameters(
    options: RqaOptions, outcomes: list[Outcome], cases: Sizes, levels: Sizes
) -> dict[str, xr.Variable]:
    """The values that were used: one number if it was given, or is the same for all cases."""
    variables = {}
    for name in ("embedding", "delay", "theiler"):
        used = [getattr(outcome.case, name) for outcome in outcomes]
        along = cases if len(set(used)) > 1 else {}
        variables[name] = _variable(along, used if along else used[0], PARAMETERS[name])
    if options.criterion == "threshold":
        return variables | {
            "threshold": _variable(levels, options.threshold, PARAMETERS["threshold"])
        }
    by_plot = zip(*(outcome.thresholds for outcome in outcomes), strict=True)
    for name, found in zip(("threshold", "joint_threshold"), by_plot, strict=False):
        variables[name] = _variable(cases | levels, found, PARAMETERS[name])
    return variables


def _histograms(outcomes: list[Outcome], sizes: Sizes) -> dict[str, xr.Variable]:
    ragged = [each for outcome in outcomes for kinds in outcome.histograms for each in kinds]
    counts = np.zeros((len(ragged), max(1, *map(len, ragged))), np.int64)
    for row, histogram in zip(counts, ragged, strict=True):
        row[: len(histogram)] = histogram
    sizes = sizes | {"length": counts.shape[1]}
    return {
        name: _variable(sizes, counts[k :: len(HISTOGRAMS)], long_name)
        for k, (name, long_name) in enumerate(HISTOGRAMS.items())
    }
