"""Is an extracted source more deterministic than linear noise?

An output that was optimised always looks good on the samples that it was optimised on. So its
weights are fitted again on the first half of the record, and that output is tested on the second.
"""

import numpy as np

from chaosep.arrays import Array
from chaosep.extraction.analogues import Analogues, Effort, fitting, repeat_time
from chaosep.extraction.channels import Channels
from chaosep.extraction.neighbours import Candidate, assess, climbed
from chaosep.extraction.refining import by_wiener
from chaosep.recurrence.embedding import Embedding
from chaosep.stats.options import SurrogateOptions
from chaosep.stats.randomised import draw, matching_ends

LEVEL = 0.05
# Real noise is never quite linear, so a smaller gain is no source, however sure it is.
LEAST_GAIN = 0.4  # dB
_LEAST_HELD_OUT_GAIN = 0.2
_SAME_SIGNAL = 0.7  # the correlation of the two outputs
_REFITTING_STEPS = 4
_MOST_SAMPLES = 2000
_EFFORT = Effort(700, _MOST_SAMPLES)
_SURROGATES = 100  # with the data
_ENOUGH_EXCEEDING = 10  # Besag and Clifford's rule: then the p-value is known to be large


def p_value(channels: Channels, source: Candidate, seed: int) -> float:
    """1 unless the source has some gain itself, and the first half leads to the same signal."""
    if source.gain < LEAST_GAIN:
        return 1.0
    half = len(channels.white) // 2
    first = channels.first(half)
    if channels.taps > 1:
        refitted = by_wiener(first, source.direction, source.embedding)
    else:
        refitted = climbed(first, source, _REFITTING_STEPS)
    held_out = channels.white[half:] @ np.column_stack([refitted, source.direction])
    if not (held_out.std(axis=0).all() and abs(np.corrcoef(held_out.T)[0, 1]) > _SAME_SIGNAL):
        return 1.0
    embedding = assess(first, refitted).embedding  # half a record may need a smaller one
    return _chance(held_out[:, 0], channels.seams - half, embedding, seed)


def _chance(held_out: Array, seams: Array, embedding: Embedding, seed: int) -> float:
    """That of such a gain in IAAFT surrogates."""
    stride = min(max(len(held_out) // _MOST_SAMPLES, 1), embedding.delay)
    series = held_out[::stride][:_MOST_SAMPLES]
    joined = matching_ends(series[:, None])
    series, seams = series[joined], seams // stride - joined.start
    if not series.std() > 0:
        return 1.0
    series = (series - series.mean()) / series.std()
    embedding = fitting(len(series), embedding.dimension, round(embedding.delay / stride))

    def gain(values: Array) -> float:
        return Analogues(values, seams, embedding, _EFFORT).gain(repeat_time(values))

    observed, exceeding = gain(series), 0
    if observed < _LEAST_HELD_OUT_GAIN:
        return 1.0
    options = SurrogateOptions(kind="iaaft", count=_SURROGATES - 1, seed=seed)
    for drawn, surrogate in enumerate(draw(series, options), 1):
        exceeding += gain(surrogate) >= observed
        if exceeding == _ENOUGH_EXCEEDING:
            return exceeding / drawn
    return (exceeding + 1) / _SURROGATES
