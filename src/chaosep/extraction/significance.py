"""Is an extracted source more deterministic than linear noise?

An output that was optimised always looks good on the samples that it was optimised on. So the
search is repeated on the first half of the record, and its output is tested on the second.
"""

import numpy as np

from chaosep.arrays import Array
from chaosep.extraction.analogues import Analogues, Effort, fitting, repeat_time
from chaosep.recurrence.embedding import Embedding
from chaosep.stats.options import SurrogateOptions
from chaosep.stats.randomised import draw, matching_ends

_MOST_SAMPLES = 2000
_EFFORT = Effort(700, _MOST_SAMPLES)
_SURROGATES = 100  # with the data
_ENOUGH_EXCEEDING = 10  # Besag and Clifford's rule: then the p-value is known to be large
_LEAST_GAIN = 0.02  # dB; smaller gains are all equal


def p_value(held_out: Array, embedding: Embedding, rank: int, seed: int) -> float:
    """The chance of such a gain in IAAFT surrogates, times the `rank` (from 1) of the output."""
    stride = min(max(len(held_out) // _MOST_SAMPLES, 1), embedding.delay)
    series = held_out[::stride][:_MOST_SAMPLES]
    series = series[matching_ends(series[:, None])]
    if not series.std() > 0:
        return 1.0
    series = (series - series.mean()) / series.std()
    embedding = fitting(len(series), embedding.dimension, round(embedding.delay / stride))

    def gain(values: Array) -> float:
        return max(Analogues(values, embedding, _EFFORT).gain(repeat_time(values)), _LEAST_GAIN)

    observed, exceeding = gain(series), 0
    options = SurrogateOptions(kind="iaaft", count=rank * _SURROGATES - 1, seed=seed)
    for drawn, surrogate in enumerate(draw(series, options), 1):
        exceeding += gain(surrogate) >= observed
        if exceeding == _ENOUGH_EXCEEDING:
            return min(rank * exceeding / drawn, 1.0)
    return (exceeding + 1) / _SURROGATES


def matching_rank(source: Array, rehearsed: Array) -> int | None:
    """The rank of the column of `rehearsed` that is this source again, if one is."""
    correlations = np.abs(np.corrcoef(source, rehearsed.T)[0, 1:])
    return int(correlations.argmax()) + 1 if correlations.max() > 0.7 else None
