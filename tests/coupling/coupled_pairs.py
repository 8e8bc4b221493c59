"""Pairs of series whose coupling is known, from equations that share no code with chaosep.

A pair is a function of (samples, generator, forth, back): x drives y with the strength `forth`,
and y drives x with `back`. A strength of 1 is about where synchrony sets in.
"""

import numba
import numpy as np
from scipy.signal import lfilter

TRANSIENT = 5000


@numba.njit
def _step(kind, state, forth, back):
    x, u, y, v = state
    if kind == "henon":
        own, other = x + 0.65 * back * (y - x), y + 0.65 * forth * (x - y)
        return 1.4 - own * x + 0.3 * u, x, 1.4 - other * y + 0.3 * v, y
    if kind == "logistic":
        return x * (3.8 - 3.8 * x - 0.3 * back * y), x, y * (3.7 - 3.7 * y - 0.3 * forth * x), y
    if kind == "ricker":
        return (
            x * np.exp(3.1 * (1 - x) - 0.5 * back * y),
            x,
            y * np.exp(2.9 * (1 - y) - 0.5 * forth * x),
            y,
        )
    # A skew tent map, and a sine map that hears it one step late.
    own, other = x + 0.4 * back * (y - x), y + 0.4 * forth * (u - y)
    return min(own / 0.37, (1 - own) / 0.63), x, 0.98 * np.sin(np.pi * other), y


@numba.njit
def _iterate(kind, start, samples, forth, back):
    state, series = (start[0], start[1], start[2], start[3]), np.empty((2, samples))
    for k in range(-TRANSIENT, samples):
        state = _step(kind, state, forth, back)
        series[0, max(k, 0)], series[1, max(k, 0)] = state[0], state[2]
    return series


def maps(kind):
    def pair(samples, generator, forth, back=0.0):
        return _iterate(kind, generator.uniform(0.1, 0.4, 4), samples, forth, back)

    return pair


LORENZ, ROSSLER, CHEN, JERK, VAN_DER_POL, RUCKLIDGE, HALVORSEN = range(7)
SIZES = (8.0, 5.0, 8.5, 1.2, 1.4, 3.0, 4.5)  # of the first variable


@numba.njit
def _field(kind, x, y, z):
    if kind == LORENZ:
        return 10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z
    if kind == ROSSLER:
        return -y - z, x + 0.2 * y, 0.2 + z * (x - 5.7)
    if kind == CHEN:
        return 35 * (y - x), -7 * x - x * z + 28 * y, x * y - 3 * z
    if kind == JERK:
        return y, z, -0.6 * z - y + abs(x) - 1
    if kind == RUCKLIDGE:
        return -2 * x + 6.7 * y - y * z, x, y * y - z
    if kind == HALVORSEN:
        return (
            -1.27 * x - 4 * (y + z) - y * y,
            -1.27 * y - 4 * (z + x) - z * z,
            -1.27 * z - 4 * (x + y) - x * x,
        )
    return y, (1 - x * x) * y - x, -z


@numba.njit
def _slopes(state, kinds, speeds, pulls, sizes):
    slopes = np.empty((2, 3))
    for k in range(2):
        a, b, c = _field(kinds[k], state[k, 0], state[k, 1], state[k, 2])
        a += pulls[k] * (state[1 - k, 0] * sizes[k] / sizes[1 - k] - state[k, 0])
        slopes[k, 0], slopes[k, 1], slopes[k, 2] = speeds[k] * a, speeds[k] * b, speeds[k] * c
    return slopes


@numba.njit
def _integrate(state, samples, interval, *system):
    substeps = 4
    h, series = interval / substeps, np.empty((2, samples))
    for k in range(-TRANSIENT, samples):
        for _ in range(substeps):
            a = _slopes(state, *system)
            b = _slopes(state + h / 2 * a, *system)
            c = _slopes(state + h / 2 * b, *system)
            state = state + h / 6 * (a + 2 * b + 2 * c + _slopes(state + h * c, *system))
        series[0, max(k, 0)], series[1, max(k, 0)] = state[0, 0], state[1, 0]
    return series


def flows(kinds, speeds, pulls, interval):
    """Each is drawn towards the other's first variable, at the rate `pulls` × the strength."""

    def pair(samples, generator, forth, back=0.0):
        rates, sizes = (back * pulls[0], forth * pulls[1]), tuple(SIZES[k] for k in kinds)
        start = generator.uniform(0, 0.3, (2, 3))
        return _integrate(start, samples, interval, kinds, speeds, rates, sizes)

    return pair


@numba.njit
def _autoregress(kicks, memories, pulls, delay, is_squared):
    series = kicks.copy()
    for t in range(max(delay, 2), series.shape[1]):
        for k in range(2):
            heard = series[1 - k, t - delay]
            heard = 2 * np.tanh(heard * heard / 4) if is_squared else heard
            own = memories[k][0] * series[k, t - 1] + memories[k][1] * series[k, t - 2]
            series[k, t] += own + pulls[k] * heard
    return series[:, TRANSIENT:]


def noises(memories, pulls, delay, is_squared=False):
    def pair(samples, generator, forth, back=0.0):
        kicks = generator.normal(size=(2, samples + TRANSIENT))
        return _autoregress(kicks, memories, (back * pulls[0], forth * pulls[1]), delay, is_squared)

    return pair


# The rules were chosen on these...
DEVELOPMENT = {
    "Hénon, Hénon": maps("henon"),
    "logistic, logistic": maps("logistic"),
    "Rössler, Lorenz": flows((ROSSLER, LORENZ), (6.0, 1.0), (0.1, 8.0), 0.04),
    "Rössler, Rössler": flows((ROSSLER, ROSSLER), (1.0, 1.1), (0.2, 0.25), 0.3),
    "Lorenz, Lorenz": flows((LORENZ, LORENZ), (1.0, 1.0), (5.0, 8.0), 0.03),
    "Lorenz, slow Rössler": flows((LORENZ, ROSSLER), (1.0, 2.0), (5.0, 0.15), 0.1),
    "slow noise, fast noise": noises(((0.9, 0.0), (0.3, 0.0)), (0.1, 0.6), 1),
    "resonant noise, slow noise": noises(((1.4, -0.8), (0.8, 0.0)), (0.05, 0.4), 4),
}
# ...and are measured on these.
HELD_OUT = {
    "Ricker, Ricker": maps("ricker"),
    "tent, sine map": maps("tent"),
    "Chen, Lorenz": flows((CHEN, LORENZ), (0.7, 1.0), (4.0, 8.0), 0.04),
    "jerk, fast Chen": flows((JERK, CHEN), (3.0, 1.0), (0.02, 10.0), 0.03),
    "Rucklidge, Lorenz": flows((RUCKLIDGE, LORENZ), (3.0, 1.0), (0.5, 6.0), 0.05),
    "Halvorsen, Rucklidge": flows((HALVORSEN, RUCKLIDGE), (1.0, 1.5), (0.3, 1.5), 0.1),
    "Lorenz, van der Pol": flows((LORENZ, VAN_DER_POL), (1.0, 5.0), (4.0, 0.6), 0.05),
    "fast noise, resonant noise": noises(((0.4, 0.0), (1.6, -0.85)), (0.04, 0.8), 7),
    "noise, its square": noises(((0.7, 0.0), (0.5, -0.2)), (1.0, 1.5), 2, is_squared=True),
}


def observed(series, share, generator):
    """With white noise of this share of its standard deviation."""
    return series + share * series.std() * generator.normal(size=len(series))


def coloured(memory):
    def series(samples, generator):
        return lfilter([1], [1, -memory], generator.normal(size=samples + TRANSIENT))[TRANSIENT:]

    return series


def cycle(period, noise=0.0, wander=0.0, sharpness=0.0):
    """`wander` is the phase's random step, in radians. `sharpness` turns a sine into pulses."""

    def series(samples, generator):
        steps = 2 * np.pi / period + wander * generator.normal(size=samples)
        wave = np.sin(generator.uniform(0, 2 * np.pi) + np.cumsum(steps))
        return observed(np.exp(sharpness * wave) if sharpness else wave, noise, generator)

    return series


def alone(pair):
    return lambda samples, generator: pair(samples, generator, 0.0)[0]


def labels(series):
    return np.array(list("abcd"))[np.searchsorted(np.quantile(series, [0.2, 0.5, 0.7]), series)]
