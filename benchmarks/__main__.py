"""Time chaosep beside its peers: `python -m benchmarks [SUITE …]`. Prints Markdown tables."""

import importlib
import platform
import sys

from benchmarks.timing import readable, threads

SUITES = ("simulators", "ica", "recurrence", "sweeps")

print(f"Python {platform.python_version()} on {platform.machine()}")
for suite in sys.argv[1:] or SUITES:
    if suite not in SUITES:
        sys.exit(f"choose from {SUITES}")
    module = importlib.import_module(f"benchmarks.{suite}")
    print(f"\n| {suite} | chaosep | {module.PEER} | Ratio | Target |\n|---|--:|--:|--:|--:|")
    with threads(1):
        for work, ours, theirs, target in module.run():
            verdict = "" if theirs / ours >= target else " (missed)"
            times = f"{readable(ours)} | {readable(theirs)} | {theirs / ours:.3g}"
            print(f"| {work} | {times} | {target:.3g}{verdict} |", flush=True)
