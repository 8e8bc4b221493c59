"""The accuracy of `extract` with default options: `python -m benchmarks.accuracy`."""

import itertools
from multiprocessing import Pool

import numpy as np

import chaosep as cs
from benchmarks.measuring import threads
from chaosep.extraction.baselines import baseline
from chaosep.extraction.quality import best_linear_output, evaluate, signal_to_interference
from tests.chaotic_systems import HELD_OUT
from tests.mixtures import chaos, mixture

SEEDS = range(1000, 1012)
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

_NOISY = {"sensor_noise": 0.1}
SENSORS = {
    "10% noise": _NOISY,
    "and a random walk of three times the size": _NOISY | {"drift": 3},
    "and 12 spikes": _NOISY | {"spikes": 12},
    "and bursts over a tenth": _NOISY | {"bursts": 0.1},
    "Delays of up to 4 samples": {"delay": 4},
    "Low-pass filters": {"smoothing": 0.8},
    "Delays, and 3% noise": {"delay": 4, "sensor_noise": 0.03},
}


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


def sensor_trial(number, options):
    """The SIR of each method; with dirt, that of its weights on the mixtures without it."""
    source = list(HELD_OUT.values())[number].record(5000, 25, seed=number)[:, number % 2]
    mixed = cs.mix(source, noise="coloured", channels=4, noises=2, seed=1000 + number, **options)
    data = mixed.mixtures
    with threads(1):
        results = [
            cs.extract(data, test=False),
            baseline(data, "ica", 0),
            baseline(data, "amuse", 0),
        ]
        if "dirt" not in mixed:
            results.append(cs.extract(data, taps="auto", test=False))
    name = "direction_sir" if "dirt" in mixed else "sir"
    return [evaluate(each, mixed)[name].item() for each in results]


def sensors(pool):
    print('| Sensors | `extract` | ICA | AMUSE | `taps="auto"` |\n|---|--:|--:|--:|--:|')
    for label, options in SENSORS.items():
        found = pool.starmap(sensor_trial, [(number, options) for number in range(0, 21, 2)])
        cells = [f"{each:.0f} dB" for each in np.median(found, axis=0)] + [""]
        print(f"| {label} | {' | '.join(cells[:4])} |", flush=True)


if __name__ == "__main__":
    with Pool() as workers:
        sensors(workers)
        main(workers)
