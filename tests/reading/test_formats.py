"""Binary formats: what their libraries mask, nest or leave unchecked."""

import re
import zipfile

import edfio
import h5py
import netCDF4
import numpy as np
import openpyxl
import pandas as pd
import pytest
import xarray as xr
from scipy import io

import chaosep as cs

VALUES = np.random.default_rng(1).normal(size=(240, 3))
TIME = np.arange(240) / 8
MONTHS = pd.date_range("1961", periods=240, freq="MS")


@pytest.mark.parametrize(
    ("kind", "attrs", "stored"),
    [
        ("f4", {"valid_range": np.float32([-5, 5])}, 17),
        ("f8", {"valid_min": -5.0}, -6),
        ("i4", {}, netCDF4.default_fillvals["i4"]),
        ("i2", {"scale_factor": 0.5, "add_offset": 3.0}, netCDF4.default_fillvals["i2"]),
    ],
)
def test_netcdf_values_are_masked_as_its_library_does(tmp_path, kind, attrs, stored):
    with netCDF4.Dataset(tmp_path / "a.nc", "w") as file:
        file.createDimension("time", 240)
        file.createDimension("x", 3)
        variable = file.createVariable("u", kind, ("time", "x"))
        variable[:] = VALUES
        variable[9, 1] = stored
        variable.setncatts(attrs)
    missing = np.isnan(cs.read(tmp_path / "a.nc", gaps="skip").values)
    assert np.argwhere(missing).tolist() == [[9, 1]]
    with pytest.raises(cs.InputError, match="time index 9, x index 1"):
        cs.ica(cs.read(tmp_path / "a.nc"))


@pytest.mark.parametrize(
    "name",
    ["fixed.nc", "records.nc", "large.nc", "new.nc", "a.wav", "a.edf", "a.npy", "a.npz", "a.mat"],
)
def test_a_file_that_is_cut_short_is_refused(tmp_path, name):
    field = xr.Dataset({"u": (("time", "x"), VALUES)})
    field.to_netcdf(tmp_path / "fixed.nc", format="NETCDF3_CLASSIC")
    field.to_netcdf(tmp_path / "records.nc", format="NETCDF3_64BIT", unlimited_dims="time")
    field.to_netcdf(tmp_path / "large.nc", format="NETCDF3_64BIT_DATA", engine="netcdf4")
    field.to_netcdf(tmp_path / "new.nc")
    io.savemat(tmp_path / "a.mat", {"u": VALUES})
    np.savez(tmp_path / "a.npz", VALUES)
    io.wavfile.write(tmp_path / "a.wav", 8, VALUES.astype("f4"))
    edfio.Edf([edfio.EdfSignal(each, 8) for each in VALUES.T]).write(tmp_path / "a.edf")
    np.save(tmp_path / "a.npy", VALUES)
    path = tmp_path / name
    assert cs.read(path).shape == VALUES.shape
    path.write_bytes(path.read_bytes()[:-480])
    with pytest.raises(cs.InputError, match=name):
        cs.read(path)


@pytest.mark.parametrize("name", ["date", "time"])
def test_years_and_months_in_one_number_are_time(tmp_path, name):
    stamps = MONTHS.strftime("%Y%m").astype(int)
    series = {"a": ("time", VALUES[:, 0]), "b": ("time", VALUES[:, 1])}
    xr.Dataset({name: ("time", stamps), **series}).to_netcdf(tmp_path / "a.nc")
    data = cs.read(tmp_path / "a.nc")
    np.testing.assert_array_equal(data, VALUES[:, :2])
    np.testing.assert_array_equal(data.time, MONTHS)


def test_matlab_time_runs_along_the_side_that_is_as_long_as_it(tmp_path):
    cube = np.random.default_rng(0).normal(size=(5, 4, 240))
    io.savemat(tmp_path / "timed.mat", {"u": cube, "t": TIME})
    data = cs.read(tmp_path / "timed.mat")
    np.testing.assert_array_equal(data, cube.transpose(2, 0, 1))
    np.testing.assert_array_equal(data.time, TIME)
    io.savemat(tmp_path / "bare.mat", {"u": cube})
    for options in {"time": 3}, {"channels": "rows"}:
        np.testing.assert_array_equal(cs.read(tmp_path / "bare.mat", **options), data)


def test_complex_matlab_arrays(tmp_path):
    waves = VALUES + 1j * VALUES[::-1]
    io.savemat(tmp_path / "old.mat", {"w": waves.T})
    with h5py.File(tmp_path / "new.mat", "w", userblock_size=512) as file:
        parts = waves.view([("real", float), ("imag", float)])
        file.create_dataset("w", data=parts).attrs["MATLAB_class"] = np.bytes_("double")
    with (tmp_path / "new.mat").open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    for name in "old.mat", "new.mat":
        np.testing.assert_array_equal(cs.read(tmp_path / name), waves)
    assert cs.read(tmp_path / "old.mat", channels="columns").shape == (3, 240)


def element(kind, contents):
    """A tagged part of a MATLAB 5 file."""
    return np.uint32([kind, len(contents)]).tobytes() + contents + bytes(-len(contents) % 8)


def test_a_matlab_string_beside_the_data(tmp_path):
    """SciPy cannot write one: it is an opaque object that points into a hidden workspace."""
    int8, int32, uint32, matrix, uint32_class, opaque_class = 1, 5, 6, 14, 13, 17
    pointer = [
        element(uint32, np.uint32([uint32_class, 0]).tobytes()),
        element(int32, np.int32([6, 1]).tobytes()),
        element(int8, b""),
        element(uint32, np.uint32([0xDD000000, 2, 1, 1, 1, 1]).tobytes()),
    ]
    parts = [
        element(uint32, np.uint32([opaque_class, 0]).tobytes()),
        *(element(int8, word) for word in (b"label", b"MCOS", b"string")),
        element(matrix, b"".join(pointer)),
    ]
    io.savemat(tmp_path / "a.mat", {"x": VALUES})
    with (tmp_path / "a.mat").open("ab") as file:
        file.write(element(matrix, b"".join(parts)))
    np.testing.assert_array_equal(cs.read(tmp_path / "a.mat"), VALUES)


def test_matlab_cell_arrays(tmp_path):
    cells = np.empty(2, object)
    cells[:] = ["a note", VALUES]
    io.savemat(tmp_path / "a.mat", {"trials": cells})
    np.testing.assert_array_equal(cs.read(tmp_path / "a.mat"), VALUES)
    cells[0] = -VALUES
    io.savemat(tmp_path / "a.mat", {"trials": cells})
    np.testing.assert_array_equal(cs.read(tmp_path / "a.mat", variable="trials.1"), -VALUES)


def save_workbook(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


def test_a_workbook_that_understates_its_size_is_read_whole(tmp_path):
    honest = save_workbook(tmp_path / "a.xlsx", VALUES.round(6).tolist())
    with zipfile.ZipFile(honest) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb'(<dimension ref=")[^"]*', rb"\1A1:B50", old.read(name)))
    np.testing.assert_array_equal(cs.read(tmp_path / "b.xlsx"), VALUES.round(6))


def test_formulas_without_values_are_refused(tmp_path):
    rows = [[x, f"=2*A{k}"] for k, x in enumerate(VALUES[:, 0], 1)]
    with pytest.raises(cs.InputError, match="formula in B1 has no value"):
        cs.read(save_workbook(tmp_path / "a.xlsx", rows))


def test_numbers_that_a_workbook_holds_as_text(tmp_path):
    rows = [["area, m²", "b"], *([str(v).replace(".", ",") for v in row[:2]] for row in VALUES)]
    data = cs.read(save_workbook(tmp_path / "a.xlsx", rows))
    np.testing.assert_array_equal(data, VALUES[:, :2])
    assert data.channel.values.tolist() == ["area, m²", "b"]


@pytest.mark.parametrize("name", ["a.nc", "a.h5", "a.npz", "a.zarr"])
def test_groups_archives_and_folders(tmp_path, name):
    field = xr.Dataset({"u": (("time", "x"), VALUES)})
    tree = xr.DataTree.from_dict({"/": xr.Dataset(coords={"time": TIME}), "run/probe": field})
    tree.to_netcdf(tmp_path / "a.nc")
    field.assign_coords(time=TIME).to_zarr(tmp_path / "a.zarr", consolidated=False)
    np.savez(tmp_path / "a.npz", u=VALUES, t=TIME, rate=8)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["run/u"], file["run/time"] = VALUES.T, TIME
    data = cs.read(tmp_path / name)
    np.testing.assert_array_equal(data, VALUES)
    np.testing.assert_array_equal(data.time, TIME)


def test_edf_signals_of_one_rate(tmp_path):
    signals = [edfio.EdfSignal(VALUES[:, k], 8, label=name) for k, name in enumerate(("Fz", "Cz"))]
    edfio.Edf([*signals, edfio.EdfSignal(VALUES[::8, 2], 1, label="Resp")]).write(
        tmp_path / "a.edf"
    )
    with pytest.raises(cs.InputError, match="differ in rate"):
        cs.read(tmp_path / "a.edf")
    data = cs.read(tmp_path / "a.edf", column=["Fz", "Cz"])
    np.testing.assert_allclose(data, VALUES[:, :2], atol=np.ptp(VALUES) / 2**16)
    np.testing.assert_array_equal(data.time, TIME)
    assert data.channel.values.tolist() == ["Fz", "Cz"]
