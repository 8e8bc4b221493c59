"""Data for the suites. Another BENCHMARK_SEED draws it anew, to show that nothing is tuned."""

import atexit
import functools
import os
import tempfile
from pathlib import Path

import numpy as np

import chaosep as cs
from tests import mixtures

SEED = int(os.environ.get("BENCHMARK_SEED", 8))

_folder = tempfile.TemporaryDirectory()
atexit.register(_folder.cleanup)
FOLDER = Path(_folder.name)


def generator():
    return np.random.default_rng(SEED)


def series(size, kind="lorenz", member=0):
    """White noise, or the x of a system in `tests.mixtures`, at unit variance."""
    if kind == "noise":
        return np.random.default_rng([SEED, member]).normal(size=size)
    x = mixtures.chaos(kind, size, 1000 * SEED + member)
    return (x - x.mean()) / x.std()


def sensors(size, channels):
    """Lorenz's x, mixed with noises of its own spectrum."""
    return mixtures.mixture(series(size), ["own"] * (channels - 1), SEED)


def independent(size, channels):
    """Mixed Laplace and uniform sources."""
    draw = generator()
    heavy, light = draw.laplace(size=(size, channels // 2)), draw.random((size, channels // 2))
    return np.hstack([heavy, 4 * light]) @ draw.normal(size=(channels, channels))


def climate(months, cells):
    """Ten patterns with heavy-tailed weights, in red noise."""
    draw = generator()
    weights = draw.laplace(size=(months, 10)) * np.geomspace(3, 1, 10)
    noise = draw.normal(size=(months, cells))
    return weights @ draw.normal(size=(10, cells)) + noise + np.roll(noise, 1, axis=0)


@functools.lru_cache(4)
def field(size, system=cs.LocalCGL):
    """The papers' 128 observed points."""
    chunks = cs.simulate_chunks(system(), duration=size, seed=SEED)
    return np.concatenate([cs.observe(chunk.amplitude) for chunk in chunks])
