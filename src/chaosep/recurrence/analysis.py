"""Recurrence quantification of series, trajectories, batches and sliding windows."""

from typing import Any

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import Data
from chaosep.parameters import takes
from chaosep.recurrence.intervals import Intervals, intervals, passes
from chaosep.recurrence.labelling import Outcome, labelled
from chaosep.recurrence.measures import measures
from chaosep.recurrence.options import RqaOptions
from chaosep.recurrence.plot import SECONDS_PER_PAIR, Plot
from chaosep.recurrence.problem import Case, Problem
from chaosep.recurrence.tally import Counting, tallies
from chaosep.recurrence.variables import measure_names
from chaosep.work import Work, working


@takes(RqaOptions)
def rqa(x: Data, options: RqaOptions) -> xr.Dataset:
    """Quantify the recurrence plot of a series, without storing it.

    A 2-D NumPy array is a trajectory (time, variable), and so is a DataArray along `state_dim`.
    Other dimensions are a batch, as are the columns of a DataFrame.

    Returns RR, DET, L, Lmax, DIV, ENTR, LAM, TT, Vmax, Ventr, W,
    Wmax, Wentr, RTE and TREND, with the embedding, delay, theiler and threshold that were used.
    With `intervals`, each average gets bounds such as `DET_low` and `DET_high`. Where they are NaN,
    the attribute `no_interval` says why.
    """
    problem = Problem(x, options)
    options = problem.options
    stretches = _stretches(problem, options)
    choices = problem.choices()
    cells = (
        options.window**2 if options.window else len(problem.first.data) * len(problem.second.data)
    )
    total = len(choices) * len(stretches) * len(options.listed(options.criterion)) * cells
    if options.intervals:
        total *= 1 + passes(problem, options) * len(options.listed("min_line"))

    def analyse(choice: tuple[Any, ...], work: Work) -> Outcome:
        return _analyse(problem, problem.case(*choice), stretches, options, work)

    with working("Counting lines", total, total * SECONDS_PER_PAIR) as work:
        outcomes = list(work.map(analyse, choices))
    return labelled(problem, options, [stretch.start for stretch in stretches], outcomes)


def _stretches(problem: Problem, options: RqaOptions) -> list[slice]:
    if options.window is None:
        return [slice(None)]
    samples = min(len(problem.first.data), len(problem.second.data))
    if options.window > samples:
        raise InputError(f"window={options.window} is longer than the {samples} samples")
    starts = range(0, samples - options.window + 1, options.stride)
    return [slice(start, start + options.window) for start in starts]


def _analyse(
    problem: Problem, case: Case, stretches: list[slice], options: RqaOptions, work: Work
) -> Outcome:
    counting = Counting(problem.convention, case.theiler, options.border)
    shared = problem.radii(case, work) if options.shares_threshold else None

    def analyse(stretch: slice, work: Work) -> Outcome:
        if options.window and (lost := _lost_window(problem, case, stretch, shared)):
            return lost
        plot = problem.plot(case, work, stretch, shared)
        thresholds = [problem.thresholds(each.radii) for each in (plot, plot.joint) if each]
        outcome = Outcome(case, [thresholds], [], [], [plot.pairs.skipped])
        for level, tally in enumerate(tallies(plot, counting, work)):
            main = plot.has_main_diagonal(level)
            for min_line in options.listed("min_line"):
                diagonal, values = measures(
                    tally, counting, plot.pairs, main, min_line, options.band
                )
                outcome.values.append(values)
            if options.histograms:
                histograms = diagonal, tally.vertical, tally.white
                outcome.histograms.append([np.trim_zeros(h[1:], "b").copy() for h in histograms])
        if options.intervals:
            outcome.intervals = _intervals(problem, case, plot, stretch, work)
        return outcome

    first, *later = work.map(analyse, stretches)
    for outcome in later:
        first.extend(outcome)
    return first


def _intervals(
    problem: Problem, case: Case, plot: Plot, stretch: slice, work: Work
) -> list[Intervals]:
    """For each level and each shortest line."""
    options, found = problem.options, []
    for value, level in zip(options.listed(options.criterion), plot.split(1), strict=True):
        for min_line in options.listed("min_line"):
            single = options.model_copy(update={options.criterion: value, "min_line": min_line})
            found.append(intervals(problem, single, case, level, work, stretch))
    return found


def _lost_window(
    problem: Problem, case: Case, stretch: slice, shared: list[Array] | None
) -> Outcome | None:
    """NaN, if gaps leave too little of a window."""
    if not problem.has_gaps:
        return None
    options, pairs = problem.options, problem.pairs(case, stretch)
    gaps = pairs[0].gaps
    fewest = max(options.listed("neighbours")) + 2 * case.theiler + 1 if options.neighbours else 1
    if not gaps or (gaps.cells_outside(max(case.theiler, 1)) and gaps.columns.sum() >= fewest):
        return None
    levels = len(options.listed(options.criterion))
    thresholds = [[np.nan] * levels] * len(pairs)
    if shared:
        thresholds = [problem.thresholds(each) for each in shared]
    rows = levels * len(options.listed("min_line"))
    nothing = np.full(len(measure_names(options.band)), np.nan)
    histograms = [[np.empty(0, int)] * 3] * levels if options.histograms else []
    outcome = Outcome(case, [thresholds], [nothing.tolist()] * rows, histograms, [pairs[0].skipped])
    if options.intervals:
        outcome.intervals = [Intervals.none(len(nothing), "gaps leave too little of it")] * rows
    return outcome
