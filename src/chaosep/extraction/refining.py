"""Last corrections of a direction, for interference that the search overlooks or overrates."""

import numpy as np
import scipy

from chaosep.arrays import Array
from chaosep.extraction.analogues import Analogues, Effort, fitting, regression
from chaosep.extraction.channels import Channels, unit
from chaosep.extraction.neighbours import Candidate, assess
from chaosep.recurrence.embedding import Embedding

THOROUGH = Effort(4000, 10_000)
_WIENER_STEPS, _LONG_STATE = 5, 16
_LOUD, _STRETCH, _ROUNDS = 4, 10, 2  # times the median power, over so many delays
_UNCHANGED = 0.97  # the correlation of two outputs
_STILL_GOOD = 0.3  # of the gain
_MOST_DISCOUNT, _STILL_USEFUL = 0.8, 0.4  # of a direction's power; and of the gain


def without_rare_events(channels: Channels, source: Candidate, wide: Channels) -> Candidate:
    """The search discounts loud moments, so it may let blinks and the like through.

    The quiet moments tell how the source enters the channels, and the best weights for that follow
    from all moments. A source that is spiky itself keeps its direction. `wide` has the same
    channels under a filter that is mild enough to pass such events.
    """
    white = wide.white
    direction = before = wide.direction_of(source.direction @ channels.unmixing)
    for _ in range(_ROUNDS):
        output = white @ direction
        power = scipy.ndimage.uniform_filter1d(output**2, _STRETCH * source.embedding.delay)
        direction = unit((output * (power < _LOUD * np.median(power))) @ white)
    if not abs(direction @ before) < _UNCHANGED:
        return source
    other = assess(channels, channels.direction_of(direction @ wide.unmixing))
    return other if other.gain > _STILL_GOOD * source.gain else source


def despite_drift(channels: Channels, source: Candidate, leaked: Array) -> Candidate:
    """Drift that passed the filter is noise in each channel, and draws the weights away from those
    that cancel the interference. `leaked` is its variance in each channel."""
    shares, axes = np.linalg.eigh(channels.unmixing * leaked @ channels.unmixing.T)
    direction = axes @ (source.direction @ axes / (1 - np.minimum(shares, _MOST_DISCOUNT)))
    other = assess(channels, unit(direction))
    return other if other.gain > _STILL_USEFUL * source.gain else source


def by_wiener(tapped: Channels, direction: Array, embedding: Embedding) -> Array:
    """The filter that comes closest to what the analogues of its own output say the source is."""
    white = tapped.white
    embedding = fitting(len(white), _LONG_STATE, max(embedding.span // (_LONG_STATE - 1), 2))
    middle = -(embedding.span // 2)
    for _ in range(_WIENER_STEPS):
        analogues = Analogues(output := white @ direction, tapped.seams, embedding, THOROUGH)
        _, stand_in = analogues.surprises(output, middle, corrected=False)
        direction = unit(regression(white[analogues.times + middle], stand_in))
    return direction
