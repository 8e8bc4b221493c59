"""The five scores of an output. For each but the mutual information, more is better."""

from collections.abc import Sequence

import numpy as np

from chaosep.arrays import Array
from chaosep.extraction.information import mutual_information
from chaosep.extraction.options import Score, ScoreOptions
from chaosep.recurrence.conventions import CONVENTIONS
from chaosep.recurrence.embedding import embed
from chaosep.recurrence.measures import banded_determinism, summary
from chaosep.recurrence.plot import Pairs, Plot
from chaosep.recurrence.tally import Counting, tallies
from chaosep.work import Work

SCORES: dict[Score, str] = {
    "determinism": "banded determinism",
    "longest_line": "longest diagonal line",
    "entropy": "entropy of diagonal line lengths",
    "kurtosis": "absolute fourth cumulant",
    "mutual_information": "mutual information of the two outputs, in nats",
}
RECURRENCE_SCORES: tuple[Score, ...] = ("determinism", "longest_line", "entropy")
_COUNTING = Counting(CONVENTIONS["crptoolbox"], theiler=1, only_diagonals=True)


def scores(
    output: Array, other: Array, names: Sequence[Score], options: ScoreOptions, work: Work
) -> list[float]:
    """Score a centred output. Only the mutual information looks at the `other` one."""
    found: dict[Score, float] = {}
    if any(name in RECURRENCE_SCORES for name in names):
        pairs = Pairs(embed(output[:, None], options.embedding, options.delay), None, options.norm)
        plot = Plot(pairs, np.array([[_COUNTING.convention.radius(options.threshold)]]))
        lines = next(tallies(plot, _COUNTING, work)).diagonal[0]
        *_, found["longest_line"], found["entropy"] = summary(lines, options.min_line)
        found["determinism"] = banded_determinism(lines, options.band)
    if "kurtosis" in names:
        power = output * output
        found["kurtosis"] = abs(power @ power / len(power) - 3 * power.mean() ** 2)
    if "mutual_information" in names:
        found["mutual_information"] = mutual_information(output, other)
    # A plot without lines has none of the structure that the scores reward.
    return [0.0 if np.isnan(found[name]) else found[name] for name in names]
