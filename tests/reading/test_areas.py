"""Cells count by their real areas, or else not at all."""

import numpy as np
import pytest
import xarray as xr

import chaosep as cs

VALUES = np.random.default_rng(0).laplace(size=(60, 20, 20))
X, Y = np.meshgrid(*[np.linspace(-0.5, 0.5, 20)] * 2)
# Lambert's projection about the pole gives each cell the same area.
POLAR = {
    "latitude": (("y", "x"), 90 - 2 * np.degrees(np.arcsin(np.hypot(X, Y) / 2))),
    "longitude": (("y", "x"), np.degrees(np.arctan2(Y, X))),
}


def assert_weighted_by(field, areas, rtol=1e-9):
    expected = cs.pca(VALUES * np.sqrt(areas), components=3).variance
    np.testing.assert_allclose(cs.pca(field, components=3).variance, expected, rtol)


@pytest.mark.parametrize("from_file", [False, True])
def test_cell_measures_come_first(tmp_path, from_file):
    areas = 1 + X**2 + Y
    field = xr.DataArray(VALUES, POLAR, ["time", "y", "x"], "ice", {"cell_measures": "area: size"})
    dataset = field.to_dataset().assign(size=(("y", "x"), 1e6 * areas))
    dataset.to_netcdf(tmp_path / "a.nc")
    field = cs.read(tmp_path / "a.nc") if from_file else dataset.set_coords("size").ice
    assert_weighted_by(field, areas / areas.max())


def test_areas_follow_from_a_curved_grid_and_not_from_a_row_index():
    field = xr.DataArray(VALUES, POLAR | {"y": range(20)}, ["time", "y", "x"]).rename(y="lat")
    assert_weighted_by(field, 1, rtol=(1 / 19) ** 2)  # differences err as the step squared


@pytest.mark.parametrize("units", ["degrees_north", "degrees_N", "degreeN"])
def test_latitude_is_known_by_its_units(units):
    degrees = np.linspace(-76, 76, 20)
    field = xr.DataArray(VALUES, {"y": ("y", degrees, {"units": units})}, ["time", "y", "x"])
    assert_weighted_by(field, np.cos(np.radians(degrees))[:, None])


@pytest.mark.parametrize(
    "coords", [{"lat": range(20)}, {"lat": (("y", "x"), POLAR["latitude"][1])}]
)
def test_unknown_areas_give_no_weights_and_a_remark(coords):
    dims = ["time", "lat" if isinstance(coords["lat"], range) else "y", "x"]
    field = xr.DataArray(VALUES, coords, dims)
    assert_weighted_by(field, 1)
    assert "not weighted" in cs.pca(field).summary
    assert "not weighted" in cs.ica(field, components=2).summary
