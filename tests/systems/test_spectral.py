"""Fields from a linear and a nonlinear part, against exact solutions and another solver."""

import equations
import numpy as np
import pytest
from references import complex_field, relative_error
from scipy import fft
from scipy.integrate import solve_ivp
from scipy.linalg import expm

import chaosep as cs


def after(system, initial, time, interval=1):
    run = cs.simulate(
        system, duration=time + interval, interval=interval, transient=0, initial=initial
    )
    return values(system, run)[-1]


def values(system, run):
    if system.is_complex:
        return complex_field(run)
    return np.stack([run[name] for name in system.variables], axis=1).reshape(
        -1, *system.state_shape
    )


@pytest.mark.parametrize("boundary", ["periodic", "neumann"])
@pytest.mark.parametrize("waves", [(0,), (7,), (15,), (3, 6), (0, 8)])
def test_small_waves_grow_at_their_rates(boundary, waves):
    system = cs.SwiftHohenberg(points=32, length=50, dimensions=len(waves), boundary=boundary)
    k = np.array(waves) * (2 if boundary == "periodic" else 1) * np.pi
    wave = 1e-8 * np.prod(np.meshgrid(*[np.cos(each * system.x) for each in k], indexing="ij"), 0)
    rate = system.r - (1 - np.sum((k / system.length) ** 2)) ** 2
    assert relative_error(after(system, wave, 2), wave * np.exp(2 * rate)) < 1e-6


@pytest.mark.parametrize("interval", [0.1, 10])
def test_a_soliton_of_korteweg_and_de_vries_travels(interval):
    system = equations.KortewegDeVries(points=256, length=60)

    def soliton(time):
        return 0.75 / np.cosh(1.5**0.5 / 2 * (60 * system.x - 22 - 1.5 * time)) ** 2

    assert relative_error(after(system, soliton(0), 10, interval), soliton(10)) < 1e-4


def test_a_bright_soliton_travels_and_turns():
    system = equations.Schroedinger(points=256, length=60)
    x = 60 * system.x

    def soliton(time):
        return np.exp(1j * (0.5 * x + 0.375 * time)) / np.cosh(x - 25 - 0.5 * time)

    assert relative_error(after(system, soliton(0), 10), soliton(10)) < 1e-4


def solved_otherwise(system, slope, initial, time):
    """The method of lines by SciPy's transforms and its eighth-order Runge–Kutta."""
    points, is_periodic = system.points, system.is_periodic
    k = (
        2 * np.pi * fft.fftfreq(points, 1 / points) if is_periodic else np.pi * np.arange(points)
    ) / system.length

    def derivative(u, axis, order, is_odd=False):
        u = np.moveaxis(u, axis, -1)
        if is_periodic:
            found = fft.ifft((1j * k) ** order * fft.fft(u)).real
        elif order == 2:
            found = fft.idct(-(k**2) * fft.dct(u))
        elif is_odd:
            found = fft.idct(k * np.roll(fft.dst(u), 1, -1))
        else:
            found = fft.idst(np.roll(-k * fft.dct(u), -1, -1))
        return np.moveaxis(found, -1, axis)

    def laplacian(u):
        return sum(derivative(u, axis, 2) for axis in range(system.dimensions))

    def flat(_, state):
        return np.ravel(slope(system, state.reshape(initial.shape), derivative, laplacian))

    solution = solve_ivp(flat, (0, time), initial.ravel(), "DOP853", [time], rtol=1e-9, atol=1e-9)
    return solution.y.reshape(initial.shape)


def nikolaevskiy(system, u, derivative, laplacian):
    once = u + laplacian(u)
    return -laplacian(system.r * u - once - laplacian(once)) - u * derivative(u, -1, 1)


def swift_hohenberg(system, u, derivative, laplacian):
    once = u + laplacian(u)
    return system.r * u - once - laplacian(once) + system.g * u**2 - u**3


def gray_scott(system, state, derivative, laplacian):
    u, v = state
    return [
        system.diffusion_u * laplacian(u) - u * v**2 + system.feed * (1 - u),
        system.diffusion_v * laplacian(v) + u * v**2 - (system.feed + system.kill) * v,
    ]


def chemotaxis(system, state, derivative, laplacian):
    cells, signal = state
    axes = range(system.dimensions)
    drawn = sum(derivative(cells * derivative(signal, each, 1), each, 1, True) for each in axes)
    growth = (1 + 0.2 * np.cos(2 * np.pi * system.x)) * cells * (1 - cells)
    return [laplacian(cells) - 5 * drawn + growth, laplacian(signal) - signal + cells]


@pytest.mark.parametrize(
    ("system", "slope", "transient"),
    [
        (cs.Nikolaevskiy(points=48, length=38), nikolaevskiy, 200),
        (cs.SwiftHohenberg(points=48, length=30, g=0.7, boundary="neumann"), swift_hohenberg, 12),
        (cs.SwiftHohenberg(points=27, length=15, dimensions=2), swift_hohenberg, 15),
        (cs.GrayScott(boundary="neumann"), gray_scott, 50),
        (cs.GrayScott(points=96, length=0.4, dimensions=2), gray_scott, 200),
        (equations.Chemotaxis(points=96, length=20, boundary="neumann"), chemotaxis, 20),
        (
            equations.Chemotaxis(points=32, length=7, boundary="neumann", dimensions=2),
            chemotaxis,
            9,
        ),
    ],
    ids=lambda each: getattr(each, "__name__", type(each).__name__),
)
def test_it_follows_another_solver(system, slope, transient):
    start = values(system, cs.simulate(system, duration=1, transient=transient))[0]
    expected = solved_otherwise(system, slope, start, 10)
    assert relative_error(start, expected) > 1e-2
    assert relative_error(after(system, start, 10), expected) < 1e-4


def test_a_faint_uniform_perturbation_follows_the_linear_equation():
    start = np.repeat([1 + 1e-6, 2.1], 16).reshape(2, 16)
    found = after(equations.Brusselator(points=16, length=3, b=2.1), start, 60)[:, 0] - [1, 2.1]
    expected = expm(60 * np.array([[1.1, 1], [-2.1, -1]])) @ [1e-6, 0]
    assert relative_error(found, expected) < 5e-3


def test_refine_gives_the_fourth_order():
    system = equations.Schroedinger(points=128, length=40)
    start = 1 / np.cosh(40 * system.x - 20)
    runs = (
        cs.simulate(system, duration=20, interval=10, transient=0, initial=start, refine=refine)
        for refine in (1, 2)
    )
    coarse, fine = (relative_error(complex_field(run)[1], start * np.exp(5j)) for run in runs)
    assert coarse / fine > 8


@pytest.mark.parametrize("points", range(24, 129, 8))
def test_a_grid_is_accurate_or_refused(points):
    """The start is a few long waves, which every grid holds."""

    def end(points):
        system = cs.Nikolaevskiy(points=points, length=60)
        return after(system, 2 * np.sin(18 * np.pi * system.x) + np.cos(4 * np.pi * system.x), 10)

    try:
        found = end(points)
    except cs.InputError as error:
        assert "too coarse" in str(error) and points < 64
    else:
        assert relative_error(found, end(9 * points)[4::9]) < 1e-4


def test_a_grid_without_the_growing_waves_is_refused():
    with pytest.raises(cs.InputError, match="too coarse"):
        cs.simulate(cs.SwiftHohenberg(points=20), duration=1)


def test_a_rough_start_may_smooth_out():
    system = cs.GrayScott()
    drop = np.abs(system.x - 0.5) < 0.05
    run = cs.simulate(system, duration=500, transient=0, initial=[1 - drop / 2, drop / 4])
    assert run.v[-1].max() > 0.1


def test_a_blow_up_is_an_error():
    class Exploding(equations.Heat):
        def nonlinear(self, u, grid):
            return u**2

    with pytest.raises(cs.DivergenceError, match="near t = 1"):
        cs.simulate(Exploding(points=16), duration=5, transient=0, initial=np.full(16, 3.0))


@pytest.mark.parametrize(
    ("methods", "settings", "message"),
    [
        ({"nonlinear": lambda self, u, grid: 1j * u}, {}, "is_complex"),
        ({"linear": lambda self, grid: -(1 + 1j) * grid.k2}, {}, "is_complex"),
        ({"linear": lambda self, grid: 1j * grid.k[0]}, {"boundary": "no-flux"}, "odd derivatives"),
        ({"nonlinear": lambda self, u, grid: u[:5]}, {}, "nonlinear should return"),
        ({"nonlinear": lambda self, u, grid: None}, {}, "nonlinear should return"),
        ({"nonlinear": lambda self, u, grid: grid.derivative(u, axis=1)}, {}, "no axis 1"),
        ({"nonlinear": lambda self, u, grid: self.x * u}, {}, "make it from grid.x"),
        ({"variables": ("u", "v")}, {}, "an array for each of"),
    ],
)
def test_slips_in_an_equation_are_named(methods, settings, message):
    system = type("Slip", (equations.Heat,), {"__module__": __name__, **methods})(**settings)
    with pytest.raises(cs.InputError, match=message):
        cs.simulate(system, duration=2, transient=0)


@pytest.mark.parametrize("boundary", ["periodic", "neumann"])
@pytest.mark.parametrize(("c1", "c2", "diffusion"), [(1, -1.5, 1e-3), (0, -2.5, 2e-3)])
def test_the_local_field_in_a_plane_follows_another_solver(boundary, c1, c2, diffusion):
    system = cs.LocalCGL(
        dimensions=2, points=72, c1=c1, c2=c2, diffusion=diffusion, boundary=boundary
    )
    start = complex_field(cs.simulate(system, duration=1, transient=40))[0]
    waves = 2 * np.pi * fft.fftfreq(72, 1 / 72) if system.is_periodic else np.pi * np.arange(72)
    forward, back = (fft.fft2, fft.ifft2) if system.is_periodic else (fft.dctn, fft.idctn)
    symbol = 1 - diffusion * (1 + 1j * c1) * (waves[:, None] ** 2 + waves**2)

    def slope(_, state):
        w = state.reshape(72, 72)
        return (back(symbol * forward(w)) - (1 + 1j * c2) * abs(w) ** 2 * w).ravel()

    expected = solve_ivp(slope, (0, 10), start.ravel(), "DOP853", [10], rtol=1e-8, atol=1e-8).y
    assert abs(start).min() < 0.3
    assert relative_error(after(system, start, 10).ravel(), expected.ravel()) < 1e-4


def test_the_plane_gives_the_same_values_on_any_number_of_threads(monkeypatch):
    def run(threads):
        monkeypatch.setattr("chaosep.systems.plane_cgl.thread_count", lambda: threads)
        return cs.simulate(cs.LocalCGL(dimensions=2), duration=3, transient=0).amplitude.values

    np.testing.assert_array_equal(run(1), run(2))
