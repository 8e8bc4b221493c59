"""The accuracy of `extract` with default options: `python -m benchmarks.accuracy`."""

import itertools
from multiprocessing import Pool

import numpy as np

import chaosep as cs
from benchmarks.measuring import threads
from chaosep.extraction.quality import best_linear_output, signal_to_interference
from tests.mixtures import chaos, mixture

SEEDS = range(1000, 1040)
FLOWS = ("lorenz", "rossler")
NOISES = ("own", "white")
SQUARE = [
    *itertools.product(FLOWS, NOISES, [(2, 1000), (4, 2000), (8, 5000)]),
    *itertools.product(
        ["logistic", "henon", "oversampled", "coarse", "spiky"], ["own"], [(4, 3000)]
    ),
]
IMPERFECT = {
    "3 sources, 2 sensors": (2, {"channels": 2}),
    "6 sources, 4 sensors": (5, {"channels": 4}),
    **{f"4 sensors, {share:.0%} noise": (3, {"sensor_noise": share}) for share in (0.01, 0.1, 0.3)},
}
NOTHING = [
    ["white"] * 3,
    ["red"] * 3,
    ["own"] * 3,
    ["walk"] * 3,
    ["drift", "walk", "white"],
    ["hum", "buzz", "red"],
]


def trial(name, samples, noises, seed, options, test):
    source = chaos(name, samples, seed)
    mixed = mixture(source, noises, seed, **options)
    with threads(1):
        result = cs.extract(mixed, test=test)
    best = signal_to_interference(best_linear_output(mixed, source), source)
    return signal_to_interference(result.sources.values[:, 0], source), best, result.p_value.item()


def main(pool):
    def trials(name, samples, noises, options, test=True):
        return np.transpose(
            pool.starmap(trial, [(name, samples, noises, seed, options, test) for seed in SEEDS])
        )

    print(
        "| Source | Noises | Size | Median SIR | 5th percentile | p < 0.05 |\n"
        "|---|---|---|--:|--:|--:|"
    )
    for name, noise, (channels, samples) in SQUARE:
        found, _, p = trials(name, samples, [noise] * (channels - 1), {})
        median, low = np.percentile(found, [50, 5])
        figures = f"{median:.0f} dB | {low:.0f} dB | {np.mean(p < 0.05):.0%}"
        print(f"| {name} | {noise} | {channels} × {samples:,} | {figures} |", flush=True)

    columns = list(itertools.product(FLOWS, NOISES))
    print(f"\n| Median shortfall | {' | '.join(map(', '.join, columns))} |\n|---|--:|--:|--:|--:|")
    for label, (count, options) in IMPERFECT.items():
        results = (
            trials(name, 2000, [noise] * count, options, test=False) for name, noise in columns
        )
        cells = " | ".join(f"{np.median(best - found):.1f} dB" for found, best, _ in results)
        print(f"| {label} | {cells} |", flush=True)

    print("\n| Without a source | p < 0.05 |\n|---|--:|")
    for noises in NOTHING:
        p = trials("lorenz", 2000, noises, {"include": False})[2]
        print(f"| {', '.join(noises)} | {np.mean(p < 0.05):.0%} |", flush=True)


if __name__ == "__main__":
    with Pool() as workers:
        main(workers)
