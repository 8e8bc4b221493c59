"""How often `rqa_intervals` covers the mean of independent records.

`python tests/interval_coverage.py` prints the table in docs/recurrence.md.
"""

import numpy as np
from scipy import signal

import chaosep as cs

AVERAGES = ["RR", "DET", "L", "ENTR", "LAM", "TT", "Ventr", "W", "Wentr"]
NOISES = {"white noise": [1], "AR(1), 0.6": [1, -0.6], "AR(2), oscillating": [1, -1.5, 0.8]}
SYSTEMS = {  # with the interval and the variable
    "logistic": (cs.Logistic(), 1, 0),
    "Hénon": (cs.Henon(), 1, 0),
    "Lorenz": (cs.Lorenz(), 0.1, 0),
    "Rössler": (cs.Rossler(), 0.5, 0),
}
SHAPES = {  # embedding, delay, Theiler window and threshold
    "white noise": (2, 1, 2, 0.6),
    "AR(1), 0.6": (2, 1, 5, 0.5),
    "AR(2), oscillating": (3, 3, 10, 2.5),
    "logistic": (2, 1, 1, 0.06),
    "Hénon": (3, 1, 1, 0.4),
    "Lorenz": (3, 2, 10, 5.0),
    "Rössler": (3, 3, 10, 3.0),
}


def record(kind, samples, seed):
    if kind in NOISES:
        noise = np.random.default_rng(seed).normal(size=samples + 100)
        return signal.lfilter([1], NOISES[kind], noise)[100:]
    system, interval, variable = SYSTEMS[kind]
    run = cs.simulate(system, duration=samples * interval, interval=interval, seed=seed)
    return run.state.values[:samples, variable]


def shape(kind, fixed="threshold"):
    options = dict(zip(("embedding", "delay", "theiler", "threshold"), SHAPES[kind], strict=True))
    return options if fixed == "threshold" else options | {"threshold": None}


def covered(results):
    """For each of the averages: the intervals that cover the mean, and those that were given."""
    rows = [list(results[0].measure.values).index(name) for name in AVERAGES]
    estimate, low, high = (
        np.array([each[name].values[rows] for each in results])
        for name in ("estimate", "low", "high")
    )
    mean = np.ma.masked_invalid(estimate).mean(axis=0).filled(np.nan)
    return ((low <= mean) & (mean <= high)).sum(axis=0), np.isfinite(low).sum(axis=0)


def cells(results):
    """Percentages; a dash where most records get no interval."""
    counts = zip(*covered(results), strict=True)
    return [
        f"{100 * hit / given:.0f}" if 2 * given > len(results) else "–" for hit, given in counts
    ]


if __name__ == "__main__":
    print("| Series | Samples | Fixed |", " | ".join(AVERAGES), "|")
    print("|---|--:|---|" + "--:|" * len(AVERAGES))
    for kind in SHAPES:
        for samples in 1000, 4000:
            records = [record(kind, samples, seed) for seed in range(10_000, 10_500)]
            for fixed in "threshold", "rate":
                found = cells([cs.rqa_intervals(x, **shape(kind, fixed)) for x in records])
                print(f"| {kind} | {samples:,} | {fixed} |", " | ".join(found), "|", flush=True)
