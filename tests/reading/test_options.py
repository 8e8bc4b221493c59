"""The options that settle a table, from Python, the command line and a study."""

import json

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from running import CHAOSEP, call, run, summary, write_study

import chaosep as cs

SERIES = np.sin(0.3 * np.arange(300)).round(4) + np.random.default_rng(0).integers(0, 99, 300) / 1e3
OPTIONS = {"header_row": 2, "skip_rows": 4, "missing": [-3, "lost"], "start": 10, "stop": 139.5}
METHOD = {"embedding": 2, "delay": 4, "threshold": 0.3, "gaps": "skip"}


@pytest.fixture
def log(tmp_path):
    """A file that needs each of the options."""
    cells = [*map(str, SERIES)]
    cells[100], cells[150] = "-3", "lost"
    rows = ["8,2", "clock,7", "0.1,0.2", "gain,5", *(f"{k / 2},{x}" for k, x in enumerate(cells))]
    (tmp_path / "log.csv").write_text("\n".join(rows))
    return tmp_path / "log.csv"


def meant():
    return np.where(np.isin(range(300), [100, 150]), np.nan, SERIES)[20:280]


def test_in_python(log):
    data = cs.read(log, **OPTIONS, gaps="skip")
    np.testing.assert_array_equal(data.sel(channel="7"), meant())
    np.testing.assert_array_equal(data.time, np.arange(20, 280) / 2)


def test_on_the_command_line(log):
    typed = "--header-row 2 --skip-rows 4 --missing -3 --missing lost --start 10 --stop 139.5"
    method = [f"--{name}={value}" for name, value in METHOD.items()]
    call([CHAOSEP, "rqa", log, *typed.split(), *method, "-o", "out.nc"], log.parent)
    assert cs.load(log.parent / "out.nc").DET.item() == cs.rqa(meant(), **METHOD).DET


def test_in_a_study(log):
    data = {"path": log.name, **OPTIONS, "gaps": "skip"}
    experiment = {"kind": "recurrence", "data": data, "rqa": METHOD}
    run(study := write_study(log.parent, json.dumps({"log": experiment})))
    assert summary(study, "log").DET.item() == cs.rqa(meant(), **METHOD).DET


def test_header_row_settles_a_doubtful_first_row(tmp_path):
    (path := tmp_path / "a.csv").write_text("1,2\n" + "0.5,0.25\n0.75,0.5\n" * 10)
    with pytest.raises(cs.InputError, match="give header_row as 1, or as 0"):
        cs.read(path)
    assert [len(cs.read(path, header_row=row)) for row in (1, 0)] == [20, 21]


@pytest.mark.parametrize("calendar", ["standard", "360_day"])
def test_a_date_stands_for_all_of_its_span(tmp_path, calendar):
    months = xr.date_range("1990-01-01", periods=300, freq="MS", calendar=calendar)
    xr.DataArray(SERIES, {"time": months}).to_netcdf(tmp_path / "a.nc")
    np.testing.assert_array_equal(cs.read(tmp_path / "a.nc", start=1991, stop=1992), SERIES[12:36])
    with pytest.raises(cs.InputError, match="no sample lies"):
        cs.read(tmp_path / "a.nc", start="2040-01")


def test_faults_outside_the_range_do_not_count(tmp_path):
    days = pd.date_range("2000", periods=301).delete(5)
    pd.Series(np.r_[SERIES[:-1], np.nan], days, name="a").to_csv(tmp_path / "a.csv")
    data = cs.read(tmp_path / "a.csv", start="2000-02", stop=days[-2])
    np.testing.assert_array_equal(data[:, 0], SERIES[30:-1])


def test_without_a_time_the_range_counts_samples(tmp_path):
    np.save(tmp_path / "a.npy", SERIES)
    np.testing.assert_array_equal(cs.read(tmp_path / "a.npy", start=0, stop=99)[:, 0], SERIES[:100])
