"""Equations as a user would write them."""

import numpy as np

import chaosep as cs


class Decay(cs.Flow):
    """With noise, the Ornstein–Uhlenbeck process."""

    rate: float = 1.0
    variables, start, spread, step = ("x",), (0.0,), 0.1, 0.5

    @staticmethod
    def equation(state, constants, out):
        out[0] = -constants[0] * state[0]


class Heat(cs.SpectralField):
    """The loss stands in the linear or in the nonlinear part."""

    loss: float = 1.0
    is_linear: bool = True

    def linear(self, grid):
        return -grid.k2 - self.loss * self.is_linear

    def nonlinear(self, u, grid):
        return 0 if self.is_linear else -self.loss * u


class ComplexHeat(Heat):
    is_complex = True


class KortewegDeVries(cs.SpectralField):
    def linear(self, grid):
        return 1j * grid.k[0] ** 3

    def nonlinear(self, u, grid):
        slope = grid.derivative(u)
        slope *= -2 * u  # a derivative is the equation's own array
        return slope - 2 * grid.derivative(u**2)


class Schroedinger(cs.SpectralField):
    is_complex = True

    def linear(self, grid):
        return -0.5j * grid.k2

    def nonlinear(self, u, grid):
        return 1j * np.abs(u) ** 2 * u


class Chemotaxis(cs.SpectralField):
    """Its flux is odd at a no-flux end, and one coefficient depends on the place."""

    variables = ("cells", "signal")

    def linear(self, grid):
        return -grid.k2, -grid.k2 - 1

    def nonlinear(self, u, grid):
        cells, signal = u
        growth = (1 + 0.2 * np.cos(2 * np.pi * grid.x / self.length)) * cells * (1 - cells)
        fluxes = (cells * grid.derivative(signal, axis) for axis in range(self.dimensions))
        return growth - 5 * sum(map(grid.derivative, fluxes, range(self.dimensions))), cells

    def random_state(self, generator):
        return 1 + super().random_state(generator)


class AllenCahn(cs.SpectralField):
    def linear(self, grid):
        return 1 - grid.k2

    def nonlinear(self, u, grid):
        return -(u**3)


class Brusselator(cs.SpectralField):
    """Its uniform state (1, b) turns at a rate near 1, and grows at the rate b/2 − 1."""

    b: float
    variables = ("u", "v")

    def linear(self, grid):
        return -grid.k2 - 1 - self.b, -grid.k2

    def nonlinear(self, state, grid):
        u, v = state
        return 1 + u * u * v, self.b * u - u * u * v


class Duffing(cs.Flow):
    """Driven, with the drive's phase as a variable that grows for ever."""

    variables, start, spread, step = ("x", "v", "phase"), (1.0, 0.0, 0.0), 0.1, 0.02

    @staticmethod
    def equation(state, constants, out):
        out[0], out[2] = state[1], 1.0
        out[1] = state[0] - state[0] ** 3 - 0.25 * state[1] + 0.3 * np.cos(state[2])
