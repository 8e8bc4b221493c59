"""The neighbour method: the direction whose analogues stay closest outside the matched stretch.

A deterministic source goes on as it did when its past was alike, and noise does not. So the
covariance of the channels' departures from the analogues is smallest along the source. Its smallest
eigenvector gives a cleaner output, that gives better analogues, and so on.
"""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from chaosep.arrays import Array
from chaosep.extraction.analogues import (
    HORIZONS,
    Analogues,
    Effort,
    embeddings_for,
    repeat_time,
)
from chaosep.extraction.starts import starting_directions
from chaosep.recurrence.embedding import Embedding

_SIFT, _CLIMB, _POLISH = Effort(400, 2000, (2, 4, 8)), Effort(1000, 5000), Effort(4000, 20_000)
_CLIMBED_STARTS = 4
_SAME, _OTHER = 0.9, 0.5  # correlations of two outputs


@dataclass(frozen=True)
class Candidate:
    """A unit direction among white channels, with its `Analogues.gain` in its best embedding."""

    direction: Array
    embedding: Embedding
    gain: float


def assess(white: Array, direction: Array, effort: Effort = _CLIMB) -> Candidate:
    series = white @ direction
    period = repeat_time(series)
    tried = embeddings_for(series, effort.dimensions)
    gains = {each: Analogues(series, each, effort).gain(period) for each in tried}
    best = max(gains, key=gains.__getitem__)
    return Candidate(direction, best, gains[best])


def find_sources(white: Array, count: int) -> tuple[list[Candidate], list[Candidate]]:
    """The best sources by deflation, best first, and the starts that led to none of them."""
    found: list[Candidate] = []
    for _ in range(count):
        taken = np.reshape([each.direction for each in found], (-1, white.shape[1]))
        frame = scipy.linalg.null_space(taken) if found else np.eye(white.shape[1])
        best, starts = (_lifted(each, frame) for each in _search(white @ frame))
        # Sources correlate a little by chance, so the last digits are found without the frame.
        polished = _climb(white, best[0], _POLISH, (True, False), tolerance=1e-3, steps=5)
        is_same = abs(polished @ best[0].direction) > _SAME or not found
        is_new = (np.abs(taken @ polished) < _OTHER / 2).all()
        found.append(assess(white, polished) if is_same and is_new else best[0])
    others = _distinct(found + starts, _OTHER)[count:]
    return sorted(found, key=lambda each: -each.gain), others


def _search(white: Array) -> tuple[list[Candidate], list[Candidate]]:
    """Climb from the most promising starts. Returns the summits and the starts, best first."""
    directions = starting_directions(white) if white.shape[1] > 1 else np.ones((1, 1))
    starts = sorted(
        (assess(white, each, _SIFT) for each in directions), key=lambda each: -each.gain
    )
    summits = [starts[0].direction] + [
        _climb(white, start, _CLIMB, (True,), tolerance=0.02, steps=12)
        for start in _distinct(starts, _SAME)[:_CLIMBED_STARTS]
    ]
    return sorted((assess(white, each) for each in summits), key=lambda each: -each.gain), starts


def _lifted(candidates: list[Candidate], frame: Array) -> list[Candidate]:
    return [replace(each, direction=frame @ each.direction) for each in candidates]


def _distinct(candidates: list[Candidate], correlation: float) -> list[Candidate]:
    kept: list[Candidate] = []
    for each in candidates:
        if all(abs(each.direction @ other.direction) < correlation for other in kept):
            kept.append(each)
    return kept


def _climb(
    white: Array,
    start: Candidate,
    effort: Effort,
    corrections: tuple[bool, ...],
    tolerance: float,
    steps: int,
) -> Array:
    direction = start.direction
    for _ in range(steps):
        analogues = Analogues(white @ direction, start.embedding, effort)
        before, direction = direction, _best_direction(white, direction, analogues, corrections)
        if np.linalg.norm(direction - before) < tolerance:
            break
    return direction


def _best_direction(
    white: Array, direction: Array, analogues: Analogues, corrections: tuple[bool, ...]
) -> Array:
    """One step towards the least product of the relative forecast errors, before and after.

    Corrected forecasts see only what is nonlinear, so they are not drawn to hum or drift; plain
    ones hold sensor noise down. Each forecast counts in inverse proportion to its present error.
    """
    embedding = analogues.embedding
    ahead = [horizon * embedding.delay for horizon in HORIZONS]
    misses, totals = np.zeros((2, len(direction), len(direction)))
    for offset in *ahead, *(-embedding.span - each for each in ahead[:2]):
        for corrected in corrections:
            own, analogous = analogues.surprises(white, offset, corrected)
            differences = own - analogous
            errors = (differences @ direction) ** 2
            # A few pairs part quickly, at a spike or a saddle; they must not outvote the rest.
            weighted = differences / (errors + 2 * errors.mean() + 1e-20)[:, None]
            for into, moments in (misses, weighted.T @ differences), (totals, own.T @ own):
                into += moments / (direction @ moments @ direction + 1e-20)
    ridge = (1e-9 * np.trace(totals) + 1e-20) * np.eye(len(direction))
    best = scipy.linalg.eigh(misses + ridge, totals + ridge, subset_by_index=(0, 0))[1][:, 0]
    return best / np.copysign(np.linalg.norm(best), best @ direction)
