"""We compute all fifteen measures, and a peer its diagonal and vertical ones."""

import itertools

import accrqa
import numpy as np
import xarray as xr
from pyunicorn.timeseries import (
    CrossRecurrencePlot,
    JointRecurrencePlot,
    RecurrenceNetwork,
    RecurrencePlot,
    Surrogates,
)
from scipy.sparse import csr_array
from scipy.spatial import KDTree

import chaosep as cs
from benchmarks import inputs
from benchmarks.cases import Trial, case, close

EMBEDDING, DELAY = 3, 2
SHAPE = {"embedding": EMBEDDING, "delay": DELAY}
UNICORN = {"dim": EMBEDDING, "tau": DELAY, "metric": "euclidean", "silence_level": 2}
CPU = accrqa.accrqaCompPlatform("cpu")
ACCRQA_ORDER = ["DET", "L", "Lmax", "ENTR", "RR", "LAM", "TT", "Vmax", "Ventr"]
KINDS = ("noise", "lorenz")


def with_accrqa(x, thresholds, embedding=EMBEDDING, norm="euclidean"):
    """The measures (threshold, measure)."""
    distance = accrqa.accrqaDistance({"max": "maximal"}.get(norm, norm))
    arguments = np.ascontiguousarray(x), DELAY, embedding, 2, np.atleast_1d(thresholds), distance
    diagonal, vertical = (
        count(*arguments, comp_platform=CPU, tidy_data=False).reshape(np.size(thresholds), -1)
        for count in (accrqa.DET, accrqa.LAM)
    )
    return np.hstack([diagonal, vertical[:, :4]])


def as_accrqa(ours, theirs):
    close(np.stack([ours[name] for name in ACCRQA_ORDER], -1).ravel(), np.ravel(theirs))


def with_pyunicorn(plot):
    return [plot.recurrence_rate(), plot.determinism(), plot.laminarity()]


def roughly(ours, theirs):
    """The peer rounds its input, or places its threshold a few ranks away."""
    np.testing.assert_allclose([ours.RR, ours.DET, ours.LAM], theirs, rtol=0.01)


def threshold_for(x, rate=0.05, **shape):
    """Just beside a distance, so that no peer's rounding decides."""
    return cs.rqa(x[:10_000], rate=rate, **SHAPE | shape).threshold.values * (1 + 1e-9)


def fixed(batch, rate=0.05, **shape):
    threshold = threshold_for(batch[0], rate, **shape)
    data = batch[0] if len(batch) == 1 else xr.DataArray(np.array(batch), dims=["series", "time"])
    return Trial(
        lambda: cs.rqa(data, threshold=threshold, convention="accrqa", **SHAPE | shape),
        {"AccRQA": lambda: [with_accrqa(x, threshold, **shape) for x in batch]},
        as_accrqa,
    )


def grid(size):
    """Noise and chaos; embeddings 2, 5, 10; two norms; two rates. Beyond 10,000 points the peer
    is too slow for all, so only the densest plots of the least and the most dimensions."""
    corners = list(itertools.product(KINDS, [2, 5, 10], ["euclidean", "max"], [0.005, 0.1]))
    corners = corners if size <= 10_000 else [("noise", 2, "max", 0.1), ("lorenz", 10, "max", 0.1)]
    for kind, embedding, norm, rate in corners:
        yield fixed([inputs.series(size, kind)], rate, embedding=embedding, norm=norm)


@case("`rqa`, embedding 3, rate 5% of Lorenz", "samples", 1000, 10_000)
def usual(size):
    return fixed([inputs.series(size)])


case("`rqa`, worst of 24 settings", "samples", 1000, 10_000)(grid)
case("`rqa`, worst of 24 settings, two threads", "samples", 1000, 10_000, False, threads=2)(grid)


@case("`rqa`, a batch of 1,000 samples each", "series", 10, 180)
def batch(size):
    return (fixed([inputs.series(1000, kind, k) for k in range(size)]) for kind in KINDS)


@case("`rqa`, 20 thresholds", "samples", 1000, 10_000, large=False)
def thresholds(size):
    return (fixed([inputs.series(size, kind)], np.linspace(0.005, 0.1, 20)) for kind in KINDS)


@case("`rqa`, fixed rate", "samples", 500, 2000)
def rate(size):
    x = inputs.series(size)

    def bisection():
        distance = accrqa.accrqaDistance("euclidean")
        found = accrqa.RR_target(x, DELAY, EMBEDDING, 0.05, distance, 2e-4, CPU, threshold_max=2)
        return with_accrqa(x, found[0][0])[0, [4, 0, 5]]

    peers = {
        "AccRQA": bisection,
        "pyunicorn": lambda: with_pyunicorn(RecurrencePlot(x, recurrence_rate=0.05, **UNICORN)),
    }
    peers = peers if size < 10_000 else {"AccRQA": bisection}
    return Trial(lambda: cs.rqa(x, rate=0.05, convention="accrqa", **SHAPE), peers, roughly)


@case("`rqa`, fixed rate beside a fixed threshold", "samples", 1000, 10_000)
def rate_and_threshold(size):
    for x in (inputs.series(size, kind) for kind in KINDS):
        threshold = float(cs.rqa(x, **SHAPE).threshold)
        yield Trial(
            lambda x=x: cs.rqa(x, **SHAPE).DET,
            {"ourselves": lambda x=x, found=threshold: cs.rqa(x, threshold=found, **SHAPE).DET},
        )


@case("`rqa`, 5% of the states as neighbours", "samples", 500, 2000)
def neighbours(size):
    x, count = inputs.series(size), size // 20
    share = (count + 1.5) / (size - (EMBEDDING - 1) * DELAY - 1)  # it counts the state itself

    def agree(ours, theirs):  # it takes the diagonal lines of one triangle only
        close([ours.RR, ours.LAM], theirs[::2])

    return Trial(
        lambda: cs.rqa(x, neighbours=count, convention="pyunicorn", **SHAPE),
        {
            "pyunicorn": lambda: with_pyunicorn(
                RecurrencePlot(x, local_recurrence_rate=share, **UNICORN)
            )
        },
        agree,
    )


@case("`rqa`, cross", "samples", 500, 2000)
def cross(size):
    x, y = inputs.series(size), inputs.series(size, member=1)

    def agree(ours, theirs):  # it has no lines for cross plots
        np.testing.assert_allclose(ours.RR, theirs, rtol=1e-4)

    return Trial(
        lambda: cs.rqa(x, cross=y, threshold=0.4, **SHAPE),
        {
            "pyunicorn": lambda: CrossRecurrencePlot(
                x, y, threshold=0.4, **UNICORN
            ).recurrence_rate()
        },
        agree,
    )


@case("`rqa`, joint", "samples", 500, 2000)
def joint(size):
    x = inputs.series(size)
    y = x + 0.1 * inputs.series(size, "noise")
    both = {name: (UNICORN[name],) * 2 for name in ("dim", "tau", "metric")}

    def peer():
        return with_pyunicorn(JointRecurrencePlot(x, y, threshold=(0.4, 0.4), **UNICORN | both))

    return Trial(
        lambda: cs.rqa(x, joint=y, threshold=0.4, convention="pyunicorn", **SHAPE),
        {"pyunicorn": peer},
        roughly,
    )


@case("`rqa`, windows of 500, step 100", "samples", 2000, 20_000)
def windows(size):
    x = inputs.series(size)
    return Trial(
        lambda: cs.rqa(x, threshold=0.4, window=500, step=100, convention="accrqa", **SHAPE),
        {"AccRQA": lambda: [with_accrqa(x[k : k + 500], 0.4) for k in range(0, size - 499, 100)]},
        as_accrqa,
    )


@case("`rqa`, everything estimated", "samples", 1000, 10_000)
def defaults(size):
    x = inputs.series(size)
    return Trial(lambda: cs.rqa(x))


@case("`rqa`, windows of 500, everything estimated", "samples", 2000, 20_000)
def default_windows(size):
    x = inputs.series(size)
    return Trial(lambda: cs.rqa(x, window=500))


@case("`choose_embedding`", "samples", 1000, 50_000)
def choose_embedding(size):
    x = inputs.series(size, "oversampled")
    return Trial(lambda: cs.choose_embedding(x))


@case("`recurrence_matrix`", "samples", 500, 2000)
def dense(size):
    x, distance = inputs.series(size), accrqa.accrqaDistance("euclidean")
    return Trial(
        lambda: cs.recurrence_matrix(x, threshold=0.4, **SHAPE),
        {"AccRQA": lambda: accrqa.RP(x, DELAY, EMBEDDING, 0.4, distance)},
        np.testing.assert_array_equal,
    )


def states(x):
    return np.lib.stride_tricks.sliding_window_view(x, (EMBEDDING - 1) * DELAY + 1)[:, ::DELAY]


@case("`recurrence_matrix`, sparse, rate 0.5%", "samples", 1000, 10_000)
def sparse(size):
    x = inputs.series(size)
    threshold = float(threshold_for(x, 0.005))

    def peer():
        pairs = KDTree(states(x)).query_pairs(threshold, output_type="ndarray").T
        upper = csr_array((np.ones(pairs.shape[1], bool), pairs), (len(states(x)),) * 2)
        return upper + upper.T

    def agree(ours, theirs):
        assert (ours != theirs).nnz == ours.diagonal().sum() == ours.shape[0]

    return Trial(
        lambda: cs.recurrence_matrix(x, threshold=threshold, sparse=True, **SHAPE),
        {"SciPy's KDTree": peer},
        agree,
    )


@case("`recurrence_matrix`, sparse, 20 neighbours", "samples", 1000, 10_000)
def sparse_neighbours(size):
    x = inputs.series(size)
    return Trial(
        lambda: cs.recurrence_matrix(x, neighbours=20, sparse=True, **SHAPE),
        {"SciPy's KDTree": lambda: KDTree(states(x)).query(states(x), 21)[1]},
        lambda ours, theirs: np.testing.assert_array_equal(ours.indices, np.sort(theirs).ravel()),
    )


@case("`recurrence_density`", "samples", 1000, 10_000)
def density(size):
    x = inputs.series(size)
    return Trial(lambda: cs.recurrence_density(x, threshold=0.4, **SHAPE))


def network_trial(x, **measures):
    """`measures` gives the peer's name for each of ours."""
    threshold, paths = float(threshold_for(x)), "average_path_length" in measures

    def peer():
        network = RecurrenceNetwork(x, threshold=threshold, **UNICORN)
        return [getattr(network, name)() for name in measures.values()]

    def agree(ours, theirs):
        for name, values in zip(measures, theirs, strict=True):
            close(ours[name], values)

    options = {"threshold": threshold, "paths": paths, "convention": "pyunicorn"} | SHAPE
    return Trial(lambda: cs.recurrence_network(x, **options), {"pyunicorn": peer}, agree)


NETWORK = {name: name for name in ("transitivity", "assortativity", "degree")}
NETWORK |= {"clustering": "global_clustering"}


@case("`recurrence_network`, rate 5%", "samples", 500, 2000)
def network(size):
    return (network_trial(inputs.series(size, kind), **NETWORK) for kind in KINDS)


@case("`recurrence_network` with paths", "samples", 500, 2000, large=False)
def network_paths(size):
    paths = {"average_path_length": "average_path_length"}
    return (network_trial(inputs.series(size, kind), **NETWORK | paths) for kind in KINDS)


@case("`distance_matrix`", "samples", 500, 2000)
def distances(size):
    x = inputs.series(size)
    return Trial(lambda: cs.distance_matrix(x, **SHAPE))


@case("`surrogates`, 39 twins", "samples", 1000, 10_000, large=False)
def twins(size):
    x = inputs.series(size)
    return Trial(lambda: cs.stats.surrogates(x, kind="twin", count=39, **SHAPE))


@case("`rqa_significance`, 39 phase surrogates", "samples", 500, 2000, large=False)
def significance(size):
    x = inputs.series(size)
    options = {"kind": "phase", "count": 39, "match_ends": False, "convention": "accrqa"}

    def peer():
        maker = Surrogates(np.tile(x, (39, 1)), silence_level=2)
        return np.vstack(
            [with_accrqa(each, 0.4) for each in (x, *maker.correlated_noise_surrogates())]
        )

    def agree(ours, theirs):
        close(ours.observed.sel(measure=ACCRQA_ORDER), theirs[0])
        np.testing.assert_allclose(ours.null.sel(measure="DET").mean(), theirs[1:, 0].mean(), 0.05)

    return Trial(
        lambda: cs.rqa_significance(x, threshold=0.4, **options, **SHAPE),
        {"pyunicorn and AccRQA": peer},
        agree,
    )


@case("`rqa_significance`, defaults", "samples", 500, 2000)
def default_significance(size):
    x = inputs.series(size)
    return Trial(lambda: cs.rqa_significance(x))


@case("`rqa_intervals`", "samples", 1000, 10_000)
def intervals(size):
    x = inputs.series(size)
    return Trial(lambda: cs.rqa_intervals(x, threshold=0.4, **SHAPE))
