"""Recurrence quantification of series, trajectories, batches and sliding windows."""

import itertools
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from chaosep.errors import InputError
from chaosep.labelled import Array, Data, coords_along, described
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.recurrence.measures import BANDED, MEASURES, banded_determinism, measures
from chaosep.recurrence.options import RqaOptions
from chaosep.recurrence.plot import SECONDS_PER_PAIR
from chaosep.recurrence.problem import CASE_OPTIONS, Case, Problem
from chaosep.recurrence.tally import Counting, tallies
from chaosep.work import Work, working

PARAMETERS = {
    "embedding": "embedding dimension",
    "delay": "embedding delay, in samples",
    "theiler": "Theiler window, in samples",
    "norm": "norm",
    "threshold": "threshold ε",
    "joint_threshold": "threshold ε of the joint series",
    "rate": "recurrence rate asked for",
    "neighbours": "number of neighbours",
    "min_line": "shortest line that counts",
}
_HISTOGRAMS = {
    "diagonal_lines": "number of diagonal lines",
    "vertical_lines": "number of vertical lines",
    "white_lines": "number of white vertical lines",
}


@dataclass
class _Outcome:
    case: Case
    thresholds: list[list[float]]  # (plot, level)
    values: list[list[float]]  # (window × level × min_line, measure)
    histograms: list[list[Array]]  # (window × level, kind)


@takes(RqaOptions)
def rqa(x: Data, options: RqaOptions) -> xr.Dataset:
    """Quantify the recurrence plot of a series, without storing it.

    A 2-D NumPy array is a trajectory (time, variable), and so is a DataArray along `state_dim`.
    Other dimensions are a batch. Returns RR, DET, L, Lmax, DIV, ENTR, LAM, TT, Vmax, Ventr, W,
    Wmax, Wentr, RTE and TREND, with the embedding, delay, theiler and threshold that were used.
    """
    problem = Problem(x, options)
    stretches = _stretches(problem, options)
    members = range(len(problem.first.values))
    choices = list(itertools.product(members, *map(options.listed, CASE_OPTIONS)))
    cells = (
        options.window**2 if options.window else len(problem.first.data) * len(problem.second.data)
    )
    total = len(choices) * len(stretches) * len(options.listed(options.criterion)) * cells

    def analyse(choice: tuple[Any, ...], work: Work) -> _Outcome:
        return _analyse(problem, problem.case(*choice), stretches, options, work)

    with working("Counting lines", total, total * SECONDS_PER_PAIR) as work:
        outcomes = list(work.map(analyse, choices))
    return _label(problem, options, stretches, outcomes)


def _stretches(problem: Problem, options: RqaOptions) -> list[slice]:
    if options.window is None:
        return [slice(None)]
    samples = min(len(problem.first.data), len(problem.second.data))
    if options.window > samples:
        raise InputError(f"window={options.window} is longer than the {samples} samples")
    starts = range(0, samples - options.window + 1, _step(options))
    return [slice(start, start + options.window) for start in starts]


def _step(options: RqaOptions) -> int:
    return options.step or max((options.window or 0) // 2, 1)


def _analyse(
    problem: Problem, case: Case, stretches: list[slice], options: RqaOptions, work: Work
) -> _Outcome:
    counting = Counting(problem.convention, case.theiler, options.border)
    shared = problem.radii(case, work) if options.window and not options.neighbours else None

    def analyse(stretch: slice, work: Work) -> _Outcome:
        plot = problem.plot(case, work, stretch, shared)
        thresholds = [problem.thresholds(each.radii) for each in (plot, plot.joint) if each]
        outcome = _Outcome(case, thresholds, [], [])
        for level, tally in enumerate(tallies(plot, counting, work)):
            main = plot.has_main_diagonal(level)
            for min_line in options.listed("min_line"):
                diagonal, values = measures(tally, counting, plot.pairs.shape, main, min_line)
                banded = [banded_determinism(diagonal, options.band)] if options.band else []
                outcome.values.append(values + banded)
            if options.histograms:
                histograms = diagonal, tally.vertical, tally.white
                outcome.histograms.append([np.trim_zeros(h[1:], "b").copy() for h in histograms])
        return outcome

    first, *later = work.map(analyse, stretches)
    for outcome in later:
        first.values += outcome.values
        first.histograms += outcome.histograms
    if later and options.neighbours:
        first.thresholds = np.mean([each.thresholds for each in (first, *later)], axis=0).tolist()
    return first


def _label(
    problem: Problem, options: RqaOptions, stretches: list[slice], outcomes: list[_Outcome]
) -> xr.Dataset:
    data, time = problem.first.data, problem.first.data.dims[0]
    coords = coords_along(data, problem.first.dims)

    def listed(*names: str) -> dict[Hashable, int]:
        lists = {
            name: values for name in names if isinstance(values := getattr(options, name), list)
        }
        coords.update({name: described(name, lists[name], PARAMETERS[name]) for name in lists})
        return {name: len(values) for name, values in lists.items()}

    def variable(sizes: dict[Hashable, int], values: Any, long_name: str) -> xr.Variable:
        return described(list(sizes), np.reshape(values, list(sizes.values())), long_name)

    cases = dict(zip(problem.first.dims, problem.first.shape, strict=True)) | listed(*CASE_OPTIONS)
    levels = listed(options.criterion)
    windows: dict[Hashable, int] = {}
    parameters = options.model_dump(mode="json")
    if options.window:
        starts = np.array([stretch.start for stretch in stretches])
        windows[time] = len(starts)
        coords[time] = data[time].variable[starts + options.window // 2]
        coords[time].attrs = {**coords[time].attrs, "long_name": "middle of the window"}
        coords["start"] = described([time], starts, "first sample of the window")
        parameters["step"] = _step(options)

    values = np.array([outcome.values for outcome in outcomes])
    sizes = cases | windows | levels | listed("min_line")
    variables = {
        name: variable(sizes, values[..., k], long_name)
        for k, (name, long_name) in enumerate((MEASURES | (BANDED if options.band else {})).items())
    }
    for name in ("embedding", "delay", "theiler"):
        used = [getattr(outcome.case, name) for outcome in outcomes]
        along = cases if len(set(used)) > 1 else {}
        if name not in sizes:
            variables[name] = variable(along, used if along else used[0], PARAMETERS[name])
    if options.criterion != "threshold":
        for k, name in enumerate(["threshold", "joint_threshold"][: 1 + problem.is_joint]):
            used = [outcome.thresholds[k] for outcome in outcomes]
            variables[name] = variable(cases | levels, used, PARAMETERS[name])
    elif not levels:
        variables["threshold"] = described((), options.threshold, PARAMETERS["threshold"])

    if options.histograms:
        ragged = [each for outcome in outcomes for kinds in outcome.histograms for each in kinds]
        counts = np.zeros((len(ragged), max(1, *map(len, ragged))), np.int64)
        for row, histogram in zip(counts, ragged, strict=True):
            row[: len(histogram)] = histogram
        sizes = cases | windows | levels | {"length": counts.shape[1]}
        coords["length"] = described("length", np.arange(counts.shape[1]) + 1, "line length")
        for k, (name, long_name) in enumerate(_HISTOGRAMS.items()):
            variables[name] = variable(sizes, counts[k :: len(_HISTOGRAMS)], long_name)
    return xr.Dataset(variables, coords, provenance("rqa", parameters))
