"""Filters for sensors that hear the source with different delays or through different filters.

Where taps can cancel all interference, the neighbour method finds them as it does single weights.
Where they cannot, it would be content with any noise that is smooth enough to forecast. There the
analogues serve as a stand-in for the source, and Wiener's filter is fitted to them.
"""

from dataclasses import replace

import numpy as np

from chaosep.arrays import Array
from chaosep.extraction.analogues import HORIZONS, Analogues, Effort, fitting, regression
from chaosep.extraction.channels import Channels, unit
from chaosep.extraction.neighbours import Candidate, Search, assess, climbed, polished
from chaosep.extraction.options import MOST_CHANNELS, SAMPLES_PER_WEIGHT
from chaosep.extraction.significance import LEAST_GAIN
from chaosep.recurrence.embedding import embed

_USUAL_TAPS = 8
_GLANCE = 2  # steps
_CLEAN, _NOISY, _MARGIN = 7.5, 6.0, 0.3  # dB of gain
_NO_WORSE = 0.85  # of the gain
_EFFORT = Effort(4000, 10_000)
_NONLINEAR_STEPS, _WIENER_STEPS, _LONG_STATE = 2, 5, 16


def usual_taps(samples: int, channels: int) -> int:
    """As many as the record can support, up to the usual number."""
    weights = min(MOST_CHANNELS, samples // SAMPLES_PER_WEIGHT)
    return int(np.clip(weights // channels, 1, _USUAL_TAPS))


def would_help(single: Channels, source: Candidate, tapped: Channels) -> bool:
    """At a glance."""
    other = climbed(tapped, _centred(single, source, tapped), _GLANCE)
    before, after = _matched_gains(single, source, tapped, other)
    return after > max(before + _MARGIN, LEAST_GAIN)


def filtered(single: Channels, source: Candidate, tapped: Channels) -> Candidate:
    """The best filter for a source that was found with one tap."""
    start = _centred(single, source, tapped)
    if source.gain < LEAST_GAIN:  # the one tap may have held nothing to start from
        (search := Search(tapped)).advance()
        start = max(start, search.found[0], key=lambda each: each.gain)
    best = assess(tapped, climbed(tapped, start))
    if best.gain > _CLEAN:
        finer = assess(tapped, polished(tapped, best, 12))
        return finer if finer.gain > _NO_WORSE * best.gain else best
    return assess(tapped, _by_wiener(tapped, start))


def is_better(single: Channels, source: Candidate, tapped: Channels, other: Candidate) -> bool:
    """Wiener's filter also removes smooth noise, which the gain does not show."""
    before, after = _matched_gains(single, source, tapped, other.direction)
    needed = _NO_WORSE * before if max(before, other.gain) < _NOISY else before + _MARGIN
    return other.gain > LEAST_GAIN and after > needed


def _centred(single: Channels, source: Candidate, tapped: Channels) -> Candidate:
    weights = np.zeros((tapped.taps, single.unmixing.shape[1]))
    weights[tapped.taps // 2] = source.direction @ single.unmixing
    return replace(source, direction=tapped.direction_of(weights.ravel()))


def _by_wiener(tapped: Channels, start: Candidate) -> Array:
    white, direction, embedding = tapped.white, start.direction, start.embedding
    # Linear noise has no part in what only analogues foresee, however smooth it is.
    for _ in range(_NONLINEAR_STEPS):
        analogues = Analogues(white @ direction, tapped.seams, embedding, _EFFORT)
        offsets = (horizon * embedding.delay for horizon in HORIZONS)
        fits = [unit(analogues.foreseen(each)) @ white[analogues.times + each] for each in offsets]
        direction = np.linalg.svd(fits, full_matrices=False)[2][0]
    embedding = fitting(len(white), _LONG_STATE, max(embedding.span // (_LONG_STATE - 1), 2))
    middle = -(embedding.span // 2)
    for _ in range(_WIENER_STEPS):
        analogues = Analogues(output := white @ direction, tapped.seams, embedding, _EFFORT)
        _, stand_in = analogues.surprises(output, middle, corrected=False)
        direction = unit(regression(white[analogues.times + middle], stand_in))
    return direction


def _matched_gains(
    single: Channels, source: Candidate, tapped: Channels, direction: Array
) -> tuple[float, float]:
    """With one tap and with several. Any filter changes the gain by changing the spectrum, so the
    second output is first filtered to be as like the first as it can."""
    reach = 2 * tapped.taps
    copies = embed((tapped.white @ direction)[:, None], 2 * reach + 1, 1)
    own = (single.white @ source.direction)[-len(copies) - reach : -reach]
    both = np.column_stack([own, copies @ regression(copies, own)])
    pair = Channels(both / both.std(axis=0), np.eye(2), np.eye(2), tapped.seams - reach)
    before, after = (assess(pair, each).gain for each in np.eye(2))
    return before, after
