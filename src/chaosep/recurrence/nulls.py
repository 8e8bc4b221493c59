"""What a test against each kind of surrogate asks, and where its p-value cannot be trusted."""

import numpy as np

from chaosep.recurrence.batch import Batch
from chaosep.recurrence.estimators import FEWEST_SAMPLES, Estimator
from chaosep.recurrence.problem import Problem

NULL_HYPOTHESES = {
    "shuffle": "independent noise",
    "phase": "linear Gaussian noise",
    "iaaft": "linear Gaussian noise through a monotonic function",
    "periodic": "a strictly periodic signal with independent noise",
    "pseudo_periodic": "a cycle with noise, and no dynamics from one round to the next",
    "twin": "the two series are unrelated",
    "shift": "the two series are unrelated",
}
_COHERENT = 0.5  # an autocorrelation after a fifth to a third of the record


def caution(kind: str, problem: Problem) -> str:
    """Each change of track in a walk shifts the phase a little, which the data does not do."""
    if kind == "pseudo_periodic":
        return (
            "Pseudo-periodic surrogates are rougher than a clean cycle, so a periodic signal "
            "often gets a small p-value too. The kind `periodic` tests for a strict cycle."
        )
    if kind == "twin" and all(map(_keeps_phase, (problem.first, problem.second))):
        return (
            "Both series keep their phase for longer than twin surrogates do, so unrelated ones "
            "often get a small p-value too. Without a kind, the test by time shifts is exact."
        )
    return ""


def _keeps_phase(batch: Batch) -> bool:
    series = batch.for_estimates(0)
    if len(series) < FEWEST_SAMPLES:
        return False
    late = Estimator(series).autocorrelation[len(series) // 5 : len(series) // 3]
    return bool(np.abs(late).max() > _COHERENT)
