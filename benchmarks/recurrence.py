"""All of `rqa`'s measures against AccRQA's diagonal and vertical ones, on the CPU."""

import itertools

import accrqa
import numpy as np
import xarray as xr

import chaosep as cs
from benchmarks.timing import threads, timed

PEER = "AccRQA"
DELAY = 2
_PEERS_ORDER = (("DET", "L", "Lmax", "ENTR", "RR"), ("LAM", "TT", "Vmax", "Ventr"))


def series(kind, size, seed=0):
    if kind == "noise":
        return np.random.default_rng(seed).normal(size=size)
    return (
        cs.simulate(cs.Lorenz(), duration=size / 20, interval=0.05, seed=seed)
        .state.values[:, 0]
        .copy()
    )


def peer(x, embedding, norm, thresholds):
    distance = accrqa.accrqaDistance({"max": "maximal"}.get(norm, norm))
    options = {"comp_platform": accrqa.accrqaCompPlatform("cpu"), "tidy_data": False}
    arguments = x, DELAY, embedding, 2, np.atleast_1d(thresholds), distance
    return [
        count(*arguments, **options).reshape(np.size(thresholds), -1)
        for count in (accrqa.DET, accrqa.LAM)
    ]


def compare(batch, embedding, norm, rates):
    shape = {"embedding": embedding, "delay": DELAY, "norm": norm, "convention": "accrqa"}
    thresholds = cs.rqa(batch[0][:10_000], rate=rates, **shape).threshold.values * (1 + 1e-9)
    data = batch[0] if len(batch) == 1 else xr.DataArray(np.array(batch), dims=["series", "time"])
    found, ours = timed(lambda: cs.rqa(data, threshold=thresholds, **shape))
    expected, theirs = timed(lambda: [peer(x, embedding, norm, thresholds) for x in batch])
    for kind, names in enumerate(_PEERS_ORDER):
        for column, name in enumerate(names):
            values = np.ravel([each[kind][:, column] for each in expected])
            np.testing.assert_allclose(found[name].values.ravel(), values, rtol=1e-9, atol=1e-9)
    return ours, theirs


def worst(size, cases):
    """The case with the smallest ratio."""
    results = {case: compare([series(case[0], size)], *case[1:]) for case in cases}
    case = min(results, key=lambda case: results[case][1] / results[case][0])
    return "{}, embedding {}, {}, rate {}".format(*case), *results[case]


def run():
    grid = list(
        itertools.product(["noise", "chaos"], [2, 5, 10], ["euclidean", "max"], [0.005, 0.1])
    )
    for count in 1, 2:
        with threads(count):
            label = f"{count} thread{'s' * (count - 1)}"
            case, *times = worst(10_000, grid)
            yield f"10,000 points, {label}, worst of {len(grid)} ({case})", *times, 10
            case, *times = worst(
                100_000, [("noise", 2, "max", 0.1), ("chaos", 5, "euclidean", 0.02)]
            )
            yield f"100,000 points, {label}, worst of 2 ({case})", *times, 10
            for kind in "noise", "chaos":
                batch = [series(kind, 1000, seed) for seed in range(180)]
                yield (
                    f"180 × 1,000 points, {label}, {kind}",
                    *compare(batch, 3, "euclidean", 0.05),
                    10,
                )
                yield f"1,000 points, {label}, {kind}", *compare(batch[:1], 3, "euclidean", 0.05), 2
                rates = np.linspace(0.005, 0.1, 20)
                times = compare([series(kind, 10_000)], 3, "euclidean", rates)
                yield f"20 thresholds, {label}, {kind}", *times, 15

    for size, kind in itertools.product([1000, 10_000, 100_000], ["noise", "chaos"]):
        x, shape = series(kind, size), {"embedding": 3, "delay": DELAY}
        result, by_rate = timed(lambda x=x, shape=shape: cs.rqa(x, rate=0.05, **shape))
        shape["threshold"] = float(result.threshold)
        by_threshold = timed(lambda x=x, shape=shape: cs.rqa(x, **shape))[1]
        yield (
            f"A rate against our own threshold, {size:,} points, {kind}",
            by_rate,
            by_threshold,
            0.5,
        )
