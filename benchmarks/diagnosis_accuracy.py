"""How often `diagnose` is right, on systems that took no part in its development.

`python -m benchmarks.diagnosis_accuracy` prints the tables of docs/diagnosis.md.
"""

import collections
import importlib.util
import warnings
from multiprocessing import Pool
from pathlib import Path

import neurokit2
import numpy as np

import chaosep as cs
from benchmarks.measuring import threads
from tests import impostors
from tests.chaotic_systems import HELD_OUT

# Samples, samples in a period, noise, and whether the peers run too.
CONDITIONS = [
    (10_000, 25, 0, True),
    (10_000, 25, 0.05, True),
    (10_000, 10, 0, False),
    (10_000, 60, 0.02, False),
    (2500, 25, 0.02, False),
]
SEEDS = range(3000, 3012)


def nolds_measures():
    """The package's own `__init__` fails on Python 3.11."""
    file = Path(importlib.util.find_spec("nolds").origin).with_name("measures.py")
    spec = importlib.util.spec_from_file_location("measures", file)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def peers(x):
    """nolds with its defaults; NeuroKit2, which has none that suit, with our embedding."""
    choice = cs.choose_embedding(x)
    delay, dimension = int(choice.delay), max(int(choice.embedding), 2)
    with warnings.catch_warnings(action="ignore"):
        return (
            nolds_measures().lyap_r(x),
            neurokit2.complexity_lyapunov(x, delay=delay, dimension=dimension)[0],
        )


def chaos_trials(number):
    """For each condition, one of the system's variables: the exponents over the true one."""
    known, rows = list(HELD_OUT.values())[number], []
    for k, (samples, per_period, noise, with_peers) in enumerate(CONDITIONS):
        state = known.record(samples, per_period, seed=k)
        x = state.values[:, (number + k) % state.shape[1]]
        x = x + noise * x.std() * np.random.default_rng([number, k]).normal(size=len(x))
        with threads(1):
            found = cs.diagnose(x)
            others = peers(x) if with_peers else (np.nan, np.nan)
        rates = found.lyapunov, found.lyapunov_low, found.lyapunov_high, *others
        rows.append(np.array(rates) / (known.exponent * float(state.time[1] - state.time[0])))
    return rows


def impostor_trial(name, seed):
    with threads(1):
        return cs.diagnose(impostors.draw(name, 10_000, seed)).attrs["verdict"]


def main(pool):
    print("| Samples | In a period | Noise | Chaotic | Error | In range | nolds | NeuroKit2 |")
    print("|--:" * 8 + "|")
    ratios = np.array(pool.map(chaos_trials, range(len(HELD_OUT)), 1))
    for (samples, per_period, noise, _), part in zip(
        CONDITIONS, ratios.swapaxes(0, 1), strict=True
    ):
        ours, low, high, *others = part.T
        called = np.isfinite(ours)
        # A record that was not called chaotic counts as an endless error.
        errors = [np.median(np.where(called, abs(ours - 1), np.inf))]
        errors += [np.median(abs(each - 1)) for each in others]
        shares = (
            noise,
            called.mean(),
            errors[0],
            ((low < 1) & (high > 1))[called].mean(),
            *errors[1:],
        )
        cells = " | ".join(f"{each:.0%}".replace("nan%", "") for each in shares)
        print(f"| {samples:,} | {per_period} | {cells} |", flush=True)

    verdicts = "chaotic", "regular", "noise", "undecided"
    print(f"\n| Not chaos | {' | '.join(verdicts)} |\n|---|--:|--:|--:|--:|")
    for name in impostors.KINDS:
        counts = collections.Counter(pool.starmap(impostor_trial, [(name, s) for s in SEEDS]))
        print(
            f"| {name} | {' | '.join(str(counts[each] or '') for each in verdicts)} |", flush=True
        )


if __name__ == "__main__":
    with Pool() as workers:
        main(workers)
