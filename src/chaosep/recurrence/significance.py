"""Recurrence measures beside those of surrogate series."""

import itertools

import numpy as np
import xarray as xr

from chaosep.labelled import Data, described
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.recurrence.analysis import rqa
from chaosep.recurrence.labelling import PARAMETERS
from chaosep.recurrence.options import LineOptions, SignificanceOptions
from chaosep.recurrence.plot import SECONDS_PER_PAIR
from chaosep.recurrence.problem import Problem
from chaosep.recurrence.variables import measure_names
from chaosep.stats.randomised import draw, trimmed
from chaosep.work import working

_AT_ONCE = 16


@takes(SignificanceOptions)
def rqa_significance(x: Data, options: SignificanceOptions) -> xr.Dataset:
    """Test every measure against surrogates, which get the data's embedding and criterion.

    Returns `observed(measure)`, `null(surrogate, measure)` and `p_value(measure)`. With matched
    ends the data is trimmed as the surrogates are. A cross or joint series is held fixed.
    """
    problem = Problem(x, options)
    case = problem.only_case()
    series = trimmed(xr.DataArray(problem.first.values[0], dims=["time", "variable"]), options)
    shared = {name: getattr(options, name) for name in LineOptions.model_fields}
    shared |= case.parameters() | {"state_dim": None}
    if problem.second is not problem.first:
        second = problem.second.values[0]
        shared |= {"cross": second} if problem.is_cross else {"joint": second[series["time"]]}

    names = list(measure_names(options.band))
    observed = rqa(series, **shared)
    drawn, parts = draw(series.values, options), []
    seconds = options.count * len(series) * (2e-6 + SECONDS_PER_PAIR * len(series))
    with working("Testing surrogates", options.count, seconds) as work:
        while some := list(itertools.islice(drawn, _AT_ONCE)):
            batch = xr.DataArray(some, dims=["surrogate", "time", "variable"])
            parts.append(rqa(batch, **shared)[names].to_dataarray().values.T)
            work.done(len(some))
    null, values = np.concatenate(parts), observed[names].to_dataarray().values

    # A surrogate without lines has no value to compare, and counts against neither side.
    known = (~np.isnan(null)).sum(axis=0) + 1
    greater, less = (
        ((test(null, values)).sum(axis=0) + 1) / known for test in (np.greater_equal, np.less_equal)
    )
    sides = {
        "greater": greater,
        "less": less,
        "two-sided": np.minimum(2 * np.minimum(greater, less), 1),
    }
    p_values = np.where(np.isnan(values), np.nan, sides[options.alternative])
    variables = {
        "observed": described("measure", values, "value for the data"),
        "null": described(("surrogate", "measure"), null, "values for the surrogates"),
        "p_value": described("measure", p_values, f"p-value, {options.alternative}"),
        **{name: observed[name].variable for name in PARAMETERS if name in observed},
    }
    attrs = provenance("rqa_significance", options.model_dump(), options.seed)
    return xr.Dataset(variables, {"measure": described("measure", names, "measure")}, attrs)
