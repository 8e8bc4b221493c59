"""The peers give an exponent alone. `benchmarks.diagnosis_accuracy` sets them beside ours."""

import numpy as np

import chaosep as cs
from benchmarks.cases import Trial, case


def lorenz(samples):
    return cs.simulate(cs.Lorenz(), duration=0.04 * samples, interval=0.04).state


@case("`diagnose`, a flow", "samples", 2000, 10_000)
def flow(size):
    series = lorenz(size)[:, 0]
    return Trial(lambda: cs.diagnose(series))


@case("`diagnose`, a long record of noise", "samples", 10_000, 100_000)
def noise(size):
    series = np.random.default_rng(0).normal(size=size)
    return Trial(lambda: cs.diagnose(series))


@case("`coupling`", "samples", 1000, 10_000)
def coupling(size):
    state = lorenz(size)
    return Trial(lambda: cs.coupling(state[:, 0], state[:, 2]))
