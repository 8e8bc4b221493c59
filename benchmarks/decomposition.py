"""`ica` against python-picard, from the same white data and start, to the same tolerance."""

import numpy as np
import picard

import chaosep as cs
from benchmarks.timing import timed

PEER = "Picard"
TOL = 1e-6


def log_likelihood(unmixing, white):
    """Per sample and component, with each density's normalising constant."""
    y = white @ unmixing.T
    tanh, grid = np.tanh(y), np.linspace(-12, 12, 2401)
    signs = np.sign((1 - tanh**2).mean(0) * (y**2).mean(0) - (tanh * y).mean(0))
    norms = [np.trapezoid(np.exp(-(grid**2) / 2) * np.cosh(grid) ** -k, grid) for k in signs]
    log_cosh = np.logaddexp(y, -y).mean(0) - np.log(2)
    losses = (y**2).mean(0) / 2 + signs * log_cosh + np.log(norms)
    return (np.linalg.slogdet(unmixing)[1] - losses.sum()) / len(signs)


def compare(data):
    white = np.ascontiguousarray(cs.whiten(data).sources.values)
    rows = np.ascontiguousarray(white.T)
    options = {"ortho": False, "extended": True, "whiten": False, "tol": TOL, "max_iter": 2000}
    (_, theirs, _), their_time = timed(
        lambda: picard.picard(rows, w_init=np.eye(len(rows)), **options), 3
    )
    ours, our_time = timed(lambda: cs.ica(white, tol=TOL), 3)
    gain = log_likelihood(ours.unmixing.values, white) - log_likelihood(theirs, white)
    assert gain > -1e-3, gain
    return f"log-likelihood {gain:+.0e}", our_time, their_time


def synthetic(channels, samples):
    generator = np.random.default_rng(1)
    heavy = generator.laplace(size=(samples, channels // 2))
    light = generator.uniform(-2, 2, (samples, channels // 2))
    return np.hstack([heavy, light]) @ generator.normal(size=(channels, channels))


def run():
    for system in cs.LocalCGL(), cs.NonlocalCGL():
        gain, *times = compare(cs.observe(cs.simulate(system, duration=20_000, seed=7).amplitude))
        yield f"{type(system).__name__}, 128 × 20,000 ({gain})", *times, 4
    for size in (8, 5000), (32, 300_000):
        gain, *times = compare(synthetic(*size))
        yield f"Laplace and uniform sources, {size[0]} × {size[1]:,} ({gain})", *times, 2
