"""Spectral fields, the plane and Lyapunov spectra, each beside its peer at equal accuracy."""

import functools

import numpy as np
from pynamicalsys import ContinuousDynamicalSystem
from scipy import fft

import chaosep as cs
from benchmarks import inputs
from benchmarks.cases import Trial, case
from benchmarks.simulators import ERROR, HORIZON, etd4, simulate, states_of
from tests.references import relative_error


class Waves:
    """The grid that an equation's `linear` needs, for the peer."""

    def __init__(self, system, length):
        along = 2 * np.pi * fft.fftfreq(system.points, length / system.points)
        last = along if system.is_complex else np.abs(along[: system.points // 2 + 1])
        self.k = np.meshgrid(*[along] * (system.dimensions - 1), last, indexing="ij")
        self.k2 = sum(each**2 for each in self.k)
        self._shape, self._is_complex = system.shape, system.is_complex

    def forward(self, u):
        if u.ndim == 1:
            return fft.fft(u) if self._is_complex else fft.rfft(u)
        return (fft.fft2(u) if self._is_complex else fft.rfft2(u)).ravel()

    def backward(self, modes):
        if len(self._shape) == 1:
            return fft.ifft(modes) if self._is_complex else fft.irfft(modes)
        return (fft.ifft2 if self._is_complex else fft.irfft2)(modes.reshape(self.k2.shape))


def advection(grid):
    """In the form that needs only two transforms; ours is written as u·∂u/∂x, and takes three."""
    factor = -0.5j * grid.k[-1].ravel()
    return lambda modes: factor * grid.forward(grid.backward(modes) ** 2)


def pointwise(function):
    return lambda grid: lambda modes: grid.forward(function(grid.backward(modes)))


def cubic(w):
    return -(1 - 1.5j) * (w.real**2 + w.imag**2) * w


@functools.cache
def calibrated(system, nonlinear, transient, states, is_matched):
    """A state, and rkstiff with the fewest steps that reach our error, or else the usual one."""
    grid = Waves(system, getattr(system, "length", 1))
    local = isinstance(system, cs.LocalCGL)
    linear = 1 - system.diffusion * (1 + 1j) * grid.k2 if local else system.linear(grid)
    peer = functools.partial(etd4, linear.ravel(), nonlinear(grid), grid.forward, grid.backward)
    run = cs.simulate(
        system, duration=20 * states, interval=20, transient=transient, seed=inputs.SEED
    )
    starts = states_of(run)
    options = {"duration": 2 * HORIZON, "interval": HORIZON, "transient": 0, "refine": 2}
    exact = [states_of(cs.simulate(system, initial=each, **options))[1] for each in starts]

    def error(advance):
        with np.errstate(all="ignore"):
            found = [advance(each, HORIZON + 1)[-1] for each in starts]
        return np.median(list(map(relative_error, found, exact)))

    ours = error(lambda *arguments: states_of(simulate(system, *arguments)))
    assert ours < ERROR
    wanted = ours if is_matched else ERROR
    return starts[0], next(each for each in map(peer, range(1, 100)) if error(each) < wanted)


def trial(size, system, nonlinear, transient=200, states=5, is_matched=True):
    state, peer = calibrated(system, nonlinear, transient, states, is_matched)

    def agree(ours, theirs):
        assert relative_error(states_of(ours)[HORIZON], theirs[HORIZON]) < 5 * ERROR

    return Trial(
        lambda: simulate(system, state, size), {"rkstiff": lambda: peer(state, size)}, agree
    )


class GinzburgLandau(cs.SpectralField):
    is_complex = True

    def linear(self, grid):
        return 1 - (1 + 1j) * grid.k2

    def nonlinear(self, u, grid):
        return cubic(u)


CUBIC, CUBE = pointwise(cubic), pointwise(lambda u: -u * u * u)


@case("`Nikolaevskiy`, 256 points", "time units", 50, 500)
def nikolaevskiy(size):
    return trial(size, cs.Nikolaevskiy(), advection)


@case("`Nikolaevskiy`, 1,024 points", "time units", 50, 200)
def long_nikolaevskiy(size):
    return trial(size, cs.Nikolaevskiy(points=1024, length=400), advection)


@case("A complex `SpectralField` of your own, 256 points", "time units", 50, 300)
def own_field(size):
    return trial(size, GinzburgLandau(), CUBIC)


@case("`SwiftHohenberg`, 128²", "time units", 20, 100, large=False)
def stripes(size):
    return trial(size, cs.SwiftHohenberg(dimensions=2, points=128, length=60), CUBE, 10, 1)


@case("`LocalCGL`, 256²", "time units", 11, 30, large=False)
def plane(size):
    return trial(size, cs.LocalCGL(dimensions=2, boundary="periodic"), CUBIC, 100, 1, False)


@case("`LocalCGL`, 256², two threads", "time units", 11, 30, large=False, threads=2)
def shared_plane(size):
    return plane(size)


@case("`lyapunov` of Lorenz", "time units", 200, 2000)
def lorenz(size):
    peer = ContinuousDynamicalSystem(model="lorenz system")
    peer.integrator("rk4", time_step=0.01)
    state = cs.simulate(cs.Lorenz(), duration=1, seed=inputs.SEED).state.values[0]

    peer.lyapunov(state, 1, [10, 28, 8 / 3])  # compiles

    def agree(ours, theirs):
        assert (abs(ours.exponents - theirs) < 6 * ours.error).all()
        assert max(abs(each.sum() + 41 / 3) for each in (ours.exponents, theirs)) < 2e-4

    return Trial(
        lambda: cs.lyapunov(cs.Lorenz(), duration=size, initial=state, transient=0),
        {"pynamicalsys": lambda: peer.lyapunov(state, size, [10, 28, 8 / 3])},
        agree,
    )


@case("`lyapunov` of `LocalCGL`, 16 exponents", "time units", 20, 200)
def field_exponents(size):
    return Trial(lambda: cs.lyapunov(cs.LocalCGL(), duration=size))
