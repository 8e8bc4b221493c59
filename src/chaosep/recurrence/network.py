"""The recurrence plot as a network: each state is a node, linked to those that it recurs with."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.labelled import Data, described
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.recurrence.labelling import Layout, variable
from chaosep.recurrence.links import Links, count_triangles, search_paths, unlink_in_time
from chaosep.recurrence.matrix import Matrix, sparse
from chaosep.recurrence.options import GraphOptions, NetworkOptions
from chaosep.recurrence.plot import Pairs, Plot
from chaosep.recurrence.problem import Case, Problem
from chaosep.recurrence.variables import NETWORK, NODES, SKIPPED
from chaosep.work import Work, working

MOST_SAMPLES = 100_000
_CLUSTERING_OF_A_LINE = 3 / 4  # each further dimension multiplies by this, in the maximum norm
_NODES_AT_ONCE = 256  # between chances to interrupt
_SECONDS_PER_PAIR = 2e-9

Found = dict[str, Any]


@takes(NetworkOptions)
def recurrence_network(x: Data, options: NetworkOptions) -> xr.Dataset:
    """The measures of the network whose links are the recurrences. Batches and lists are `rqa`'s.

    Returns transitivity, clustering, assortativity, edge_density and transitivity_dimension, with
    degree(time) and local_clustering(time). `paths` adds average_path_length, diameter and
    closeness(time). States that are near in time stay linked unless `theiler` is given.
    """
    problem = Problem(x, options)
    options, samples = problem.options, len(problem.first.data)
    if samples > MOST_SAMPLES:
        raise InputError(
            f"{samples:,} samples exceed the limit of {MOST_SAMPLES:,} for a network; "
            "thin the series or analyse it in parts"
        )

    def analyse(choice: tuple[Any, ...], work: Work) -> tuple[Case, Any, float, list[Found]]:
        case = problem.case(*choice)
        plot = problem.plot(case, work)
        thresholds = [problem.thresholds(each.radii) for each in (plot, plot.joint) if each]
        case = replace(case, theiler=_window(case, options))
        found = [_measures(each, case.theiler, options.paths, work) for each in plot.split(1)]
        return case, thresholds, plot.pairs.skipped, found

    choices = problem.choices()
    total = len(choices) * len(options.listed(options.criterion)) * samples * (1 + options.paths)
    with working("Following links", total, total * samples * _SECONDS_PER_PAIR) as work:
        cases, thresholds, skipped, by_case = zip(*work.map(analyse, choices), strict=True)

    layout = Layout(problem)
    variables = _variables(layout, [each for levels in by_case for each in levels])
    variables |= layout.parameters(list(cases), thresholds)
    if options.gaps == "skip":
        variables["skipped"] = variable(layout.cases, skipped, SKIPPED["skipped"])
    time = problem.first.data[problem.first.data.dims[0]].variable[: variables["degree"].shape[-1]]
    coords = layout.coords | {"time": described("time", time.values, "time")}
    attrs = provenance("recurrence_network", options.model_dump(mode="json"))
    return xr.Dataset(variables, coords, attrs)


@takes(GraphOptions)
def recurrence_graph(x: Data, options: GraphOptions) -> Any:
    """The links of `recurrence_network` as a symmetric SciPy CSR array of ones, with no self-loops.

    Node i is the state that begins at sample i. One that touches a gap has no links.
    """
    matrix = Matrix(x, options)
    matrix.window = _window(matrix.case, options)
    return sparse(matrix).astype(np.int32)  # so that its powers count paths


def _window(case: Case, options: GraphOptions) -> int:
    """No node is linked to itself. As in the matrix, a wider window is cleared only if given."""
    return 1 if options.theiler is None else max(case.theiler, 1)


def _variables(layout: Layout, found: list[Found]) -> dict[str, xr.Variable]:
    sizes = layout.cases | layout.levels
    longest = max(len(each["degree"]) for each in found)
    variables = {}
    for name in found[0]:
        values = [each[name] for each in found]
        if name in NETWORK:
            variables[name] = variable(sizes, values, NETWORK[name])
        else:  # a wider embedding leaves fewer states
            padded = [_placed(each, np.arange(len(each)), longest) for each in values]
            variables[name] = variable(sizes | {"time": longest}, padded, NODES[name])
    return variables


def _placed(values: Array, times: Array, count: int) -> Array:
    """The values at their times, and NaN at any others."""
    result = np.empty_like(values) if len(times) == count else np.full(count, np.nan)
    result[times] = values
    return result


def _measures(plot: Plot, window: int, with_paths: bool, work: Work) -> Found:
    times = _near_together(plot.pairs)
    links = _links(plot, times, window, work)
    found = _of_triangles(links, work) | (_of_paths(links, work) if with_paths else {})
    states = len(plot.pairs.rows)
    return found | {name: _placed(found[name], times, states) for name in NODES if name in found}


def _near_together(pairs: Pairs) -> Array:
    """The times of the whole states, in an order that puts the links of each into few words."""
    whole, times, _ = pairs.without_gaps()
    return times[scipy.spatial.KDTree(whole.rows * whole.scale).indices]


def _links(plot: Plot, times: Array, window: int, work: Work) -> Links:
    """The network whose node i is the state at `times[i]`."""

    def reordered(plot: Plot) -> Plot:
        pairs = Pairs(plot.pairs.rows[times], None, plot.pairs.norm)
        return Plot(pairs, plot.radii, plot.joint and reordered(plot.joint))

    node_at = np.full(len(plot.pairs.rows), -1)
    node_at[times] = np.arange(len(times))
    plot = reordered(plot)

    def pack(span: tuple[int, int], work: Work) -> tuple[Array, ...]:
        work.done(0)
        bits = plot.strip(*span)[0, :, 1:-1].copy()
        unlink_in_time(bits, times[slice(*span)], node_at, window)
        rows, places = bits.nonzero()
        degrees = np.bitwise_count(bits).sum(axis=1, dtype=np.int64)
        return np.count_nonzero(bits, axis=1), places.astype(np.uint16), bits[rows, places], degrees

    parts = zip(*work.map(pack, plot.pairs.spans()), strict=True)
    counts, places, words, degrees = map(np.concatenate, parts)
    return Links(np.r_[0, counts.cumsum()], places, words, degrees)


def _spans(links: Links) -> list[tuple[int, int]]:
    nodes = len(links.degrees)
    return [(k, min(k + _NODES_AT_ONCE, nodes)) for k in range(0, nodes, _NODES_AT_ONCE)]


def _of_triangles(links: Links, work: Work) -> Found:
    def count(span: tuple[int, int], work: Work) -> Array:
        work.done(span[1] - span[0])
        return np.array(count_triangles(*links, *span))

    degrees, nodes = links.degrees, len(links.degrees)
    closed, beside = sum(work.map(count, _spans(links)), np.zeros((2, nodes), np.int64))
    possible = degrees * (degrees - 1)  # ordered pairs of neighbours, as in `closed`
    local = closed / np.maximum(possible, 1)
    transitivity = _ratio(closed.sum(), possible.sum())
    # The correlation of the degrees at the two ends of a link, about their mean over all ends.
    mean = _ratio((degrees**2).sum(), degrees.sum())
    excess = degrees - mean
    return {
        "transitivity": transitivity,
        "clustering": local.mean(),
        "assortativity": _ratio(excess @ (beside - degrees * mean), degrees @ excess**2),
        "edge_density": degrees.sum() / (nodes * (nodes - 1)),
        "transitivity_dimension": abs(math.log(transitivity or math.nan, _CLUSTERING_OF_A_LINE)),
        "degree": degrees,
        "local_clustering": local,
    }


def _of_paths(links: Links, work: Work) -> Found:
    """Pairs that no path joins are left out."""

    def search(span: tuple[int, int], work: Work) -> Array:
        work.done(span[1] - span[0])
        return search_paths(links.starts, links.places, links.words, *span)

    reached, steps, farthest = np.concatenate(list(work.map(search, _spans(links)))).T
    return {
        "average_path_length": _ratio(steps.sum(), reached.sum()),
        "diameter": farthest.max(),
        "closeness": reached / np.where(steps, steps, np.nan),
    }


def _ratio(part: Any, whole: Any) -> float:
    return part / whole if whole else math.nan
