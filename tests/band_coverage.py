"""How often the bands of `rqa` cover the mean over windows of one long stationary record.

`python tests/band_coverage.py` prints the table in docs/windows.md.
"""

import numpy as np
from interval_coverage import AVERAGES, record, shape

import chaosep as cs

WINDOWS = 400
THRESHOLDS = {
    "shared": {},
    "rate in each": {"per_window": True},
    "0.5 σ in each": {"per_window": True, "threshold_std": 0.5},
}


def coverage(kind, window, windows, **options):
    """For each average, the share of the bands that cover; NaN if most windows have none."""
    x = record(kind, window * windows, seed=20_000)
    result = cs.rqa(x, window=window, step=window, intervals=True, **shape(kind, "rate") | options)
    shares = {}
    for name in AVERAGES:
        low, mean, high = result[f"{name}_low"], result[name].mean(), result[f"{name}_high"]
        given, hits = int(low.count()), int(((low <= mean) & (mean <= high)).sum())
        shares[name] = hits / given if 2 * given > windows else np.nan
    return shares


if __name__ == "__main__":
    print("| Series | Window | Threshold |", " | ".join(AVERAGES), "|")
    print("|---|--:|---|" + "--:|" * len(AVERAGES))
    for kind, window in ("AR(1), 0.6", 500), ("Hénon", 500), ("Lorenz", 1000), ("Rössler", 1000):
        for name, options in THRESHOLDS.items():
            shares = coverage(kind, window, WINDOWS, **options).values()
            cells = ("–" if np.isnan(each) else f"{100 * each:.0f}" for each in shares)
            print(f"| {kind} | {window:,} | {name} |", " | ".join(cells), "|", flush=True)
