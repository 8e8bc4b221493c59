"""Recurrence measures beside those of surrogate series."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import Data, described
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.recurrence.analysis import rqa
from chaosep.recurrence.nulls import NULL_HYPOTHESES, caution
from chaosep.recurrence.options import LineOptions, SignificanceOptions
from chaosep.recurrence.plot import SECONDS_PER_PAIR
from chaosep.recurrence.problem import Case, Problem
from chaosep.recurrence.variables import PARAMETERS, measure_names
from chaosep.recurrence.walks import draw_any
from chaosep.stats.randomised import trimmed
from chaosep.work import working

_AT_ONCE = 16
_SHIFTED_PART = 3  # a third of the record makes room for the shifts


class _Trial(NamedTuple):
    series: xr.DataArray
    second: xr.DataArray | None
    drawn: Iterator[Array]
    radius: float | None = None  # of a walk


@takes(SignificanceOptions)
def rqa_significance(x: Data, options: SignificanceOptions) -> xr.Dataset:
    """Test every measure against surrogates, which get the data's embedding and criterion.

    Returns `observed(measure)`, `null(surrogate, measure)` and `p_value(measure)`. With matched
    ends the data is trimmed as the surrogates are. With `cross` or `joint`, the null hypothesis is
    that the two series are unrelated: unless a `kind` is given, the second is shifted in time.
    The attribute `null_hypothesis` says what was tested, and `caution` if the test may mislead.
    """
    problem = Problem(x, options)
    if problem.has_gaps:
        raise InputError("surrogates need a series without gaps; test its longest stretch")
    shared = {name: getattr(problem.options, name) for name in LineOptions.model_fields}
    case = problem.only_case()
    shared |= case.parameters() | {"state_dim": None}
    is_shifted = problem.second is not problem.first and "kind" not in options.model_fields_set
    if problem.options.threshold == 0 and not is_shifted:
        options = _for_categories(options)
    if options.kind == "twin" and problem.second is problem.first:
        raise InputError(
            "twin surrogates keep the dynamics of a series, so they can only test whether it is "
            "related to another; give joint or cross, or another kind"
        )
    series, own, drawn, radius = (
        _shifted(problem, options) if is_shifted else _with_surrogates(problem, case, options)
    )
    relation: dict[str, Any] = (
        {"cross" if problem.is_cross else "joint": own} if own is not None else {}
    )

    names, parts = list(measure_names(options.band)), []
    observed = rqa(series, **shared | relation)
    seconds = options.count * len(series) * (2e-6 + SECONDS_PER_PAIR * len(series))
    with working("Testing surrogates", options.count, seconds) as work:
        while some := list(itertools.islice(drawn, _AT_ONCE)):
            batch = xr.DataArray(some, dims=["surrogate", "time", "variable"])
            if is_shifted:
                relation = dict.fromkeys(relation, batch)
                found = rqa(series.broadcast_like(batch[:, 0, 0]), **shared | relation)
            else:
                found = rqa(batch, **shared | relation)
            parts.append(found[names].to_dataarray().values.T)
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
    if radius is not None:
        variables["radius"] = described((), radius, "radius of the walk, in standard deviations")
    kind = "shift" if is_shifted else options.kind
    attrs = provenance("rqa_significance", options.model_dump() | {"kind": kind}, options.seed)
    attrs["null_hypothesis"] = NULL_HYPOTHESES[kind]
    if words := caution(kind, problem):
        attrs["caution"] = words
    return xr.Dataset(variables, {"measure": described("measure", names, "measure")}, attrs)


def _for_categories(options: SignificanceOptions) -> SignificanceOptions:
    if options.kind != "shuffle" and "kind" in options.model_fields_set:
        raise InputError(
            "categories have no spectrum or distance for surrogates to keep; give kind='shuffle'"
        )
    return options.model_copy(update={"kind": "shuffle"})


def _labelled(values: Array) -> xr.DataArray:
    return xr.DataArray(values, dims=["time", "variable"])


def _with_surrogates(problem: Problem, case: Case, options: SignificanceOptions) -> _Trial:
    """The first series and its surrogates; any second one is held fixed."""
    series = trimmed(_labelled(problem.first.values[0]), options)
    drawn, used = draw_any(series.values, options, case.embedding, case.delay)
    second = None
    if problem.second is not problem.first:
        values = problem.second.values[0]
        second = _labelled(values if problem.is_cross else values[series["time"]])
    return _Trial(series, second, drawn, used.get("radius"))


def _shifted(problem: Problem, options: SignificanceOptions) -> _Trial:
    """A stretch of both series, and the second's stretches that begin earlier and later.

    Nothing wraps round, so each has all of the series' own dynamics and no seam. The true one is
    drawn among them, which makes every rank as likely as another if the series are unrelated.
    """
    first, second = problem.first.values[0], problem.second.values[0]
    span = min(len(first), len(second)) // _SHIFTED_PART
    starts = np.unique(np.linspace(0, span, options.count + 1).round().astype(int))
    true = np.random.default_rng(options.seed).choice(starts)

    def stretch(series: Array, start: int) -> Array:
        return series[start : len(series) - span + start]

    others = (stretch(second, start) for start in starts if start != true)
    return _Trial(_labelled(stretch(first, true)), _labelled(stretch(second, true)), others)
