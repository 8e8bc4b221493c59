import h5py
import netCDF4
import numpy as np
import pytest
import xarray as xr
from scipy import io

import chaosep as cs

VALUES = np.random.default_rng(0).normal(size=(300, 3))


@pytest.mark.parametrize("stored", [VALUES, VALUES.T])
def test_npy_and_mat(tmp_path, stored):
    np.save(tmp_path / "a.npy", stored)
    io.savemat(
        tmp_path / "a.mat",
        {"fs": 50, "note": "text", "run": {"x": stored, "t": np.arange(300) / 50}},
    )
    with h5py.File(tmp_path / "b.mat", "w", userblock_size=512) as file:
        file.create_dataset("x", data=stored.T).attrs["MATLAB_class"] = np.bytes_("double")
    with (tmp_path / "b.mat").open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    for name in "a.npy", "a.mat", "b.mat":
        np.testing.assert_array_equal(cs.read(tmp_path / name), VALUES)
    assert cs.read(tmp_path / "a.mat").time[50] == 1


def test_a_mat_file_with_two_candidates(tmp_path):
    io.savemat(tmp_path / "a.mat", {"eeg": VALUES, "ecg": VALUES[:, 0]})
    with pytest.raises(cs.InputError, match="several variables"):
        cs.read(tmp_path / "a.mat")
    assert cs.read(tmp_path / "a.mat", variable="ECG").size == 300


def test_wav(tmp_path):
    io.wavfile.write(tmp_path / "a.wav", 8000, (VALUES * 2**12).astype(np.int16))
    data = cs.read(tmp_path / "a.wav")
    np.testing.assert_allclose(data, VALUES / 8, atol=2**-15)
    assert data.time[8] == 0.001


def test_nothing_is_unpickled(tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "sprung"), "w")

    np.save(tmp_path / "a.npy", np.array([Trap()], object))
    with pytest.raises(cs.InputError, match=r"a\.npy"):
        cs.read(tmp_path / "a.npy")
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("suffix", ["nc", "npy", "mat", "wav", "xlsx", "csv"])
@pytest.mark.parametrize("contents", [b"", bytes(range(256)) * 3])
def test_a_broken_file_is_an_input_error(tmp_path, suffix, contents):
    (tmp_path / f"a.{suffix}").write_bytes(contents)
    with pytest.raises(cs.InputError, match=f"a.{suffix}"):
        cs.read(tmp_path / f"a.{suffix}")


FIELD = np.random.default_rng(0).integers(-999, 999, (40, 3, 4)) / 100
FIELD[:, 0, 0] = np.nan


@pytest.mark.parametrize("layout", ["NETCDF3_CLASSIC", "NETCDF4"])
@pytest.mark.parametrize(
    ("name", "attrs", "step"),
    [
        ("time", {"units": "days since 2000-01-01"}, 1),
        ("T", {"units": "days since 2000-01-01", "calendar": "360_day"}, 30),
        ("mois", {"units": "months since 1960-01-01"}, 1),
        ("valid_time", {}, 0.1),
    ],
)
def test_netcdf_as_people_save_it(tmp_path, layout, name, attrs, step):
    packed = np.where(np.isnan(FIELD), -32000, np.nan_to_num(FIELD * 100).round()).astype(np.int16)
    packing = {"scale_factor": 0.01, "missing_value": np.int16(-32000), "grid_mapping": "crs"}
    dataset = xr.Dataset(
        {
            "sst": (("lat", "depth", name, "lon"), packed.transpose(1, 0, 2)[:, None], packing),
            "crs": 0,
            "lat_bnds": (("lat", "nv"), np.ones((3, 2))),
            "time_bnds": ((name, "nv"), np.ones((40, 2))),
            "mask": (("lat", "lon"), np.ones((3, 4))),
        },
        {name: (name, step * np.arange(40.0), attrs), "lat": [0.0, 1, 2]},
    )
    dataset.to_netcdf(tmp_path / "a.nc", format=layout)
    data = cs.read(tmp_path / "a.nc")
    assert data.dims == ("time", "lat", "lon")
    np.testing.assert_allclose(data, FIELD)


def test_netcdf_that_needs_a_hint_or_has_a_gap(tmp_path):
    both = xr.Dataset(
        dict.fromkeys(("sst", "salt"), (("a", "b", "c"), FIELD)), {"a": np.r_[0:20, 21:41]}
    )
    both.to_netcdf(tmp_path / "a.nc")
    for options, message in [
        ({}, "which of the dimensions"),
        ({"time": "a"}, "several variables"),
        ({"time": "a", "variable": "sal"}, "did you mean 'salt'"),
        ({"time": "a", "variable": "sst"}, "uneven at index 20"),
    ]:
        with pytest.raises(cs.InputError, match=message):
            cs.read(tmp_path / "a.nc", **options)


def test_a_huge_variable_is_refused_before_it_is_loaded(tmp_path):
    with netCDF4.Dataset(tmp_path / "a.nc", "w") as file:
        for name in "time", "x":
            file.createDimension(name, 10**6)
        file.createVariable("u", "f4", ("time", "x"), chunksizes=(10, 10))
    with pytest.raises(cs.InputError, match="limit"):
        cs.read(tmp_path / "a.nc")
