"""A peer is told the layout of the file; `read` has to find it."""

import numpy as np
import pandas as pd
import scipy.io
import xarray as xr

import chaosep as cs
from benchmarks import inputs
from benchmarks.cases import Trial, case


def table(size):
    """A time and eight channels."""
    frame = pd.DataFrame(inputs.independent(size, 8), columns=list("abcdefgh")).round(6)
    return frame.set_axis(pd.Index(np.arange(size) / 250, name="time"))


def written(name, write):
    path = inputs.FOLDER / name
    write(path)
    return path


@case("`read`, CSV of 9 columns", "rows", 1000, 100_000)
def csv(size):
    path = written("plain.csv", table(size).to_csv)
    peers = {
        "pandas": lambda: pd.read_csv(path, index_col=0),
        "NumPy": lambda: np.loadtxt(path, delimiter=",", skiprows=1)[:, 1:],
    }
    return Trial(lambda: cs.read(path), peers)


@case("`read`, CSV with dates and decimal commas", "rows", 1000, 100_000)
def dated_csv(size):
    frame = table(size).set_axis(pd.date_range("2001", periods=size, freq="h", name="Datum"))
    style = {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y %H:%M"}
    path = written("dated.csv", lambda path: frame.to_csv(path, **style))
    peer = {"pandas": lambda: pd.read_csv(path, index_col=0, parse_dates=True, **style)}
    return Trial(lambda: cs.read(path), peer)


@case("`read`, text of one column", "rows", 1000, 100_000)
def one_column(size):
    path = written("one.txt", lambda path: np.savetxt(path, inputs.series(size)))
    peers = {
        "pandas": lambda: pd.read_csv(path, header=None),
        "NumPy": lambda: np.loadtxt(path, ndmin=2),
    }
    return Trial(lambda: cs.read(path), peers)


@case("`read`, .xlsx of 9 columns", "rows", 500, 5000)
def workbook(size):
    path = written("book.xlsx", table(size).to_excel)
    return Trial(lambda: cs.read(path), {"pandas": lambda: pd.read_excel(path, index_col=0)})


@case("`read`, .npy of 8 channels", "samples", 1000, 500_000)
def npy(size):
    path = written("plain.npy", lambda path: np.save(path, inputs.independent(size, 8)))
    return Trial(lambda: cs.read(path), {"NumPy": lambda: np.load(path)})


@case("`read`, .mat of 8 channels", "samples", 1000, 500_000)
def mat(size):
    contents = {"x": inputs.independent(size, 8)}
    path = written("plain.mat", lambda path: scipy.io.savemat(path, contents, do_compression=True))
    return Trial(lambda: cs.read(path), {"SciPy": lambda: scipy.io.loadmat(path)["x"]})


@case("`read`, stereo .wav", "samples", 10_000, 2_000_000)
def wav(size):
    sound = (500 * inputs.independent(size, 2)).astype(np.int16)
    path = written("sound.wav", lambda path: scipy.io.wavfile.write(path, 44_100, sound))
    return Trial(lambda: cs.read(path), {"SciPy": lambda: scipy.io.wavfile.read(path)[1] / 2**15})


@case("`read`, netCDF of 500 months", "cells", 500, 10_000)
def netcdf(size):
    months = {"time": xr.date_range("1950", periods=500, freq="MS")}
    field = xr.DataArray(inputs.climate(500, size), months, ["time", "cell"], "sst")
    path = written(f"field_{size}.nc", field.astype("f4").to_netcdf)
    return Trial(lambda: cs.read(path).load(), {"xarray": lambda: xr.load_dataarray(path)})


@case("`save` and `load`, an ICA of 128 points", "samples", 2000, 20_000)
def results(size):
    result, path = cs.ica(inputs.field(size), steps=3), inputs.FOLDER / "result.nc"

    def ours():
        cs.save(result, path)
        return cs.load(path)

    def peer():
        result.to_netcdf(path)
        return xr.load_dataset(path)

    return Trial(ours, {"xarray": peer}, xr.testing.assert_equal)
