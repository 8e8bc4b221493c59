import numpy as np
import pytest
import references
import xarray as xr
from references import complex_field, relative_error

import chaosep as cs


def advanced(system, initial, time, **options):
    run = cs.simulate(
        system, duration=2 * time, interval=time, transient=0, initial=initial, **options
    )
    return complex_field(run)[1]


def on_attractor(system):
    return complex_field(cs.simulate(system, duration=1, seed=3))[0]


@pytest.mark.parametrize(
    "system",
    [
        cs.LocalCGL(),
        cs.LocalCGL(boundary="periodic", points=512, diffusion=1e-4),
        cs.LocalCGL(c1=2, c2=-2, diffusion=4e-4, points=384),
        cs.LocalCGL(c1=0.5, c2=-4, diffusion=1e-3, points=384),
        cs.LocalCGL(c1=-2, c2=2, diffusion=1e-2, points=65, boundary="periodic"),
    ],
    ids=repr,
)
def test_local_field_follows_a_spectral_solution(system):
    start = on_attractor(system)
    assert (
        relative_error(advanced(system, start, 10), references.local_cgl(system, start, 10)) < 1e-4
    )


@pytest.mark.parametrize(
    "system",
    [
        cs.NonlocalCGL(),
        cs.NonlocalCGL(boundary="periodic", points=256, reach=0.4),
        cs.NonlocalCGL(coupling=0.5, points=256),
        cs.NonlocalCGL(c1=-1, c2=3, coupling=1.2, reach=0.03, points=255),
    ],
    ids=repr,
)
def test_nonlocal_field_follows_a_dense_solution(system):
    start = on_attractor(system)
    expected = references.nonlocal_cgl(system, start, 10)
    assert relative_error(advanced(system, start, 10), expected) < 1e-4


@pytest.mark.parametrize("cycles", [0, 3, 12])
def test_local_plane_wave(cycles):
    system = cs.LocalCGL(boundary="periodic")
    loss = system.diffusion * (2 * np.pi * cycles) ** 2
    wave = np.sqrt(1 - loss) * np.exp(2j * np.pi * cycles * system.x)
    frequency = system.c2 * (1 - loss) + system.c1 * loss
    assert relative_error(advanced(system, wave, 5), wave * np.exp(-5j * frequency)) < 1e-6


@pytest.mark.parametrize("cycles", [0, 1, 4])
def test_nonlocal_plane_wave(cycles):
    system = cs.NonlocalCGL(boundary="periodic")
    loss = system.coupling * (1 - 1 / (1 + (2 * np.pi * cycles * system.reach) ** 2))
    wave = np.sqrt(1 - loss) * np.exp(2j * np.pi * cycles * system.x)
    frequency = system.c2 * (1 - loss) + system.c1 * loss
    assert relative_error(advanced(system, wave, 3), wave * np.exp(-3j * frequency)) < 1e-4


def test_nonlocal_scheme_is_of_fourth_order():
    system = cs.NonlocalCGL(points=128)
    start = on_attractor(system)
    exact = references.nonlocal_cgl(system, start, 4)
    errors = [relative_error(advanced(system, start, 4, refine=k), exact) for k in (1, 2, 4)]
    assert np.polyfit(np.log([1, 2, 4]), np.log(errors), 1)[0] == pytest.approx(-4, abs=0.3)


def test_local_scheme_is_of_at_least_fourth_order():
    system = cs.LocalCGL(diffusion=8e-4, points=256)
    start = on_attractor(system)
    exact = references.local_cgl(system, start, 4)
    coarse, fine = (relative_error(advanced(system, start, 4, refine=k), exact) for k in (1, 2))
    assert coarse / fine > 2**4


def test_a_large_initial_state_gets_shorter_steps():
    system = cs.NonlocalCGL(points=64)
    start = 30 * on_attractor(system)
    assert (
        relative_error(advanced(system, start, 1), references.nonlocal_cgl(system, start, 1)) < 1e-4
    )


def test_few_output_points_sample_the_same_solution():
    fine = cs.LocalCGL(points=3 * 64)
    wave = lambda x: 0.5 + 0.3j * np.cos(7 * np.pi * x)  # noqa: E731
    coarse = cs.LocalCGL(points=64)
    expected = advanced(fine, wave(fine.x), 20)[1::3]
    assert relative_error(advanced(coarse, wave(coarse.x), 20), expected) < 1e-10


def test_the_first_sample_is_the_initial_state():
    rough = np.random.default_rng(0).normal(size=2048).view(complex) / 3
    run = cs.simulate(cs.LocalCGL(), duration=1, transient=0, initial=xr.DataArray(rough))
    np.testing.assert_allclose(complex_field(run)[0], rough)


def test_the_transient_is_the_start_of_the_same_orbit():
    system = cs.NonlocalCGL(points=32)
    late = cs.simulate(system, duration=3, transient=4)
    whole = cs.simulate(system, duration=7, transient=0)
    np.testing.assert_allclose(complex_field(late), complex_field(whole)[4:], atol=1e-12)


def test_chunks_join_into_the_whole():
    chunks = list(cs.simulate_chunks(cs.LocalCGL(), duration=600, transient=5, seed=2))
    assert len(chunks) > 1
    whole = cs.simulate(cs.LocalCGL(), duration=600, transient=5, seed=2)
    xr.testing.assert_identical(xr.concat(chunks, "time").assign_attrs(chunks[-1].attrs), whole)


def test_observe_picks_the_papers_window():
    field = cs.simulate(cs.LocalCGL(), duration=2, transient=0).amplitude
    np.testing.assert_array_equal(cs.observe(field), field[:, 384:640:2])
    with pytest.raises(cs.InputError, match="256 grid points"):
        cs.observe(field, points=100)


@pytest.mark.parametrize("length", [22, 60])
def test_kuramoto_sivashinsky_follows_a_spectral_solution(length):
    system = cs.KuramotoSivashinsky(length=length, points=128)
    found = cs.simulate(system, duration=11, transient=200).amplitude.values
    assert found[0].std() > 0.5
    assert relative_error(found[10], references.kuramoto_sivashinsky(system, found[0], 10)) < 1e-4


def test_kuramoto_sivashinsky_from_far_above_its_attractor():
    system = cs.KuramotoSivashinsky(length=60, points=256)
    initial = 12 * np.cos(2 * np.pi * system.x)
    found = cs.simulate(system, duration=6, transient=0, initial=initial, refine=2).amplitude
    expected = references.kuramoto_sivashinsky(system, initial, 5)
    assert relative_error(found.values[-1], expected) < 1e-4


def test_the_uniform_oscillation_is_unstable_beyond_the_benjamin_feir_line():
    stable, unstable = (
        float(cs.simulate(system, duration=1, transient=1000).amplitude.std())
        for system in (cs.LocalCGL(c1=2, c2=c2, start="uniform") for c2 in (-0.4, -0.7))
    )
    assert stable < 1e-5 < 1e-3 < unstable


@pytest.mark.parametrize("refine", [1, 4])
def test_a_reach_that_the_grid_does_not_resolve_is_refused(refine):
    with pytest.raises(cs.InputError, match="at least 20,000 points"):
        cs.simulate(cs.NonlocalCGL(reach=1e-4), duration=1, refine=refine)


def test_the_coarsest_grid_that_is_allowed_has_the_amplitude_of_a_fine_one():
    coarse, fine = (
        cs.simulate(cs.NonlocalCGL(reach=1 / 64, points=points), duration=300).amplitude.mean()
        for points in (128, 1024)
    )
    assert float(coarse) == pytest.approx(float(fine), rel=0.05)
