"""No other tool extracts by determinism. `benchmarks.accuracy` measures how well it works."""

import accrqa
import numpy as np

import chaosep as cs
from benchmarks import inputs
from benchmarks.cases import Trial, case
from benchmarks.recurrence import CPU


@case("`extract`, 8 channels, with its test", "samples", 1000, 5000)
def samples(size):
    data = inputs.sensors(size, 8)
    return Trial(lambda: cs.extract(data))


@case("`extract`, 20,000 samples, with its test", "channels", 2, 8)
def channels(size):
    data = inputs.sensors(20_000, size)
    return Trial(lambda: cs.extract(data))


@case("`extract` by the search, 2 channels", "samples", 500, 1000)
def search(size):
    data = inputs.sensors(size, 2)
    return Trial(lambda: cs.extract(data, method="search", test=False))


@case("`score_angles`, five scores", "samples", 500, 1000)
def score_angles(size):
    white = cs.whiten(inputs.sensors(size, 2)).sources.values
    options = {"comp_platform": CPU, "tidy_data": False}
    distance = accrqa.accrqaDistance("euclidean")

    def longest_lines():
        outputs = (white @ (np.cos(a), np.sin(a)) for a in np.radians(np.arange(180)))
        return [accrqa.DET(y, 3, 3, 2, 0.1, distance, **options).ravel()[2] for y in outputs]

    return Trial(
        lambda: cs.score_angles(white, whiten=False).longest_line,
        {"AccRQA, three scores": longest_lines},
    )


@case("`extract` with taps, 4 channels", "samples", 2000, 10_000)
def taps(size):
    data = inputs.sensors(size, 4)
    return Trial(lambda: cs.extract(data, taps="auto"))


@case("`denoise`, a flow at 10 dB", "samples", 2000, 10_000)
def denoise(size):
    clean = cs.simulate(cs.Lorenz(), duration=0.04 * size, interval=0.04).state[:, 0]
    noisy = clean + 0.3 * float(clean.std()) * np.random.default_rng(0).normal(size=len(clean))
    return Trial(lambda: cs.denoise(noisy))
