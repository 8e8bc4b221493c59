"""Does the record keep to one attractor? If so, a state's neighbours come from all of its times."""

import itertools

import numpy as np

from chaosep.arrays import Array
from chaosep.diagnosis.record import Record
from chaosep.recurrence.embedding import some_of
from chaosep.recurrence.nearest import nearest

_BLOCKS = 40
_WINDOW = 1.5  # periods
_QUERIES, _LIBRARY, _NEIGHBOURS = 2000, 5000, 16
_BLUR = 0.02  # of the attractor's size: a smaller drift is none, and ties are broken
_SHORTEST_SHARE, _SHORTEST_PERIODS = 0.1, 20  # chaos itself has briefer episodes
_ISOLATED = 0.45  # of the neighbours that a stretch should have in the rest of the record
_MOST_TRIALS = 12


def changes(record: Record) -> list[int]:
    """The ends of the stretch that is most unlike the rest, in the user's samples; or nothing."""
    usable = record.usable(window := record.samples(_WINDOW), 0)
    first, last = np.triu_indices(_BLOCKS + 1, 1)
    share = (last - first) / _BLOCKS
    least = max(_SHORTEST_SHARE, _SHORTEST_PERIODS / record.periods)
    is_long = np.minimum(share, 1 - share) >= least
    if len(usable) < 10 * window or not is_long.any():
        return []
    first, last, share = first[is_long], last[is_long], share[is_long]

    sums = np.pad(_visits(record, window, usable).cumsum(axis=0).cumsum(axis=1), (1, 0))
    within = sums[last, last] - sums[first, last] - sums[last, first] + sums[first, first]
    asked, given = sums[last, -1] - sums[first, -1], sums[-1, last] - sums[-1, first]
    leaving = (asked - within) / asked / (1 - share)
    entering = (given - within) / (sums[-1, -1] - asked) / share
    if np.minimum(leaving, entering).min() >= _ISOLATED:
        return []
    worst = np.argmin(np.minimum(leaving, entering) + (leaving + entering) / 4)
    edges = (each[worst] for each in (first, last) if 0 < each[worst] < _BLOCKS)
    return [int(usable[edge * len(usable) // _BLOCKS]) * record.stride for edge in edges]


def steady_stretch(values: Array, whole: Array, cuts: list[int]) -> slice | None:
    """The longest piece between these changes, or within one, that could be diagnosed."""
    pieces = _pieces(0, len(values), cuts)
    for _ in range(_MOST_TRIALS):
        if not pieces:
            break
        pieces.sort(key=lambda each: each.stop - each.start)
        piece = pieces.pop()
        record = Record.of(values[piece], whole[piece])
        if record is None or record.is_short:
            continue
        if not (inner := changes(record)):
            return piece
        pieces += _pieces(piece.start, piece.stop, [piece.start + each for each in inner])
    return None


def largest_shift(values: Array, whole: Array) -> int:
    """The sample at which the means before and after differ most."""
    centred = np.where(whole[:, None], values - values[whole].mean(axis=0), 0)
    return int(np.abs(centred.cumsum(axis=0)).max(axis=1).argmax())


def _pieces(start: int, stop: int, cuts: list[int]) -> list[slice]:
    """A change is known only to within a block, so each piece keeps that far from it."""
    margin = (stop - start) // _BLOCKS
    edges = itertools.pairwise([start - margin, *cuts, stop + margin])
    return [slice(a + margin, b - margin) for a, b in edges if b - a > 2 * margin]


def _visits(record: Record, window: int, usable: Array) -> Array:
    """How many neighbours the states of each block of time have in each block."""
    states, generator = record.states(window), np.random.default_rng(0)

    def blurred(times: Array) -> Array:
        noise = generator.normal(size=(len(times), states.shape[1]))
        return states[times] + _BLUR / states.shape[1] ** 0.5 * noise

    times, library = some_of(usable, _QUERIES), some_of(usable, _LIBRARY)
    found = nearest(blurred(times), times, blurred(library), library, 2 * window, _NEIGHBOURS)
    own, theirs = (np.searchsorted(usable, at) * _BLOCKS // len(usable) for at in (times, found))
    counts = np.zeros((_BLOCKS, _BLOCKS))
    np.add.at(counts, (own[:, None], theirs), 1)
    return counts
