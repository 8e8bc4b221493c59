import brute_force
import igraph
import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from pyunicorn.timeseries import RecurrenceNetwork
from scipy.sparse import triu
from scipy.sparse.csgraph import shortest_path

import chaosep as cs

X = cs.simulate(cs.Lorenz(), duration=12).state.values[:, 0] / 8
NOISE = np.random.default_rng(0).normal(size=len(X))
SHAPE = {"embedding": 3, "delay": 2}


def by_definition(links):
    matrix = links.astype(float)
    degree, closed = matrix.sum(axis=1), np.diag(matrix @ matrix @ matrix)
    possible = degree * (degree - 1)
    local = np.where(possible, closed / possible.clip(1), 0)
    ends = degree[np.array(links.nonzero())]
    steps = shortest_path(matrix, method="D", unweighted=True)
    steps = steps[np.isfinite(steps) & (steps > 0)]
    return {
        "degree": degree,
        "local_clustering": local,
        "clustering": local.mean(),
        "transitivity": closed.sum() / possible.sum() if possible.any() else np.nan,
        "assortativity": np.corrcoef(ends)[0, 1] if ends.size and np.ptp(ends) else np.nan,
        "edge_density": links.sum() / (links.size - len(links)),
        "average_path_length": steps.mean() if len(steps) else np.nan,
        "diameter": steps.max(initial=0),
    }


def assert_same(result, expected):
    for name, values in expected.items():
        np.testing.assert_allclose(result[name], values, rtol=1e-9, atol=1e-9, err_msg=name)


@given(
    seed=st.integers(0, 2**32),
    samples=st.integers(12, 200),
    embedding=st.integers(1, 3),
    norm=st.sampled_from(["euclidean", "max", "manhattan"]),
    threshold=st.sampled_from([0.01, 0.25, 0.5, 1.0, 2.0, 100.0]),
    theiler=st.sampled_from([None, 0, 1, 4]),
    has_ties=st.booleans(),
    is_joint=st.booleans(),
    has_gap=st.booleans(),
)
def test_measures_and_graph_follow_their_definitions(
    seed, samples, embedding, norm, threshold, theiler, has_ties, is_joint, has_gap
):
    x, y = np.random.default_rng(seed).normal(size=(2, samples))
    x = (4 * x).round() / 4 if has_ties else x
    if has_gap:
        x[samples // 2] = np.nan
    shape = {"embedding": embedding, "delay": 1, "norm": norm}
    distances = brute_force.distances(x, **shape)
    links = (distances < threshold) & brute_force.outside(distances.shape, theiler or 1)
    if is_joint:
        links &= brute_force.distances(y, **shape) < threshold
    options = shape | {"threshold": threshold, "theiler": theiler, "gaps": "skip"}
    options |= {"joint": y} if is_joint else {}

    np.testing.assert_array_equal(cs.recurrence_graph(x, **options).toarray(), links)
    result, whole = cs.recurrence_network(x, paths=True, **options), distances.diagonal() == 0
    assert_same(result.isel(time=whole), by_definition(links[whole][:, whole]))
    assert result.degree[~whole].isnull().all()


@pytest.mark.parametrize("x", [X, NOISE, NOISE.round()], ids=["lorenz", "noise", "ties"])
@pytest.mark.parametrize(("norm", "metric"), [("euclidean",) * 2, ("max", "supremum")])
def test_pyunicorn(x, norm, metric):
    peer = RecurrenceNetwork(x, dim=3, tau=2, threshold=0.7, metric=metric, silence_level=2)
    same = "transitivity", "degree", "local_clustering", "average_path_length", "closeness"
    theirs = {name: getattr(peer, name)() for name in (*same, "assortativity", "diameter")}
    theirs |= {
        "clustering": peer.global_clustering(),
        "edge_density": peer.link_density,
        "transitivity_dimension": peer.transitivity_dim_single_scale(),
    }
    options = {"threshold": 0.7, "norm": norm, "convention": "pyunicorn"} | SHAPE
    assert_same(cs.recurrence_network(x, paths=True, **options), theirs)
    np.testing.assert_array_equal(cs.recurrence_graph(x, **options).toarray(), peer.adjacency)


def test_igraph_takes_the_graph_of_several_strips():
    x = np.random.default_rng(1).normal(size=2500)
    links = cs.recurrence_graph(x, rate=0.01, **SHAPE)
    graph = igraph.Graph(links.shape[0], np.transpose(triu(links).nonzero()))
    theirs = {
        "degree": graph.degree(),
        "transitivity": graph.transitivity_undirected(),
        "assortativity": graph.assortativity_degree(),
    }
    assert_same(cs.recurrence_network(x, rate=0.01, **SHAPE), theirs)


def test_the_reported_parameters_give_the_same_network_at_any_scale():
    result = cs.recurrence_network(X)
    used = {name: result[name] for name in ("embedding", "delay", "theiler", "threshold")}
    xr.testing.assert_equal(cs.recurrence_network(X, **used), result)
    for scale in 2.0**-520, 2.0**520:
        xr.testing.assert_equal(cs.recurrence_network(scale * X).degree, result.degree)


def test_batches_and_lists_are_single_calls_side_by_side(tmp_path):
    batch = xr.DataArray([X, NOISE], {"name": ["x", "noise"], "time": np.arange(len(X)) / 50})
    result = cs.recurrence_network(batch, embedding=[2, 3], delay=2, threshold_std=[0.3, 0.6])
    assert result.degree.dims == ("name", "embedding", "threshold_std", "time")
    one = cs.recurrence_network(batch[1], threshold_std=0.3, **SHAPE)
    found = result.sel(name="noise", embedding=3, threshold_std=0.3).dropna("time")
    assert_same(found, {name: one[name] for name in ("degree", "time", "clustering", "threshold")})
    for each in result, one:
        cs.plots.save(cs.plots.network(each), tmp_path / "network.png")
    cs.save(result, tmp_path / "network.nc")
    xr.testing.assert_identical(cs.load(tmp_path / "network.nc"), result)


def test_equal_categories_form_cliques():
    result = cs.recurrence_network(list("abacabac"))
    assert (result.degree.values.tolist(), result.transitivity) == ([3, 1] * 4, 1)


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (X, {"neighbours": 5}, "links run one way"),
        (X, {"cross": NOISE}, "no triangles"),
        (np.r_[X, np.nan, X], {}, "missing"),
        (np.arange(100_001.0), {}, "limit of 100,000"),
    ],
)
def test_what_gives_no_network_is_refused(x, options, message):
    with pytest.raises(cs.InputError, match=message):
        cs.recurrence_network(x, **options)
