"""What a benchmark is: one feature at several sizes, beside the peers that have it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from benchmarks.measuring import Command, measure, threads

CASES = []


def close(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=1e-6, atol=1e-9)


@dataclass
class Trial:
    """Calls or commands that do the same work. `agree(ours, theirs)` raises if they differ."""

    ours: Any
    peers: dict[str, Any] = field(default_factory=dict)
    agree: Callable[[Any, Any], None] = close

    def row(self):
        ours = measure(self.ours)
        row = {"seconds": ours.seconds, "megabytes": ours.megabytes, "ratio": math.inf}
        for name, work in self.peers.items():
            theirs = measure(work)
            self.agree(ours.result, theirs.result)
            if (ratio := theirs.seconds / ours.seconds) < row["ratio"]:
                row |= {"peer": name, "ratio": ratio, "peer_megabytes": theirs.megabytes}
        return row


@dataclass
class Case:
    suite: str
    feature: str
    unit: str
    sizes: dict[str, int]
    prepare: Callable[[int], Any]  # gives a trial, or several of which the worst ratio counts
    threads: int

    def trials(self, size):
        prepared = self.prepare(size)
        return [prepared] if isinstance(prepared, Trial) else prepared

    def rows(self, scales):
        wanted = {scale: size for scale, size in self.sizes.items() if scale in scales}
        with threads(self.threads):
            if wanted:  # compiles and imports, which have benchmarks of their own
                work = next(iter(self.trials(min(self.sizes.values())))).ours
                if not isinstance(work, Command):
                    work()
            for scale, size in wanted.items():
                rows = [trial.row() for trial in self.trials(size)]
                worst = min(rows, key=lambda row: row["ratio"])
                names = {"suite": self.suite, "feature": self.feature, "unit": self.unit}
                yield names | {"scale": scale, "size": size} | worst


def case(feature, unit, small=None, usual=None, large=True, threads=1):
    """Register a function of the size. The large size is ten times the usual one."""
    sizes = {"small": small, "usual": usual, "large": large and usual and 10 * usual}

    def register(prepare):
        suite = prepare.__module__.rpartition(".")[2]
        given = {scale: size for scale, size in sizes.items() if size}
        CASES.append(Case(suite, feature, unit, given, prepare, threads))
        return prepare

    return register
