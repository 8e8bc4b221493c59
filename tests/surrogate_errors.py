"""How often tests against surrogates reject, where they should and where they should not.

`python tests/surrogate_errors.py` prints the tables of docs/significance.md.
"""

import numpy as np
from interval_coverage import record

import chaosep as cs

SAMPLES, LEVEL = 1000, 0.05
MEASURES = ["DET", "L", "Lmax", "LAM"]


def cycle(seed, noise=0.2, period=20.37, overtone=0.0):
    generator = np.random.default_rng(seed)
    phase = 2 * np.pi * (np.arange(SAMPLES) / period + generator.random())
    return np.sin(phase) + overtone * np.sin(2 * phase) + noise * generator.normal(size=SAMPLES)


def doubled_cycle(seed):
    run = cs.simulate(cs.Rossler(c=3.5), duration=SAMPLES, interval=0.5, seed=seed)
    return run.state.values[-SAMPLES:, 0]


def noisy(x, seed, share):
    return x + share * x.std() * np.random.default_rng([seed, 1]).normal(size=len(x))


def driven_maps(seed, coupling):
    """A Hénon map, and one that it drives."""
    x, y = np.zeros((2, SAMPLES + 100))
    x[:2], y[:2] = np.random.default_rng(seed).uniform(0, 0.1, (2, 2))
    for t in range(1, len(x) - 1):
        x[t + 1] = 1.4 - x[t] ** 2 + 0.3 * x[t - 1]
        y[t + 1] = 1.4 - (coupling * x[t] + (1 - coupling) * y[t]) * y[t] + 0.3 * y[t - 1]
    return x[100:], y[100:]


def of_kind(kind):
    return lambda seed: record(kind, SAMPLES, seed)


def unrelated(make):
    return lambda seed: (make(2 * seed), make(2 * seed + 1))


PAIRS = {
    **{
        f"Unrelated: {k}": unrelated(of_kind(k))
        for k in ("AR(1), 0.6", "Hénon", "Lorenz", "Rössler")
    },
    "Unrelated: noisy sines of one period": unrelated(cycle),
    "Hénon maps, coupled at 0.2": lambda seed: driven_maps(seed, 0.2),
    "Hénon maps, coupled at 0.4": lambda seed: driven_maps(seed, 0.4),
}
SINGLES = {
    "Sine, noise 0.01": lambda seed: cycle(seed, 0.01, 8.31),
    "Sine, noise 0.2": cycle,
    "Sine with an overtone, noise 0.5": lambda seed: cycle(seed, 0.5, 31.7, 0.6),
    "Rössler of period two, 5% noise": lambda seed: noisy(doubled_cycle(seed), seed, 0.05),
    "Chaotic Rössler": of_kind("Rössler"),
    "Chaotic Rössler, 20% noise": lambda seed: noisy(record("Rössler", SAMPLES, seed), seed, 0.2),
}


def rejects(x, seed, **options):
    test = cs.rqa_significance(x, count=19, alternative="greater", seed=seed, **options)
    return test.p_value <= LEVEL


def of_pair(make, seed):
    x, y = make(seed)
    return [rejects(x, seed, joint=y, **kind).sel(measure="RR") for kind in ({"kind": "twin"}, {})]


def of_single(make, seed, kinds=("periodic", "pseudo_periodic")):
    return np.ravel([rejects(make(seed), seed, kind=kind).sel(measure=MEASURES) for kind in kinds])


def print_rows(test, series, seeds):
    for name, make in series.items():
        shares = np.mean([test(make, seed) for seed in seeds], axis=0)
        print(f"| {name} |", " | ".join(f"{100 * each:.0f}" for each in shares), "|", flush=True)


if __name__ == "__main__":
    print_rows(of_pair, PAIRS, range(10_000, 10_200))
    print_rows(of_single, SINGLES, range(10_000, 10_100))
