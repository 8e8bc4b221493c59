"""Surrogates of every kind. Those that keep the dynamics are walks among the record's states."""

from collections.abc import Iterator

import numpy as np

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.recurrence.embedding import embed
from chaosep.recurrence.estimators import FEWEST_SAMPLES, Estimator
from chaosep.recurrence.plot import SECONDS_PER_PAIR
from chaosep.recurrence.pseudo_periodic import PseudoPeriodic
from chaosep.recurrence.twins import Twins
from chaosep.scaling import safe_scale
from chaosep.stats.options import WALKS, SurrogateOptions
from chaosep.stats.randomised import draw
from chaosep.work import working

MOST_SAMPLES = 200_000


def draw_any(
    values: Array, options: SurrogateOptions, embedding: int | None, delay: int | None
) -> tuple[Iterator[Array], dict[str, float]]:
    """The surrogates of an array with time first, and the parameters that a walk has used."""
    if options.kind not in WALKS:
        return draw(values, options), {}
    if not FEWEST_SAMPLES <= len(values) <= MOST_SAMPLES:
        raise InputError(
            f"{options.kind} surrogates need from {FEWEST_SAMPLES} to {MOST_SAMPLES:,} samples, "
            f"not {len(values):,}"
        )
    series = _standardised(values.reshape(len(values), -1))
    estimator = Estimator(series[:, 0])
    if embedding is None and series.shape[1] > 1:  # a trajectory
        embedding = 1
    delay = delay or (1 if embedding == 1 else estimator.delay)
    embedding = embedding or estimator.embedding(delay, estimator.theiler)

    states = _round_a_circle(series, embedding, delay)
    walker: Twins | PseudoPeriodic
    if options.kind == "twin":
        with working("Finding twins", 1, len(states) ** 2 * SECONDS_PER_PAIR) as work:
            walker = Twins(states, options.radius, work)
    else:
        walker = PseudoPeriodic(states, options.radius, estimator.theiler)
    generator = np.random.default_rng(options.seed)
    drawn = (values[walker.walk(generator)] for _ in range(options.count))
    return drawn, {"embedding": embedding, "delay": delay, "radius": walker.radius}


def _standardised(series: Array) -> Array:
    if not np.ptp(series.astype(float), axis=0).any():
        raise InputError("the series is constant, so all its states are the same")
    scaled = series * np.array([safe_scale(column) for column in series.T])
    return (scaled - scaled.mean(axis=0)) / (scaled.std(axis=0) + np.finfo(float).tiny)


def _round_a_circle(series: Array, embedding: int, delay: int) -> Array:
    """The state that ends at each sample. The end of the series runs on into its start."""
    span = (embedding - 1) * delay
    if 2 * span > len(series):
        raise InputError(
            f"{len(series)} samples are too short for embedding={embedding} and delay={delay}, "
            f"which need {2 * span}; lower them or use more samples"
        )
    return embed(np.pad(series, [(span, 0), (0, 0)], "wrap"), embedding, delay)
