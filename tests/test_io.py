import csv

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import chaosep as cs
from chaosep.io.bundles import Bundle, save_bundle
from chaosep.io.netcdf import save_chunks
from chaosep.io.tables import save_csv


def test_streamed_chunks_equal_the_whole(tmp_path):
    options = {"duration": 700, "transient": 0}
    save_chunks(cs.simulate_chunks(cs.LocalCGL(), **options), tmp_path / "field.nc")
    xr.testing.assert_identical(
        cs.load(tmp_path / "field.nc"), cs.simulate(cs.LocalCGL(), **options)
    )


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    old = cs.simulate(cs.Henon(), duration=5)
    cs.save(old, tmp_path / "a.nc")
    with pytest.raises(TypeError):
        cs.save(old.assign_attrs(bad={"a": None}), tmp_path / "a.nc")
    assert [file.name for file in tmp_path.iterdir()] == ["a.nc"]
    assert cs.load(tmp_path / "a.nc").identical(old)


def test_a_bundle_returns_each_result_whole(tmp_path):
    states = [cs.simulate(cs.Lorenz(), duration=n, seed=seed) for seed in (0, 1) for n in (3, 4)]
    results = [
        *states,
        *map(cs.ica, states),
        *map(cs.rqa, states),
        xr.Dataset(attrs={"failure": "why"}),
    ]
    keyed = {f"key{k}": result for k, result in enumerate(results)}
    save_bundle(keyed.items(), tmp_path / "bundle.nc")
    bundle = Bundle(tmp_path / "bundle.nc")
    for key, result in keyed.items():
        xr.testing.assert_identical(bundle[key], result)


def test_a_newer_format_is_refused(tmp_path):
    cs.save(cs.simulate(cs.Henon(), duration=5).assign_attrs(format_version=99), tmp_path / "a.nc")
    with pytest.raises(cs.InputError, match="upgrade"):
        cs.load(tmp_path / "a.nc")


def test_text_in_tables_is_no_formula(tmp_path):
    save_csv(
        pd.DataFrame({"=a": ["=1+1", "-1.6", "-x", "ok"], "n": [-1, 2, 3, 4]}), tmp_path / "a.csv"
    )
    rows = list(csv.reader((tmp_path / "a.csv").read_text().splitlines()))
    assert rows == [["'=a", "n"], ["'=1+1", "-1"], ["-1.6", "2"], ["'-x", "3"], ["ok", "4"]]


def test_a_file_with_text_can_be_open_twice(tmp_path):
    result = cs.simulate(cs.Lorenz(), duration=1)
    cs.save(result, tmp_path / "a.nc")
    with xr.open_dataset(tmp_path / "a.nc"):
        for _ in range(3):
            assert cs.load(tmp_path / "a.nc").identical(result)


def test_complex_values_and_a_dimension_called_r(tmp_path):
    real = xr.Dataset({"a": ("r", [1.0, 2.0])}, {"r": [3.5, 4.0]})
    fields = np.random.default_rng(0).laplace(size=(2, 500, 6)).view(complex)
    results = {"real": real, "one": cs.ica(fields[0]), "two": cs.ica(fields[1])}
    save_bundle(list(results.items())[1:], tmp_path / "bundle.nc")
    for name, result in results.items():
        cs.save(result, tmp_path / "a.nc")
        assert cs.load(tmp_path / "a.nc").identical(result)
        assert name == "real" or Bundle(tmp_path / "bundle.nc")[name].identical(result)


def test_a_name_that_ends_in_csv_gives_a_table(tmp_path):
    state = cs.simulate(cs.Lorenz(), duration=1).state
    cs.save(state, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().startswith("time,x,y,z\n")
    xr.testing.assert_equal(cs.read(tmp_path / "a.csv").rename(channel="variable"), state)
    with pytest.raises(cs.InputError, match=r"\.nc or \.csv"):
        cs.save(state, tmp_path / "a.mat")


@pytest.mark.parametrize("name", ["a.nc", "a.csv"])
def test_a_result_along_a_stacked_dimension_is_saved(tmp_path, name):
    values = np.random.default_rng(0).laplace(size=(200, 2, 2))
    field = xr.DataArray(values, {"y": [1, 2], "x": [5, 6]}, ["time", "y", "x"])
    result = cs.rqa(field.stack(cell=["y", "x"]))
    cs.save(result, tmp_path / name)
    saved = (cs.load if name == "a.nc" else pd.read_csv)(tmp_path / name)
    for each in "DET", "y", "x":
        np.testing.assert_array_equal(saved[each], result[each])
