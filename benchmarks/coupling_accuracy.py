"""The error rates of `coupling` with default options: `python -m benchmarks.coupling_accuracy`.

Name any of `unrelated`, `copies`, `driven` and `development` to get those tables alone.
"""

import itertools
import sys
import zlib
from collections import Counter

import numpy as np

import chaosep as cs
from benchmarks.measuring import threads
from tests.coupling.coupled_pairs import (
    DEVELOPMENT,
    HELD_OUT,
    alone,
    coloured,
    cycle,
    labels,
    observed,
)

LEVEL = 0.05
LENGTHS = (500, 2000, 10_000)
UNRELATED_TRIALS = (20, 12, 4)  # for each length and kind of series
STRENGTHS = (0.2, 0.5, 0.9)
NOISES = ((0, 0), (0.3, 0.02), (0.02, 0.3), (0.1, 0.1))  # of the driver and of the response
COPY_NOISE = 0.2

MAPS = [alone(HELD_OUT[name]) for name in ("Ricker, Ricker", "tent, sine map")]
FLOWS = [alone(HELD_OUT[k]) for k in ("Chen, Lorenz", "Rucklidge, Lorenz", "Halvorsen, Rucklidge")]
SLOW = [alone(HELD_OUT["jerk, fast Chen"])]
NOISE = [coloured(0), coloured(0.8), coloured(0.97)]
UNRELATED = {
    "Chaotic maps": MAPS,
    "Chaotic flows": FLOWS,
    "A slow flow, 7 turns in 500 samples": SLOW,
    "White and coloured noise": NOISE,
    "Random walks, and nearly so": [coloured(0.995), coloured(1)],
    "Equal cycles, exact": [cycle(31.7), cycle(12, sharpness=2)],
    "Equal cycles, observation noise": [cycle(31.7, 0.3), cycle(64, 0.05, sharpness=3)],
    "Equal cycles, phase noise": [cycle(18, 0.1, 0.02), cycle(43, 0, 0.1), cycle(30, 0.02, 0.004)],
    "Categories": [
        lambda *given: labels(NOISE[1](*given)),
        lambda *given: labels(FLOWS[0](*given)),
    ],
}
COPIES = {"x": lambda x: x, "−x": np.negative, "x²": np.square}


def generator_for(name):
    return np.random.default_rng(zlib.crc32(name.encode()))


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def head(*titles):
    print()
    row(*titles)
    print("|---" + "|--:" * (len(titles) - 1) + "|")


def shares(counts, *keys):
    return [f"{counts[key] / counts['pairs']:.0%}" for key in keys]


def unrelated():
    head("Unrelated", "Pairs", "p < 0.05", "Any direction")
    total = Counter()
    for name, kinds in UNRELATED.items():
        generator, counts = generator_for(name), Counter()
        for series, samples in itertools.product(kinds, np.repeat(LENGTHS, UNRELATED_TRIALS)):
            result = cs.coupling(series(samples, generator), series(samples, generator))
            is_directed = result.attrs["direction"] != "undecided"
            counts.update(pairs=1, found=int(result.p_value < LEVEL), directed=int(is_directed))
        row(name, counts["pairs"], counts["found"], counts["directed"])
        total += counts
    row("All", total["pairs"], total["found"], total["directed"])


def tally(counts, x, y, truth, generator):
    """Of a pair that is passed in either order. Returns the lag by which y follows x."""
    is_swapped = generator.random() < 0.5
    result = cs.coupling(y, x) if is_swapped else cs.coupling(x, y)
    way = result.attrs["direction"]
    if is_swapped:
        way = {"x_to_y": "y_to_x", "y_to_x": "x_to_y"}.get(way, way)
    counts.update([way if way == "undecided" else "right" if way == truth else "wrong"])
    counts.update(pairs=1, found=int(result.p_value < LEVEL))
    return -result.best_lag.item() if is_swapped else result.best_lag.item()


def copies():
    head("y is a delayed, noisy", "Pairs", "p < 0.05", "Exact lag", "Wrong direction")
    for name, image in COPIES.items():
        generator, counts = generator_for(name), Counter()
        for series, samples in itertools.product(MAPS + FLOWS + SLOW + NOISE, LENGTHS * 2):
            delay = int(generator.integers(1, 40))
            x = series(samples + delay, generator)
            y = observed(image(x[:samples]), COPY_NOISE, generator)
            counts["exact"] += tally(counts, x[delay:], y, "x_to_y", generator) == delay
        row(name, counts["pairs"], *shares(counts, "found", "exact", "wrong"))


def driven(systems=HELD_OUT):
    head("Driver, response", "Pairs", "p < 0.05", "Right", "Undecided", "Wrong")
    by_length, mutual = {samples: Counter() for samples in LENGTHS}, Counter()

    def trial(counts, pair, samples, strengths, noises, generator):
        series = zip(pair(samples, generator, *strengths), noises, strict=True)
        x, y = (observed(each, noise, generator) for each, noise in series)
        tally(counts, x, y, "both" if strengths[1] else "x_to_y", generator)

    def report(name, counts):
        row(name, counts["pairs"], *shares(counts, "found", "right", "undecided", "wrong"))

    for name, pair in systems.items():
        generator, own = generator_for(name), {samples: Counter() for samples in LENGTHS}
        for samples, noises in itertools.product(LENGTHS, NOISES):
            for strength in STRENGTHS:
                trial(own[samples], pair, samples, (strength, 0.0), noises, generator)
            trial(mutual, pair, samples, (0.3, 0.3), noises, generator)
        report(name, sum(own.values(), Counter()))
        by_length = {samples: by_length[samples] + own[samples] for samples in LENGTHS}
    for samples, counts in by_length.items():
        report(f"All, {samples:,} samples", counts)
    report("All, coupled both ways", mutual)


TABLES = {"unrelated": unrelated, "copies": copies, "driven": driven}

if __name__ == "__main__":
    with threads(1):
        for table in sys.argv[1:] or TABLES:
            driven(DEVELOPMENT) if table == "development" else TABLES[table]()
