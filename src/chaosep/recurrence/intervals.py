"""Confidence intervals of recurrence measures.

Resampling the series would cut its lines and make repeated stretches recur. So the plot is kept
as it is: `influence` finds what each part of it adds to a measure, and `spread` how much that
would vary between records.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import Data, described
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.recurrence.estimators import FEWEST_SAMPLES, Estimator
from chaosep.recurrence.influence import Bins, influences, line_weights
from chaosep.recurrence.measures import measures
from chaosep.recurrence.options import ConfidenceOptions, IntervalOptions
from chaosep.recurrence.plot import SECONDS_PER_PAIR, Plot
from chaosep.recurrence.problem import Case, Problem
from chaosep.recurrence.spread import spread
from chaosep.recurrence.tally import Counting, Tally, tallies
from chaosep.recurrence.variables import AVERAGES, PARAMETERS, SKIPPED, measure_names
from chaosep.work import Work, working

_SHARES = ("RR", "DET", "LAM", "banded_DET")
_BINS_PER_BLOCK, _MOST_BINS = 10, 1000
_FEWEST_STATES, _FEWEST_MEMORIES = 5, 3  # in a block
_FEWEST_LINES = 20
_NUDGE = 0.93  # of a threshold, to see how the measures follow it
_OVERSHOOT = 1.02  # of a rate, beyond which tied distances set the threshold


@takes(IntervalOptions)
def rqa_intervals(x: Data, options: IntervalOptions) -> xr.Dataset:
    """Confidence intervals of the measures, for their mean over records of the same length.

    Returns `estimate`, `error`, `low` and `high` along `measure`. Where the data does not bear an
    interval, the last three are NaN, and `reason` says why.
    """
    problem = Problem(x, options)
    case = problem.only_case()
    pairs = problem.pairs(case)[0]
    if pairs.fewest_states < _FEWEST_STATES * options.blocks:
        raise InputError(f"blocks={options.blocks} are too short for this series; use fewer")

    cells = passes(problem, problem.options) * len(problem.first.data) * len(problem.second.data)
    with working("Counting lines", cells, cells * SECONDS_PER_PAIR) as work:
        plot = problem.plot(case, work)
        estimate, error, low, high, reasons = intervals(problem, problem.options, case, plot, work)

    names = list(measure_names(options.band))
    used = case.parameters() | {"threshold": problem.thresholds(plot.radii)[0]}
    variables = {
        "estimate": described("measure", estimate, "value for the data"),
        "error": described("measure", error, "standard error"),
        "low": described("measure", low, "lower end of the interval"),
        "high": described("measure", high, "upper end of the interval"),
        "reason": described("measure", reasons, "why there is no interval"),
        **{name: described((), value, PARAMETERS[name]) for name, value in used.items()},
    }
    if options.gaps == "skip":
        variables["skipped"] = described((), pairs.skipped, SKIPPED["skipped"])
    attrs = provenance("rqa_intervals", options.model_dump())
    return xr.Dataset(variables, {"measure": described("measure", names, "measure")}, attrs)


class Intervals(NamedTuple):
    """Each along the measures."""

    estimate: Array
    error: Array
    low: Array
    high: Array
    reasons: list[str]  # why there is none

    @classmethod
    def none(cls, measures: int, reason: str) -> "Intervals":
        nothing = np.full(measures, np.nan)
        return cls(nothing, nothing, nothing, nothing, [reason] * measures)


def intervals(
    problem: Problem,
    options: ConfidenceOptions,
    case: Case,
    plot: Plot,
    work: Work,
    stretch: slice = slice(None),
) -> Intervals:
    """Those of one plot of a stretch of the series. `options` has no list that matters to it."""
    names, states = list(measure_names(options.band)), plot.pairs.fewest_states
    if states < _FEWEST_STATES * options.blocks:
        reason = f"{options.blocks} blocks need {_FEWEST_STATES * options.blocks} states or more"
        return Intervals.none(len(names), reason)
    bins = Bins(plot.pairs, min(_BINS_PER_BLOCK * options.blocks, _MOST_BINS, states))

    is_fixed = _is_fixed(problem, options)
    survey = _Survey(problem, options, case, stretch, bins, work)
    counts = list(survey.counts(plot if is_fixed else _with_nudges(plot)))
    parts = survey.weigh(plot, counts[0])
    indirect = 0 if is_fixed else survey.through_thresholds(plot, counts, parts)
    if indirect is None:
        overall = "tied distances make the threshold jump; give a threshold"
    else:
        parts += indirect
        overall = _too_short(problem, case, stretch, states)

    estimate = counts[0].values
    error, below, above = spread(parts, options.blocks, options.level)
    fixes_rate = options.criterion in ("rate", "neighbours") and not (is_fixed or problem.is_joint)
    reasons = [
        _by_kind(name, fixes_rate) or overall or _lack_of_lines(name, counts[0], options)
        for name in names
    ]
    error = np.where([bool(reason) for reason in reasons], np.nan, error)
    low = np.maximum(estimate - below, 0)
    high = np.minimum(estimate + above, np.where(np.isin(names, _SHARES), 1, np.inf))
    low, high = np.where(np.isnan(error), np.nan, [low, high])
    return Intervals(estimate, error, low, high, reasons)


def passes(problem: Problem, options: ConfidenceOptions) -> int:
    """How often `intervals` goes over a plot."""
    return 2 if _is_fixed(problem, options) else 10 if problem.is_joint else 3


def _is_fixed(problem: Problem, options: ConfidenceOptions) -> bool:
    """Whether the threshold is given to the plot, rather than following its values."""
    if getattr(options, "shares_threshold", False):
        return True
    return options.criterion == "threshold" and not problem.is_standardised


@dataclass
class _Count:
    """The lines of one plot, and its measures, of which RR is the first."""

    tally: Tally
    diagonal: Array
    values: Array


class _Survey:
    """Passes over the plots of one case."""

    def __init__(
        self,
        problem: Problem,
        options: ConfidenceOptions,
        case: Case,
        stretch: slice,
        bins: Bins,
        work: Work,
    ) -> None:
        self.problem, self.options, self.case, self.stretch = problem, options, case, stretch
        self.bins, self.work = bins, work
        self.counting = Counting(problem.convention, case.theiler, options.border)
        self.lengths = options.listed("min_line")[0], options.band

    def counts(self, plot: Plot) -> Iterator[_Count]:
        min_line, band = self.lengths
        for level, tally in enumerate(tallies(plot, self.counting, self.work)):
            main = plot.has_main_diagonal(level)
            diagonal, values = measures(tally, self.counting, plot.pairs, main, min_line, band)
            yield _Count(tally, diagonal, np.array(values))

    def weigh(self, plot: Plot, count: _Count) -> Array:
        """The influences (measure, row bin, column bin) at fixed thresholds."""
        min_line, band = self.lengths
        weights = line_weights(count.tally, count.diagonal, self.counting, min_line, band)
        found = influences(plot, self.counting, weights, self.bins, self.work)
        none = np.zeros_like(found["RR"])
        return np.array([found.get(name, none) for name in measure_names(band)])

    def through_thresholds(self, plot: Plot, counts: list[_Count], parts: Array) -> Array | None:
        """The influences that act by moving a threshold; None if it jumps between tied distances.

        A stretch with many recurrences lowers the threshold for a rate, and one with large values
        raises a threshold in standard deviations. `counts` are those of `_with_nudges`.
        """
        total = np.zeros_like(parts)
        for which, own in enumerate([replace(plot, joint=None), plot.joint]):
            if own is None:
                continue
            if self.options.criterion in ("threshold", "threshold_std"):
                nudges = self._of_log_scale(which) / np.log(_NUDGE)
            else:
                plain, nudged = self.counts(_with_nudges(own)) if plot.joint else counts
                rate, fall = plain.values[0], _log_changes(plain, nudged)[0]
                if fall == 0 or self._overshoots(rate):
                    return None
                nudges = -(self.weigh(own, plain) if plot.joint else parts)[0] / (rate * fall)
            effects = np.nan_to_num(counts[0].values) * _log_changes(counts[0], counts[1 + which])
            total += effects[:, None, None] * nudges
        return total

    def _overshoots(self, rate: float) -> bool:
        options = self.options
        return options.criterion == "rate" and rate > _OVERSHOOT * options.listed("rate")[0]

    def _of_log_scale(self, which: int) -> Array:
        """The influences on the logarithm of the scale that the first or second threshold has."""
        problem, case, size = self.problem, self.case, self.bins.count
        scale = problem.scale(which, case, self.stretch) or 1.0
        powers = []
        for side, batch in problem.sides(which).items():
            deviations = batch.deviations(case.member, self.stretch) / scale
            powers.append(self.bins.means((deviations**2).mean(axis=1), side))
        power = np.mean(powers, axis=0)
        return np.tile(power - power.mean(), (size, 1)) / (2 * size**2)


def _with_nudges(plot: Plot) -> Plot:
    """Levels: the plot as it is, then with each of its thresholds nudged in turn."""
    if plot.joint is None:
        return replace(plot, radii=plot.radii * [[1], [_NUDGE]])
    joint = replace(plot.joint, radii=plot.joint.radii * [[1], [1], [_NUDGE]])
    return Plot(plot.pairs, plot.radii * [[1], [_NUDGE], [1]], joint)


def _log_changes(before: _Count, after: _Count) -> Array:
    """In logarithms, since the measures are nearly powers of the threshold."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.nan_to_num(np.log(after.values / before.values), posinf=0, neginf=0)


def _by_kind(name: str, fixes_rate: bool) -> str:
    if name == "TREND":
        return "it describes this record's drift, and the interval assumes that there is none"
    if name not in AVERAGES:
        return "it rests on one longest line, which does not show how it varies"
    if name == "RR" and fixes_rate:
        return "the threshold was chosen to fix it"
    return ""


def _too_short(problem: Problem, case: Case, stretch: slice, states: int) -> str:
    """Whether the series remembers too much for blocks to be independent."""
    batches = {id(each): each for each in (problem.first, problem.second)}.values()
    series = [batch.for_estimates(case.member if batch.shape else 0, stretch) for batch in batches]
    memory = max(
        (Estimator(each).correlation_time for each in series if len(each) >= FEWEST_SAMPLES),
        default=1,
    )
    needed = problem.options.blocks * max(_FEWEST_MEMORIES * memory, case.theiler, case.lost)
    if states >= needed:
        return ""
    return f"the series drifts or is too short for its memory: it needs {needed:,} states or more"


def _lack_of_lines(name: str, count: _Count, options: ConfidenceOptions) -> str:
    """Whether too few lines differ from the rest to show how a measure varies."""
    if name in ("DET", "L", "ENTR", "banded_DET"):
        histogram = count.diagonal
    else:
        histogram = count.tally.white if name in ("W", "Wentr") else count.tally.vertical
    min_line = options.listed("min_line")[0]
    if name == "RR":
        telling = histogram.sum()
    elif name in _SHARES:
        low, high = options.band if name == "banded_DET" and options.band else (min_line, None)
        counted = histogram[low : high and high + 1].sum()
        telling = min(counted, histogram.sum() - counted)
    else:
        telling = histogram[min_line:].sum() - histogram[min_line:].max(initial=0)
    if telling >= _FEWEST_LINES:
        return ""
    return f"only {telling} lines tell how it varies, and {_FEWEST_LINES} are needed"
