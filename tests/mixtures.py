"""Mixtures with a known chaotic source, for tests and benchmarks."""

import numpy as np
from scipy import signal

import chaosep as cs

SOURCES = {
    "lorenz": (cs.Lorenz(), 0.05),
    "rossler": (cs.Rossler(), 0.2),
    "logistic": (cs.Logistic(), 1),
    "henon": (cs.Henon(), 1),
    "oversampled": (cs.Lorenz(), 0.005),
    "coarse": (cs.Lorenz(), 0.2),
    "spiky": (cs.Rossler(), 0.2),
}


def chaos(name, samples, seed):
    system, interval = SOURCES[name]
    state = cs.simulate(system, duration=samples * interval, interval=interval, seed=seed).state
    return state.values[:, 2 if name == "spiky" else 0]


def nuisance(kind, like, generator):
    time, white = np.arange(len(like)), generator.normal(size=len(like))
    frequency, phase = generator.uniform(0.05, 0.6), generator.uniform(0, 6)
    angles = generator.uniform(0, 2 * np.pi, len(like) // 2 + 1)
    return {
        "white": white,
        "own": np.fft.irfft(abs(np.fft.rfft(like - like.mean())) * np.exp(1j * angles), len(like)),
        "red": signal.lfilter([1], [1, -1.8 * np.cos(frequency), 0.81], white),
        "walk": white.cumsum(),
        "drift": np.polyval(white[:4], np.linspace(-1, 1, len(like))),
        "hum": np.sin(frequency * time + phase),
        "buzz": sum(np.sin(k * (frequency * time + phase)) / k for k in (1, 3, 5)),
    }[kind]


def mixture(source, noises, seed, channels=None, sensor_noise=0.0, include=True):
    """Sources of equal power through a random matrix, which is square unless told otherwise."""
    generator = np.random.default_rng([seed, 5])
    parts = np.array([source] * include + [nuisance(kind, source, generator) for kind in noises]).T
    mixed = (
        parts / parts.std(0) @ generator.normal(size=(parts.shape[1], channels or parts.shape[1]))
    )
    return mixed + sensor_noise * mixed.std(0) * generator.normal(size=mixed.shape)
