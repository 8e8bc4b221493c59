"""Fields in a plane, and windows that are pooled."""

import itertools

import numpy as np
import pytest
import xarray as xr
from PIL import Image

import chaosep as cs
from chaosep.decomposition.shape import sech
from chaosep.stats.decomposed import statistics


def plane(values, first="time", period=None):
    size = np.shape(values)[-1]
    x = xr.Variable("x", (np.arange(size) + 0.5) / size, {"period": period} if period else {})
    coords = {first: np.arange(len(values)), "x": x, "y": ("y", x.values, x.attrs)}
    return xr.DataArray(values, coords, [first, "y", "x"], "amplitude")


Y, X = np.meshgrid(*[(np.arange(32) + 0.5) / 32] * 2, indexing="ij")


def test_defects_have_their_places_and_charges():
    z = X + 1j * Y
    found = cs.stats.defects(plane([(z - 0.25 - 0.5j) * np.conj(z - 0.75 - 0.125j), z + 1]))
    rows = sorted(
        zip(found.x.values, found.y.values, found.charge.values, found.time.values, strict=True)
    )
    assert rows == [(0.25, 0.5, 1, 0), (0.75, 0.125, -1, 0)]
    assert found["count"].values.tolist() == [2, 0]


def test_defects_on_the_seams_count_if_the_plane_is_periodic():
    values = [np.sin(2 * np.pi * X) + 1j * np.sin(2 * np.pi * Y)]
    torus, square = (cs.stats.defects(plane(values, period=each)) for each in (1, None))
    assert (sorted(torus.charge), torus.density) == ([-1, -1, 1, 1], pytest.approx(4))
    assert square.charge.values.tolist() == [1]
    assert cs.stats.defects(np.array(values), periodic=True).sizes["defect"] == 4
    assert cs.stats.defects(plane(values, period=1)[:, 4:, 4:]).sizes["defect"] == 1


def test_the_charges_on_a_torus_cancel():
    system = cs.LocalCGL(dimensions=2, points=64, diffusion=4e-4, boundary="periodic")
    found = cs.stats.defects(cs.simulate(system, duration=20, transient=20))
    assert found["count"].min() > 0
    assert (found.charge.groupby("time").sum() == 0).all()


@pytest.mark.parametrize("waves", [(5, 0), (3, 4), (0, -5)])
def test_the_radial_spectrum_holds_a_wave_of_any_direction(waves):
    power = cs.stats.spectrum(plane([2 * np.cos(2 * np.pi * (waves[0] * X + waves[1] * Y))]))
    assert power.idxmax() == pytest.approx(5)
    assert power.sum() == pytest.approx(2, rel=0.01)


def test_round_humps_have_their_widths():
    humps = [sech(np.hypot(X - x, Y - y), -2, 40, 0) for x, y in [(0.3, 0.61), (0.8, 0.2)]]
    shape = cs.basis_shape(plane([*humps, np.sin(30 * X)], "component").to_dataset(name="basis"))
    np.testing.assert_allclose(shape.hump_rate, [40, 40, np.nan])
    np.testing.assert_allclose(shape.hump_centre_y[:2], [0.61, 0.2])
    assert shape.localised.values.tolist() == [True, True, False]


def test_an_oblique_hump_has_its_elongation():
    along, across = (X + Y - 1) / 3, X - Y
    basis = plane([np.exp(-100 * (along**2 + across**2))], "component")
    assert cs.basis_shape(basis.to_dataset(name="basis")).hump_elongation == pytest.approx(
        3, rel=0.01
    )


def test_correlation_by_distance_matches_a_plain_loop():
    values = np.random.default_rng(0).normal(size=(30, 4, 4))
    products = [[] for _ in range(5)]
    for one, other in itertools.product(np.ndindex(4, 4), repeat=2):
        distance = round(np.hypot(*np.subtract(one, other)))
        products[distance].append(np.mean(values[:-1, *one] * values[1:, *other]))
    expected = list(map(np.mean, products))
    np.testing.assert_allclose(cs.stats.correlation(plane(values), lags=[1])[0], expected)

    order = np.random.default_rng(1).permutation(16)
    sources = ("time", "component"), values.reshape(30, 16)[:, order]
    basis = plane(np.eye(16)[order].reshape(16, 4, 4), "component")
    result = xr.Dataset({"sources": sources, "basis": basis})
    np.testing.assert_allclose(cs.stats.correlation(result, lags=[1])[0], expected)


def test_a_pool_holds_each_window_in_turn():
    values = np.random.default_rng(0).normal(size=(5, 12, 12))
    pool = cs.observe(plane(values, period=1), region=(0, 1 / 3), points=2, pool=True)
    windows = [values[:, y : y + 4 : 2, x : x + 4 : 2] for y in (0, 4, 8) for x in (0, 4, 8)]
    np.testing.assert_array_equal(pool, np.concatenate(windows))
    assert pool.window.values.tolist() == np.repeat(range(9), 5).tolist()

    line = plane(values).isel(y=0, drop=True)  # its ends are unlike the rest
    pool = cs.observe(line, region=(0, 1 / 3), points=4, pool=True)
    np.testing.assert_array_equal(pool, np.concatenate([values[:, 0, 2:6], values[:, 0, 6:10]]))


def test_nothing_is_counted_across_the_windows_of_a_pool():
    values = np.random.default_rng(0).normal(size=(40, 6))
    field = xr.DataArray(values, {"time": range(40), "x": ("x", np.arange(6) / 6, {"period": 1})})
    pool = cs.observe(field, region=(0, 0.1), points=1, pool=True)
    assert sorted(cs.stats.laminar_lengths(pool)) == sorted(cs.stats.laminar_lengths(field))
    found = cs.stats.correlation(pool, lags=[3])
    assert found.item() == pytest.approx(np.mean(values[:-3] * values[3:]))


def test_pooling_cures_a_short_record():
    field = cs.simulate(cs.LocalCGL(diffusion=3e-6, points=2048), duration=300).amplitude
    alone, pool = (
        cs.observe(field, region=(0.5, 0.515625), points=32, pool=each) for each in (False, True)
    )
    assert not cs.agreement(cs.ica(alone, steps=200)).reproduced
    found = statistics(pool, cs.ica(pool), laminar_range=(2, 100))
    assert found.reproduced
    assert np.isnan([found.laminar_exponent, found.mean_interval]).all()
    assert "record is too short" in found.unsupported.item()


def test_figures_keep_the_aspect_ratio_and_a_movie_has_its_frames(tmp_path):
    field = plane(np.random.default_rng(0).normal(size=(40, 6, 6)))[:, :3]
    for figure in (
        cs.plots.simulation(field),
        cs.plots.decomposition(cs.ica(field, components=2, steps=5)),
    ):
        assert figure.axes[0].get_aspect() == 1
    cs.plots.movie(field[:4], tmp_path / "film.gif")
    with Image.open(tmp_path / "film.gif") as movie:
        assert movie.n_frames == 4
    with pytest.raises(cs.InputError, match="time, y, x"):
        cs.plots.movie(field.isel(y=0), tmp_path / "line.gif")
