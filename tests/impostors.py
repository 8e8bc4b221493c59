"""Series that are not chaotic, though each passes some test for chaos.

Each function draws one of its kind, with parameters of its own, from a generator.
"""

import numba
import numpy as np
from scipy import signal

KINDS = {}


def kind(function):
    KINDS[function.__name__.replace("_", " ")] = function
    return function


def draw(name, samples, seed):
    generator = np.random.default_rng([seed, list(KINDS).index(name)])
    return KINDS[name](generator, samples)


def _pace(random):
    """Radians per sample."""
    return 2 * np.pi / np.exp(random.uniform(np.log(7), np.log(80)))


def _waveform(random, phase):
    """From a sine to a train of spikes."""
    shape = np.sin(phase) + random.uniform(0, 0.6) * np.sin(2 * phase + random.uniform(0, 6))
    return np.exp(random.uniform(0.01, 2.5) * shape)


def _measured(random, clean):
    return clean + random.choice([0, 0.01, 0.05, 0.2]) * clean.std() * white(random, len(clean))


@kind
def white(random, n):
    return random.normal(size=n)


@kind
def long_tails(random, n):
    return signal.lfilter([1], [1, -random.uniform(0, 0.95)], random.standard_t(2.5, n))


@kind
def resonance(random, n):
    pace = _pace(random)
    radius = np.exp(-pace * 10 ** random.uniform(-2, -0.5))
    poles = [1, -2 * radius * np.cos(pace), radius**2]
    return signal.lfilter([1], poles, white(random, n + 3000))[3000:]


@kind
def smooth_noise(random, n):
    edge = _pace(random) / np.pi
    band = ([0.7 * edge, 1.3 * edge], "band") if random.random() < 0.5 else (edge, "low")
    sections = signal.butter(random.integers(2, 9), *band, output="sos")
    return signal.sosfilt(sections, white(random, n + 3000))[3000:]


@kind
def power_law(random, n):
    slope = random.uniform(0.5, 3)
    modes = np.fft.rfft(white(random, 2 * n)) / np.arange(1, n + 2) ** (slope / 2)
    return np.fft.irfft(modes)[:n]


@kind
def distorted_noise(random, n):
    x = (resonance, smooth_noise)[random.integers(2)](random, n)
    bend = [np.tanh, np.exp, np.square, np.abs, lambda x: x**3][random.integers(5)]
    return bend(random.uniform(0.7, 2) * x / x.std())


@kind
def drifting_variance(random, n):
    x = (white, resonance, smooth_noise)[random.integers(3)](random, n)
    slow = np.sin(np.linspace(0, 10 ** random.uniform(0.3, 2), n) + random.uniform(0, 6))
    return x * np.exp(random.uniform(0.3, 1.5) * slow)


@kind
def clustered_variance(random, n):
    x, variance, weight = white(random, n), 1.0, random.uniform(0.05, 0.4)
    for t in range(n):
        x[t] *= variance**0.5
        variance = 0.1 + weight * x[t] ** 2 + (0.97 - weight) * variance
    return x


@kind
def random_spikes(random, n):
    period = 2 * np.pi / _pace(random)
    times = np.cumsum(random.gamma(shape := 10 ** random.uniform(0, 2), period / shape, n))
    phase = np.interp(np.arange(n), np.r_[0, times], 2 * np.pi * np.arange(n + 1))
    return _measured(random, np.exp(3 * np.cos(phase)))


@numba.njit
def _shaken(damping, swelling, spring, hardening, step, kicks, every):
    x, speed, out = 0.5, 0.0, np.empty(len(kicks))
    for t, kick in enumerate(kicks):
        speed += step * ((swelling - damping * x * x) * speed - spring * x - hardening * x**3)
        speed += step**0.5 * kick
        out[t] = x = x + step * speed
    return out[::every]


@kind
def double_well(random, n):
    kicks = random.uniform(0.3, 0.8) * white(random, 20 * n)
    return _shaken(0, -random.uniform(0.3, 2), -1, 1, _pace(random) / 20, kicks, 20)


@kind
def shaken_oscillator(random, n):
    strength, kicks = random.uniform(0.2, 2), 10 ** random.uniform(-2, -0.3) * white(random, 20 * n)
    return _shaken(strength, strength, 1, 0, _pace(random) / 20, kicks, 20)


@kind
def phase_noise(random, n):
    pace = _pace(random)
    steps = white(random, n)
    if random.random() < 0.5:  # the frequency wanders, rather than the phase
        steps = signal.lfilter([pace / 6], [1, pace / 6 - 1], steps)
    phase = np.cumsum(pace + 10 ** random.uniform(-1.7, -0.6) * pace**0.5 * steps)
    return _measured(random, _waveform(random, phase))


@kind
def cycle(random, n):
    return _measured(random, _waveform(random, _pace(random) * np.arange(n)))


@kind
def torus(random, n):
    phase = _pace(random) * np.arange(n)
    ratios = random.uniform(0.1, 1.2, random.integers(1, 3))
    others = sum(random.uniform(0.3, 1) * np.sin(ratio * phase + ratio) for ratio in ratios)
    forms = [np.sin(phase) + others, np.sin(phase + others), np.tanh(np.sin(phase) * (1 + others))]
    return _measured(random, forms[random.integers(3)])


@kind
def cycle_of_a_map(random, n):
    x, growth = np.full(n + 1000, 0.4), random.choice([3.2, 3.5, 3.56, 3.63, 3.74, 3.835, 3.845])
    for t in range(1, len(x)):
        x[t] = growth * x[t - 1] * (1 - x[t - 1])
    return _measured(random, x[1000:])


@kind
def chirp(random, n):
    phase = np.cumsum(_pace(random) * np.linspace(10 ** random.uniform(-1, -0.1), 1, n))
    return _measured(random, _waveform(random, phase))


@kind
def random_walk(random, n):
    return white(random, n).cumsum()
