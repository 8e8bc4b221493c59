"""The neighbour method: the direction whose analogues stay closest outside the matched stretch.

A deterministic source goes on as it did when its past was alike, and noise does not. So the
covariance of the channels' departures from the analogues is smallest along the source. Its smallest
eigenvector gives a cleaner output, that gives better analogues, and so on.
"""

from collections.abc import Iterable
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
from chaosep.extraction.channels import Channels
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


def assess(channels: Channels, direction: Array, effort: Effort = _CLIMB) -> Candidate:
    series = channels.white @ direction
    period = repeat_time(series)
    tried = embeddings_for(series, effort.dimensions)
    gains = {each: Analogues(series, channels.seams, each, effort).gain(period) for each in tried}
    best = max(gains, key=gains.__getitem__)
    return Candidate(direction, best, gains[best])


class Search:
    """Finds sources one by one, each among the directions uncorrelated with the earlier ones."""

    def __init__(self, channels: Channels) -> None:
        self.channels = channels
        self.found: list[Candidate] = []
        self._next: Candidate | None = None
        self._starts: list[Candidate] = []

    @property
    def next_gain(self) -> float:
        """That of the next source, before it is polished."""
        self._next = self._next or self._summit()
        return self._next.gain

    def advance(self) -> None:
        best, self._next = self._next or self._summit(), None
        # Sources correlate a little by chance, so the last digits are found without the frame.
        direction = polished(self.channels, best)
        is_same = abs(direction @ best.direction) > _SAME or not self.found
        is_new = all(abs(each.direction @ direction) < _OTHER / 2 for each in self.found)
        self.found.append(assess(self.channels, direction) if is_same and is_new else best)

    def runners_up(self, count: int) -> list[Candidate]:
        """The best of the latest starts that led to no source."""
        others = _distinct(self.found + self._starts, _OTHER)[len(self.found) :][: 2 * count]
        return _ranked(assess(self.channels, each.direction) for each in others)

    def _summit(self) -> Candidate:
        """Climb from the most promising starts."""
        frame = self.channels.beside([each.direction for each in self.found])
        rest = self.channels.within(frame)
        directions = starting_directions(rest.white) if rest.rank > 1 else np.ones((1, 1))
        starts = _ranked(assess(rest, each, _SIFT) for each in directions)
        summits = [climbed(rest, each) for each in _distinct(starts, _SAME)[:_CLIMBED_STARTS]]
        best = _ranked(assess(rest, each) for each in [starts[0].direction, *summits])[0]
        self._starts = _lifted(starts, frame)
        return _lifted([best], frame)[0]


def climbed(channels: Channels, start: Candidate, steps: int = 12) -> Array:
    return _climb(channels, start, _CLIMB, (True,), 0.02, steps)


def polished(channels: Channels, start: Candidate, steps: int = 5) -> Array:
    return _climb(channels, start, _POLISH, (True, False), 1e-3, steps)


def _ranked(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda each: -each.gain)


def _lifted(candidates: list[Candidate], frame: Array) -> list[Candidate]:
    return [replace(each, direction=frame @ each.direction) for each in candidates]


def _distinct(candidates: list[Candidate], correlation: float) -> list[Candidate]:
    kept: list[Candidate] = []
    for each in candidates:
        if all(abs(each.direction @ other.direction) < correlation for other in kept):
            kept.append(each)
    return kept


def _climb(
    channels: Channels,
    start: Candidate,
    effort: Effort,
    corrections: tuple[bool, ...],
    tolerance: float,
    steps: int,
) -> Array:
    direction, white = start.direction, channels.white
    for _ in range(steps):
        analogues = Analogues(white @ direction, channels.seams, start.embedding, effort)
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
