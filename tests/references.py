"""Solutions that share no code or method with chaosep's own."""

import numpy as np
from scipy import fft
from scipy.integrate import solve_ivp


def complex_field(dataset):
    return (dataset.amplitude * np.exp(1j * dataset.phase)).values


def relative_error(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


def _solve(coupling, c2, initial, duration):
    def derivative(_, w):
        return w - (1 + 1j * c2) * abs(w) ** 2 * w + coupling(w)

    solution = solve_ivp(
        derivative, (0, duration), initial, "DOP853", [duration], rtol=1e-10, atol=1e-10
    )
    return solution.y[:, -1]


def local_cgl(system, initial, duration):
    """Spectral derivatives on the output grid, with SciPy's eighth-order Runge–Kutta."""
    points = len(initial)
    if system.boundary == "periodic":
        forward, backward, wavenumber = (
            fft.fft,
            fft.ifft,
            2 * np.pi * fft.fftfreq(points, 1 / points),
        )
    else:
        forward, backward, wavenumber = fft.dct, fft.idct, np.pi * np.arange(points)
    symbol = -system.diffusion * (1 + 1j * system.c1) * wavenumber**2
    return _solve(lambda w: backward(symbol * forward(w)), system.c2, initial, duration)


def nonlocal_cgl(system, initial, duration):
    """The midpoint sum as a dense matrix, with images of the ring if it is periodic."""
    x = (np.arange(len(initial)) + 0.5) / len(initial)
    laps = range(-12, 13) if system.boundary == "periodic" else [0]
    kernel = sum(np.exp(-abs(x[:, None] - x + lap) / system.reach) for lap in laps)
    kernel /= 2 * system.reach * len(x)
    strength = system.coupling * (1 + 1j * system.c1)

    def coupling(w):
        return strength * (kernel @ w.real + 1j * (kernel @ w.imag) - w)

    return _solve(coupling, system.c2, initial, duration)


def kuramoto_sivashinsky(system, initial, duration):
    wavenumber = 2 * np.pi * fft.rfftfreq(len(initial), system.length / len(initial))

    def derivative(_, u):
        linear = (wavenumber**2 - wavenumber**4) * fft.rfft(u)
        return fft.irfft(linear - 0.5j * wavenumber * fft.rfft(u * u))

    return solve_ivp(derivative, (0, duration), initial, "LSODA", rtol=1e-10, atol=1e-10).y[:, -1]
