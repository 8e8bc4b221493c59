"""Filters for sensors that hear the source with different delays or through different filters.

Where taps can cancel all interference, the neighbour method finds them as it does single weights.
Where they cannot, it would be content with any noise that is smooth enough to forecast. There the
analogues serve as a stand-in for the source, and Wiener's filter is fitted to them.
"""

from dataclasses import replace

import numpy as np

from chaosep.arrays import Array
from chaosep.extraction.analogues import HORIZONS, Analogues, regression
from chaosep.extraction.channels import Channels, unit
from chaosep.extraction.neighbours import Candidate, Search, assess, climbed, polished
from chaosep.extraction.options import MOST_CHANNELS, SAMPLES_PER_WEIGHT
from chaosep.extraction.refining import THOROUGH, by_wiener
from chaosep.extraction.significance import LEAST_GAIN
from chaosep.recurrence.embedding import embed

_USUAL_TAPS = 8
_GLANCE, _POLISHING = 2, 12  # steps
_CLEAN, _NOISELESS, _MARGIN = 7.5, 14.0, 0.3  # dB of gain
_NO_WORSE, _BETTER = 0.8, 1.15  # times the gain
_UNLIKE, _ALIKE = 0.07, 1e-3  # shares of one output's power that no filter of the other explains
_NONLINEAR_STEPS = 2


def usual_taps(samples: int, channels: int) -> int:
    """As many as the record can support, up to the usual number."""
    weights = min(MOST_CHANNELS, samples // SAMPLES_PER_WEIGHT)
    return int(np.clip(weights // channels, 1, _USUAL_TAPS))


def would_help(single: Channels, source: Candidate, tapped: Channels) -> bool:
    """Whether a glance shows that taps cancel more interference."""
    start = _centred(single, source, tapped)
    before, after, _ = _compared(tapped, start.direction, climbed(tapped, start, _GLANCE))
    return after > max(before + _MARGIN, before * _BETTER, LEAST_GAIN)


def is_better(single: Channels, source: Candidate, tapped: Channels, other: Candidate) -> bool:
    """Wiener's filter also removes smooth noise, which the gain does not show. So it is enough that
    the filter removed something and kept the gain."""
    start = _centred(single, source, tapped)
    before, after, removed = _compared(tapped, start.direction, other.direction)
    needed = before * (_NO_WORSE if removed > _ALIKE else _BETTER)
    return other.gain > LEAST_GAIN and after > needed


def filtered(single: Channels, source: Candidate, tapped: Channels) -> Candidate:
    """The best filter for a source that was found with one tap."""
    start = _centred(single, source, tapped)
    if source.gain < LEAST_GAIN:  # the one tap may have held nothing to start from
        (search := Search(tapped)).advance()
        start = max(start, search.found[0], key=lambda each: each.gain)
    best = assess(tapped, climbed(tapped, start))
    if best.gain > _CLEAN:
        finer = assess(tapped, polished(tapped, best, _POLISHING))
        best = finer if finer.gain > _NO_WORSE * best.gain else best
        if best.gain > _NOISELESS:
            return best
        return assess(tapped, by_wiener(tapped, best.direction, best.embedding))
    # From the first start, Wiener's filter is precise but keeps noise that the analogues share.
    starts = start.direction, _by_the_nonlinear_part(tapped, start)
    precise, rough = (by_wiener(tapped, each, start.embedding) for each in starts)
    return assess(tapped, rough if _compared(tapped, precise, rough)[2] > _UNLIKE else precise)


def _centred(single: Channels, source: Candidate, tapped: Channels) -> Candidate:
    weights = np.zeros((tapped.taps, single.unmixing.shape[1]))
    weights[tapped.taps // 2] = source.direction @ single.unmixing
    return replace(source, direction=tapped.direction_of(weights.ravel()))


def _by_the_nonlinear_part(tapped: Channels, start: Candidate) -> Array:
    """Linear noise has no part in what only analogues foresee, however smooth it is."""
    white, direction, embedding = tapped.white, start.direction, start.embedding
    for _ in range(_NONLINEAR_STEPS):
        analogues = Analogues(white @ direction, tapped.seams, embedding, THOROUGH)
        offsets = (horizon * embedding.delay for horizon in HORIZONS)
        fits = [unit(analogues.foreseen(each)) @ white[analogues.times + each] for each in offsets]
        direction = np.linalg.svd(fits, full_matrices=False)[2][0]
    return direction


def _compared(tapped: Channels, first: Array, second: Array) -> tuple[float, float, float]:
    """The gains of two directions, and the share of the first output that the second lacks.

    Any filter changes the gain by changing the spectrum, so the second output is filtered to be as
    like the first as it can.
    """
    reach = 2 * tapped.taps
    copies = embed((tapped.white @ second)[:, None], 2 * reach + 1, 1)
    own = tapped.white[reach:-reach] @ first
    both = np.column_stack([own, copies @ regression(copies, own)])
    pair = Channels(both / both.std(axis=0), np.eye(2), np.eye(2), tapped.seams - reach)
    before, after = (assess(pair, each).gain for each in np.eye(2))
    return before, after, float(np.diff(both).var() / own.var())
