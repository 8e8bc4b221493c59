"""A run in two parts is the run in one."""

import equations
import numpy as np
import pytest
import xarray as xr
from references import complex_field, relative_error
from scipy import fft

import chaosep as cs
from chaosep.systems.maxima import maxima_after

SYSTEMS = [
    cs.Logistic(),
    cs.Henon(),
    cs.Lorenz(),
    cs.LocalCGL(points=16),
    cs.LocalCGL(dimensions=2, points=8, diffusion=4e-3),
    cs.NonlocalCGL(points=32),
    cs.KuramotoSivashinsky(length=40, points=16),
    cs.Nikolaevskiy(points=64, length=50),
    equations.Chemotaxis(points=24, length=7, dimensions=2, boundary="neumann"),
]


@pytest.mark.parametrize("noise", [0, 1e-7])
@pytest.mark.parametrize("system", SYSTEMS, ids=repr)
def test_two_parts_equal_the_whole(system, noise, tmp_path):
    step = 2 if isinstance(system, cs.Map) else 0.7
    options = {"transient": 5, "noise": noise, "interval": step, "seed": 4}
    whole = cs.simulate(system, duration=12 * step, **options)
    cs.save(cs.simulate(system, duration=5 * step, **options), tmp_path / "first.nc")
    first = cs.load(tmp_path / "first.nc")
    second = cs.simulate(system, duration=7 * step, initial=first)
    xr.testing.assert_equal(xr.concat([first, second], "time"), whole)


def test_any_chunk_can_be_gone_on_from():
    system = cs.LocalCGL()
    first, second, *_ = cs.simulate_chunks(system, duration=300, transient=0, noise=1e-3)
    again = cs.simulate(system, duration=second.sizes["time"], initial=cs.observe(first))
    xr.testing.assert_equal(again, second)


@pytest.mark.parametrize("dimensions", [1, 2])
@pytest.mark.parametrize("change", [{"c2": -1.6}, {"diffusion": 1e-3}, {"points": 24}])
def test_other_parameters_take_over_all_the_detail(change, dimensions):
    coarse, fine = (
        cs.LocalCGL(points=points, diffusion=4e-3, dimensions=dimensions) for points in (8, 72)
    )
    earlier = cs.simulate(coarse, duration=3, transient=20)
    found = cs.simulate(coarse.model_copy(update=change), duration=1, initial=earlier)
    start = complex_field(
        cs.simulate(fine, duration=3, transient=20, initial=coarse_start(coarse, fine))
    )[-1]
    changed = fine.model_copy(update=change | {"points": 72})
    expected = complex_field(cs.simulate(changed, duration=2, transient=0, initial=start))[1]
    every = 72 // found.sizes["x"]
    picked = expected[(slice(every // 2, None, every),) * dimensions]
    assert found.time.item() == 3
    assert relative_error(complex_field(found)[0], picked) < 1e-4


def coarse_start(coarse, fine):
    """The coarse grid's random start, as a cosine series on the fine grid."""
    start = coarse.random_state(np.random.default_rng(0)).reshape(coarse.shape)
    return fft.idctn(fft.dctn(start, norm="forward"), s=fine.shape, norm="forward")


def test_a_new_interval_or_transient_counts_from_the_end():
    earlier = cs.simulate(cs.Lorenz(), duration=1, interval=0.25)
    later = cs.simulate(cs.Lorenz(), duration=1, interval=0.5, transient=2, initial=earlier)
    whole = cs.simulate(cs.Lorenz(), duration=4, interval=0.25)
    xr.testing.assert_allclose(later, whole.sel(time=[3.25, 3.75]), atol=1e-6)


def test_a_result_that_was_cut_short_goes_on_from_its_last_sample_if_that_holds_all():
    whole = cs.simulate(cs.Henon(), duration=10)
    later = cs.simulate(cs.Henon(), duration=4, initial=whole.isel(time=slice(6)))
    xr.testing.assert_equal(later, whole.isel(time=slice(6, None)))
    coarse = cs.simulate(cs.LocalCGL(points=64), duration=4, transient=0)
    with pytest.raises(cs.InputError, match="pass the last result"):
        cs.simulate(cs.LocalCGL(points=64), duration=1, initial=coarse.isel(time=[0, 1]))


@pytest.mark.parametrize("system", [cs.LocalCGL(), cs.Nikolaevskiy()], ids=repr)
def test_an_edited_result_goes_on_from_the_edit(system):
    earlier = cs.simulate(system, duration=3, transient=30)
    later = cs.simulate(system, duration=2, initial=earlier.assign(amplitude=0 * earlier.amplitude))
    assert (later.time.values.tolist(), abs(later.amplitude).max()) == ([3, 4], 0)


def test_a_swept_flows_maxima_do_not_depend_on_its_interval():
    run = cs.simulate(cs.Rossler(c=2.5), duration=500, interval=2.5)
    found = maxima_after(
        run, equation=cs.Rossler, system={"kind": "rossler", "c": 2.5}, duration=99
    )
    fine = cs.simulate(cs.Rossler(c=2.5), duration=20, interval=1e-3, initial=run)
    np.testing.assert_allclose(found.maxima[:15], fine.state[:, 0].max(), rtol=1e-5)


def test_a_run_of_another_system_is_refused():
    with pytest.raises(cs.InputError, match="a run of Lorenz, not of Rossler"):
        cs.simulate(cs.Rossler(), duration=1, initial=cs.simulate(cs.Lorenz(), duration=1))
