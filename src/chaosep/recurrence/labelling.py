"""Results with a dimension for the batch, for each list and for the windows."""

import functools
import statistics
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.labelled import coords_along, described
from chaosep.provenance import provenance
from chaosep.recurrence.intervals import Intervals
from chaosep.recurrence.options import RqaOptions
from chaosep.recurrence.problem import CASE_OPTIONS, Case, Problem
from chaosep.recurrence.variables import (
    AVERAGES,
    BOUNDS,
    HISTOGRAMS,
    PARAMETERS,
    SKIPPED,
    measure_names,
)

Sizes = dict[Hashable, int]


@dataclass
class Outcome:
    """What was found for one case."""

    case: Case
    thresholds: list[list[list[float]]]  # (window, plot, level)
    values: list[list[float]]  # (window × level × min_line, measure)
    histograms: list[list[Array]]  # (window × level, kind)
    skipped: list[float]  # the share of the states in each window
    intervals: list[Intervals] = field(default_factory=list)  # (window × level × min_line)

    def extend(self, later: "Outcome") -> None:
        """Add the next window."""
        self.thresholds += later.thresholds
        self.values += later.values
        self.histograms += later.histograms
        self.skipped += later.skipped
        self.intervals += later.intervals


class Layout:
    """The dimensions that the batch and the listed options give to a result."""

    def __init__(self, problem: Problem) -> None:
        batch, self._options = problem.first, problem.options
        given = {name: getattr(self._options, name, None) for name in PARAMETERS}
        self._lists = {name: each for name, each in given.items() if isinstance(each, list)}
        self.coords = coords_along(batch.data, batch.dims)
        for name, each in self._lists.items():
            self.coords[name] = described(name, each, PARAMETERS[name])
        self.cases = dict(zip(batch.dims, batch.shape, strict=True)) | self.listed(*CASE_OPTIONS)
        self.levels = self.listed(self._options.criterion)

    def listed(self, *names: str) -> Sizes:
        return {name: len(self._lists[name]) for name in names if name in self._lists}

    def parameters(
        self, cases: list[Case], thresholds: Any, windows: Sizes | None = None
    ) -> dict[str, xr.Variable]:
        """The values that were used: one number if it was given, or is the same for all cases.

        `thresholds` is (case, plot, level), or with `windows` (case, window, plot, level).
        """
        variables = {}
        for name in ("embedding", "delay", "theiler"):
            used = [getattr(case, name) for case in cases]
            along = self.cases if len(set(used)) > 1 else {}
            variables[name] = variable(along, used if along else used[0], PARAMETERS[name])
        if (given := self._options.threshold) is not None:
            variables["threshold"] = variable(self.levels, given, PARAMETERS["threshold"])
        else:
            sizes = self.cases | (windows or {}) | self.levels
            by_plot = np.moveaxis(thresholds, -2, 0)
            for name, found in zip(("threshold", "joint_threshold"), by_plot, strict=False):
                variables[name] = variable(sizes, found, PARAMETERS[name])
        return {name: each for name, each in variables.items() if name not in self._lists}


def labelled(
    problem: Problem, options: RqaOptions, starts: list[int], outcomes: list[Outcome]
) -> xr.Dataset:
    """`starts` are the first samples of the windows."""
    batch, layout = problem.first, Layout(problem)
    coords, cases, levels, windows = layout.coords, layout.cases, layout.levels, {}
    if options.window:
        time = batch.data.dims[0]
        windows[time] = len(starts)
        coords[time] = batch.data[time].variable[np.add(starts, options.window // 2)]
        coords[time].attrs = {**coords[time].attrs, "long_name": "middle of the window"}
        coords["start"] = described([time], starts, "first sample of the window")

    values = np.array([outcome.values for outcome in outcomes])
    sizes = cases | windows | levels | layout.listed("min_line")
    variables = {
        name: variable(sizes, values[..., k], long_name)
        for k, (name, long_name) in enumerate(measure_names(options.band).items())
    }
    used = [outcome.case for outcome in outcomes]
    thresholds = np.array([outcome.thresholds for outcome in outcomes])
    if options.per_window:
        variables |= layout.parameters(used, thresholds, windows)
    elif options.neighbours:
        variables |= layout.parameters(used, np.nanmean(thresholds, axis=1))
    else:
        variables |= layout.parameters(used, thresholds[:, 0])
    if options.gaps == "skip":
        shares = [outcome.skipped for outcome in outcomes]
        variables["skipped"] = variable(cases | windows, shares, SKIPPED["skipped"])
    if options.histograms:
        variables |= _histograms(outcomes, cases | windows | levels)
        lengths = np.arange(variables["white_lines"].shape[-1]) + 1
        coords["length"] = described("length", lengths, "line length")
    parameters = options.model_dump(mode="json") | {"step": options.window and options.stride}
    attrs = provenance("rqa", parameters)
    if options.intervals:
        found = [each for outcome in outcomes for each in outcome.intervals]
        bounds, attrs["no_interval"] = _bounds(found, list(measure_names(options.band)), sizes)
        variables |= bounds
    if coords or sizes:
        return xr.Dataset(variables, coords, attrs)
    blank = _blank(tuple((name, each.attrs["long_name"]) for name, each in variables.items()))
    result = blank.copy(data={name: each.data for name, each in variables.items()})
    result.attrs = attrs
    return result


@functools.cache
def _blank(long_names: tuple[tuple[str, str], ...]) -> xr.Dataset:
    """A Dataset of single numbers. Building one would take a third of a small call."""
    return xr.Dataset({name: described((), 0.0, long_name) for name, long_name in long_names})


def variable(sizes: Sizes, values: Any, long_name: str) -> xr.Variable:
    return described(list(sizes), np.asarray(values).reshape(list(sizes.values())), long_name)


def _bounds(
    found: list[Intervals], names: list[str], sizes: Sizes
) -> tuple[dict[str, xr.Variable], str]:
    """The ends of the intervals, and a line for each measure that lacks some."""
    variables = {}
    lacking: dict[str, list[str]] = {}
    for k, name in enumerate(names):
        if name not in AVERAGES:
            continue
        for end in ("low", "high"):
            ends = [getattr(each, end)[k] for each in found]
            variables[f"{name}_{end}"] = variable(sizes, ends, BOUNDS[f"{name}_{end}"])
        if reasons := [each.reasons[k] for each in found if each.reasons[k]]:
            words = f"in {len(reasons)} of {len(found)} plots: {statistics.mode(reasons)}"
            lacking.setdefault(words, []).append(name)
    return variables, "\n".join(f"{', '.join(each)} {words}" for words, each in lacking.items())


def _histograms(outcomes: list[Outcome], sizes: Sizes) -> dict[str, xr.Variable]:
    ragged = [each for outcome in outcomes for kinds in outcome.histograms for each in kinds]
    counts = np.zeros((len(ragged), max(1, *map(len, ragged))), np.int64)
    for row, histogram in zip(counts, ragged, strict=True):
        row[: len(histogram)] = histogram
    sizes = sizes | {"length": counts.shape[1]}
    return {
        name: variable(sizes, counts[k :: len(HISTOGRAMS)], long_name)
        for k, (name, long_name) in enumerate(HISTOGRAMS.items())
    }
