"""Published chaotic flows and maps, for tests and benchmarks of methods that see only a series.

Those of `HELD_OUT` took no part in the development of any method.
"""

import functools

import numba
import numpy as np
from numpy import cos, exp, sin

import chaosep as cs

NEAR_ZERO = (0.05, 0.05, 0.05)


class Known:
    """Equations with a start in their basin. A last variable that is `hidden` is the time."""

    def __init__(self, rule, start=NEAR_ZERO, step=0.01, hidden=0):
        self.rule, self.start, self.step = rule, start, step
        self.observed = len(start) - hidden

    @functools.cached_property
    def system(self):
        rule, size = numba.njit(self.rule), len(self.start)

        class Equations(cs.Flow if self.step else cs.Map):
            variables = tuple("xyzw"[:size])
            start, spread = self.start, 1e-3
            default_transient = 20_000 * self.step or 1000

            @staticmethod
            def equation(state, constants, out):
                values = rule(state[0], state[1 % size], state[2 % size], state[3 % size])
                for k in range(size):
                    out[k] = values[k]

        Equations.step = self.step
        return Equations()

    @functools.cached_property
    def period(self):
        """That of a sine with the first variable's spread and speed; 1 for a map."""
        if not self.step:
            return 1
        x = cs.simulate(self.system, duration=1e5 * self.step, interval=self.step).state[:, 0]
        return float(2 * np.pi * self.step * x.std() / np.diff(x).std())

    @functools.cached_property
    def exponent(self):
        duration = self.period * (10_000 if self.step else 200_000)
        return cs.lyapunov(self.system, duration=duration, count=1).exponents.item()

    def record(self, samples=10_000, per_period=25, seed=0):
        """(time, variable), with its time coordinate."""
        interval = self.period / per_period if self.step else 1
        run = cs.simulate(self.system, duration=samples * interval, interval=interval, seed=seed)
        return run.state[:samples, : self.observed]


def a_map(rule, *start):
    return Known(rule, start, step=0)


def _chua(x, y, z, _):
    diode = -5 / 7 * x - 3 / 14 * (abs(x + 1) - abs(x - 1))
    return 15.6 * (y - x - diode), x - y + z, -28 * y


def _hastings_powell(x, y, z, _):
    first, second = 5 * x * y / (1 + 3 * x), 0.1 * y * z / (1 + 2 * y)
    return x * (1 - x) - first, first - second - 0.4 * y, second - 0.01 * z


def _halvorsen(x, y, z, _):
    return (
        -1.27 * x - 4 * (y + z) - y * y,
        -1.27 * y - 4 * (z + x) - z * z,
        -1.27 * z - 4 * (x + y) - x * x,
    )


def _lorenz_84(x, y, z, _):
    return 2 - y * y - z * z - 0.25 * x, x * y - 4 * x * z - y + 1, 4 * x * y + x * z - z


def _forced_brusselator(x, y, t, _):
    return 0.4 + x * x * y - 2.2 * x + 0.05 * cos(0.81 * t), 1.2 * x - x * x * y, 1.0


def _ikeda(x, y, *_):
    turn = 0.4 - 6 / (1 + x * x + y * y)
    return 1 + 0.9 * (x * cos(turn) - y * sin(turn)), 0.9 * (x * sin(turn) + y * cos(turn))


def _tinkerbell(x, y, *_):
    return x * x - y * y + 0.9 * x - 0.6013 * y, 2 * x * y + 2 * x + 0.5 * y


DEVELOPMENT = {
    "Lorenz": Known(
        lambda x, y, z, _: (10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z), step=0.002
    ),
    "Rössler": Known(lambda x, y, z, _: (-y - z, x + 0.2 * y, 0.2 + z * (x - 5.7))),
    "Chen": Known(
        lambda x, y, z, _: (35 * (y - x), 28 * y - 7 * x - x * z, x * y - 3 * z), step=0.001
    ),
    "Chua": Known(_chua, (0.7, 0.0, 0.0), 0.004),
    "Arneodo": Known(lambda x, y, z, _: (y, z, 5.5 * x - 3.5 * y - z - x**3)),
    "Moore–Spiegel": Known(
        lambda x, y, z, _: (y, z, -z - (20 * x * x - 14) * y - 6 * x), step=0.004
    ),
    "Duffing": Known(lambda x, y, t, _: (y, x - x**3 - 0.25 * y + 0.4 * sin(t), 1.0), hidden=1),
    "Sprott B": Known(lambda x, y, z, _: (y * z, x - y, 1 - x * y)),
    "Sprott D": Known(lambda x, y, z, _: (-y, x + z, x * z + 3 * y * y)),
    "Sprott F": Known(lambda x, y, z, _: (y + z, 0.5 * y - x, x * x - z)),
    "Sprott H": Known(lambda x, y, z, _: (z * z - y, x + 0.5 * y, x - z)),
    "Sprott J": Known(lambda x, y, z, _: (2 * z, z - 2 * y, y - x + y * y)),
    "Sprott L": Known(lambda x, y, z, _: (y + 3.9 * z, 0.9 * x * x - y, 1 - x)),
    "Sprott N": Known(lambda x, y, z, _: (-2 * y, x + z * z, 1 + y - 2 * z)),
    "Sprott P": Known(lambda x, y, z, _: (2.7 * y + z, y * y - x, x + y)),
    "Sprott R": Known(lambda x, y, z, _: (0.9 - y, 0.4 + z, x * y - z)),
    "logistic map": a_map(lambda x, *_: (3.9 * x * (1 - x),), 0.3),
    "tent map": a_map(lambda x, *_: (1.9 * min(x, 1 - x),), 0.3),
    "Ricker map": a_map(lambda x, *_: (20 * x * exp(-x),), 0.3),
    "Hénon map": a_map(lambda x, y, *_: (1 - 1.4 * x * x + y, 0.3 * x), 0.0, 0.0),
    "Lozi map": a_map(lambda x, y, *_: (1 - 1.7 * abs(x) + y, 0.5 * x), 0.0, 0.0),
    "Ikeda map": a_map(_ikeda, 0.0, 0.0),
    "delayed logistic map": a_map(lambda x, y, *_: (2.27 * x * (1 - y), x), 0.01, 0.01),
    "folded-towel Hénon map": a_map(
        lambda x, y, z, _: (1.76 - y * y - 0.1 * z, x, y), 0.1, 0.2, 0.3
    ),
}
HELD_OUT = {
    "Halvorsen": Known(_halvorsen, (-5.0, 0.0, 0.0), 0.002),
    "Rucklidge": Known(lambda x, y, z, _: (6.7 * y - 2 * x - y * z, x, y * y - z), (1.0, 0.0, 4.5)),
    "Burke–Shaw": Known(
        lambda x, y, z, _: (-10 * (x + y), -y - 10 * x * z, 10 * x * y + 13), step=0.001
    ),
    "Shimizu–Morioka": Known(lambda x, y, z, _: (y, x - 0.85 * y - x * z, x * x - 0.5 * z)),
    "Rikitake": Known(
        lambda x, y, z, _: (z * y - 2 * x, (z - 5) * x - 2 * y, 1 - x * y), step=0.004
    ),
    "Lorenz 84": Known(_lorenz_84, (1.0, 1.0, 1.0)),
    "Genesio–Tesi": Known(lambda x, y, z, _: (y, z, x * x - x - 1.1 * y - 0.44 * z)),
    "Dadras": Known(
        lambda x, y, z, _: (y - 3 * x + 2.7 * y * z, 1.7 * y - x * z + z, 2 * x * y - 9 * z),
        step=0.002,
    ),
    "Thomas": Known(
        lambda x, y, z, _: (sin(y) - 0.18 * x, sin(z) - 0.18 * y, sin(x) - 0.18 * z),
        (0.1, 0.0, 0.0),
        0.05,
    ),
    "Linz–Sprott": Known(lambda x, y, z, _: (y, z, abs(x) - 1 - y - 0.6 * z)),
    "Hastings–Powell": Known(_hastings_powell, (0.8, 0.2, 9.0), 0.1),
    "Ueda": Known(lambda x, y, t, _: (y, 7.5 * sin(t) - x**3 - 0.05 * y, 1.0), hidden=1),
    "forced Brusselator": Known(_forced_brusselator, (0.4, 3.0, 0.0), 0.02, hidden=1),
    "Sprott C": Known(lambda x, y, z, _: (y * z, x - y, 1 - x * x)),
    "Sprott E": Known(lambda x, y, z, _: (y * z, x * x - y, 1 - 4 * x)),
    "Sprott G": Known(lambda x, y, z, _: (0.4 * x + z, x * z - y, y - x)),
    "Sprott K": Known(lambda x, y, z, _: (x * y - z, x - y, x + 0.3 * z)),
    "Sprott M": Known(lambda x, y, z, _: (-z, -x * x - y, 1.7 + 1.7 * x + y)),
    "Sprott O": Known(lambda x, y, z, _: (y, x - z, x + x * z + 2.7 * y)),
    "Sprott Q": Known(lambda x, y, z, _: (-z, x - y, 3.1 * x + y * y + 0.5 * z)),
    "Sprott S": Known(lambda x, y, z, _: (-x - 4 * y, x + z * z, 1 + x)),
    "sine map": a_map(lambda x, *_: (0.98 * sin(np.pi * x),), 0.3),
    "cubic map": a_map(lambda x, *_: (2.9 * x * (1 - x * x),), 0.1),
    "Gauss map": a_map(lambda x, *_: (exp(-6.2 * x * x) - 0.5,), 0.1),
    "cusp map": a_map(lambda x, *_: (1 - 1.9 * abs(x) ** 0.5,), 0.3),
    "Tinkerbell map": a_map(_tinkerbell, -0.72, -0.64),
    "Burgers map": a_map(lambda x, y, *_: (0.75 * x - y * y, 1.75 * y + x * y), -0.1, 0.1),
    "Holmes map": a_map(lambda x, y, *_: (y, 2.77 * y - 0.2 * x - y**3), 1.6, 0.0),
}
