"""Confidence intervals of recurrence measures.

Resampling the series would cut its lines and make repeated stretches recur. So the plot is
computed once, and blocks of its rows are resampled with the lines that end in them.
"""

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import Data, described
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.recurrence.labelling import PARAMETERS
from chaosep.recurrence.measures import measures
from chaosep.recurrence.options import IntervalOptions
from chaosep.recurrence.plot import SECONDS_PER_PAIR
from chaosep.recurrence.problem import Problem
from chaosep.recurrence.tally import Counting, Tally, range_tallies
from chaosep.recurrence.variables import measure_names
from chaosep.work import working

# Maxima and what derives from them cannot be bootstrapped, nor can a trend.
_AVERAGES = ("RR", "DET", "L", "ENTR", "LAM", "TT", "Ventr", "W", "Wentr", "banded_DET")
_SHARES = ("RR", "DET", "LAM", "banded_DET")
# A stretch of time acts through its rows and again through its columns, which stay fixed here.
_BOTH_SIDES = 2


@takes(IntervalOptions)
def rqa_intervals(x: Data, options: IntervalOptions) -> xr.Dataset:
    """Block-bootstrap intervals of the measures that are averages, at a fixed threshold.

    Returns `estimate`, `error`, `low` and `high` along `measure`.
    """
    problem = Problem(x, options)
    case = problem.only_case()
    counting = Counting(problem.convention, case.theiler, options.border)
    cells = len(problem.first.data) * len(problem.second.data)
    with working("Counting lines", cells, cells * SECONDS_PER_PAIR) as work:
        plot = problem.plot(case, work)
        if plot.pairs.shape[0] < options.blocks * max(case.theiler, 5):
            raise InputError(f"blocks={options.blocks} are too short for this series; use fewer")
        blocks = [each for (each,) in range_tallies(plot, counting, options.blocks, False, work)]
    stacks = [
        np.array([vars(block)[name] for block in blocks], float) for name in ("diagonal", "runs")
    ]

    every = list(measure_names(options.band))
    names = [name for name in every if name in _AVERAGES]

    def values(weights: Array) -> list[float]:
        diagonal, runs = (np.tensordot(weights, each, 1).astype(np.int64) for each in stacks)
        tally = Tally(diagonal, runs, blocks[0].points)
        main = plot.has_main_diagonal(0)
        _, found = measures(
            tally, counting, plot.pairs, main, options.listed("min_line")[0], options.band
        )
        return [found[every.index(name)] for name in names]

    count = options.blocks
    draws = np.random.default_rng(options.seed).multinomial(
        count, [1 / count] * count, options.resamples
    )
    estimate = np.array(values(np.ones(count)))
    spread = np.ma.masked_invalid([values(weights) for weights in draws]).std(axis=0).filled(np.nan)
    error = _BOTH_SIDES * spread * np.sqrt(count / (count - 1))
    reach = scipy.special.stdtrit(count - 1, (1 + options.level) / 2) * error
    ceiling = np.where(np.isin(names, _SHARES), 1, np.inf)

    used = case.parameters() | {"threshold": problem.thresholds(plot.radii)[0]}
    variables = {
        "estimate": described("measure", estimate, "value for the data"),
        "error": described("measure", error, "standard error"),
        "low": described("measure", np.maximum(estimate - reach, 0), "lower end of the interval"),
        "high": described(
            "measure", np.minimum(estimate + reach, ceiling), "upper end of the interval"
        ),
        **{name: described((), value, PARAMETERS[name]) for name, value in used.items()},
    }
    attrs = provenance("rqa_intervals", options.model_dump(), options.seed)
    return xr.Dataset(variables, {"measure": described("measure", names, "measure")}, attrs)
