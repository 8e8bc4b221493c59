"""What `denoise` gains on held-out systems: `python -m benchmarks.denoising_accuracy`.

Name any of `headline`, `conditions` and `impostors` to get those tables alone.
"""

import sys
import time

import numpy as np

import chaosep as cs
from benchmarks.measuring import threads
from tests import impostors
from tests.chaotic_systems import HELD_OUT
from tests.extraction.noisy_series import best_linear, decibels, with_noise

FLOWS = [system for system in HELD_OUT.values() if system.step]
MAPS = [system for system in HELD_OUT.values() if not system.step]
SOME_FLOWS = FLOWS[::3]
KINDS = ("white", "own")
CONDITIONS = {
    "Flows at 0 dB": (SOME_FLOWS, {"level": 0}),
    "Flows at 20 dB": (SOME_FLOWS, {"level": 20}),
    "Flows at 40 dB": (SOME_FLOWS, {"level": 40}),
    "10 samples a period": (SOME_FLOWS, {"per_period": 10}),
    "200 samples a period": (SOME_FLOWS, {"per_period": 200}),
    "2,000 samples": (SOME_FLOWS, {"samples": 2000}),
    "2,000 samples at 40 dB": (SOME_FLOWS, {"samples": 2000, "level": 40}),
    "Maps, 5,000 samples": (MAPS, {"samples": 5000}),
}
IMPOSTOR_SEEDS, IMPOSTOR_SAMPLES = range(100, 108), 5000


def series(systems, samples=10_000, per_period=25):
    """One variable of each system, taken in turn."""
    for k, system in enumerate(systems):
        record = system.record(samples, per_period).values.reshape(samples, -1)
        yield record[:, k % record.shape[1]]


def gains(systems, kind, level=10, **sampling):
    """Over the noisy series and over the best linear filter, in dB; and CPU seconds."""
    rows = []
    for seed, clean in enumerate(series(systems, **sampling)):
        noisy = with_noise(clean, kind, level, seed)
        start = time.process_time()
        reached = decibels(clean, cs.denoise(noisy).values)
        seconds = time.process_time() - start
        rows.append((reached - level, reached - best_linear(clean, noisy), seconds))
    return np.transpose(rows)


def headline():
    print("| Noise | Gain | Least gain | Over the best filter | Its quartiles | Seconds |")
    print("|---|--:|--:|--:|--:|--:|")
    for kind in KINDS:
        gain, over, seconds = gains(FLOWS, kind)
        low, median, high = np.quantile(over, [0.25, 0.5, 0.75])
        print(
            f"| {kind} | {np.median(gain):.1f} | {gain.min():.1f} | {median:.1f} | "
            f"{low:.1f}, {high:.1f} | {np.median(seconds):.1f} |",
            flush=True,
        )
    kept = [decibels(clean, cs.denoise(clean).values) for clean in series(SOME_FLOWS)]
    print(f"\nClean flows change by {-np.median(kept):.0f} dB, and {-min(kept):.0f} dB at most.")


def conditions():
    print("| Case | White: gain | Least | Over the filter | Own: gain | Least | Over the filter |")
    print("|---|" + "--:|" * 6)
    for name, (systems, options) in CONDITIONS.items():
        cells = []
        for kind in KINDS:
            gain, over, _ = gains(systems, kind, **options)
            cells += [f"{each:.1f}" for each in (np.median(gain), gain.min(), np.median(over))]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def impostor_table():
    print("| Kind | Unchanged | Most removed, dB | Called chaotic only after denoising |")
    print("|---|--:|--:|--:|")
    for name in impostors.KINDS:
        drawn = [impostors.draw(name, IMPOSTOR_SAMPLES, seed) for seed in IMPOSTOR_SEEDS]
        changed = [(x, y) for x in drawn if (y := cs.denoise(x)).removed_share]
        made = sum(is_chaotic(after) and not is_chaotic(before) for before, after in changed)
        most = f"{10 * np.log10(max(y.removed_share for _, y in changed)):.0f}" if changed else ""
        print(f"| {name} | {len(drawn) - len(changed)} | {most} | {made} |", flush=True)


def is_chaotic(x):
    return cs.diagnose(x).attrs["verdict"] == "chaotic"


TABLES = {"headline": headline, "conditions": conditions, "impostors": impostor_table}

if __name__ == "__main__":
    with threads(1):
        for name in sys.argv[1:] or TABLES:
            TABLES[name]()
            print()
